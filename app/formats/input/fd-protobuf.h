/* Reads protobuf's wire format in place. */

#pragma once

#include "base/fd-span.h"

/* A cursor over the fields of one protobuf message. It allocates nothing:
 *
 *   for (FdProtobuf field = fd_protobuf (message); fd_protobuf_next (&field);)
 *     if (field.number == 1) ...
 */
typedef struct {
  FdSpan rest;
  gboolean is_damaged; /* The fields ended because one was malformed. */
  guint32 number;
  gboolean has_bytes;
  guint64 value; /* Of a varint or a fixed-size field; otherwise 0. */
  FdSpan bytes;  /* Of a text, a message or a packed list; otherwise empty. */
} FdProtobuf;

static inline FdProtobuf
fd_protobuf (FdSpan message)
{
  return (FdProtobuf){ .rest = message, .bytes = FD_NO_SPAN };
}

static inline gboolean
fd_protobuf_take_varint (FdSpan *rest, guint64 *value)
{
  const guint8 *bytes = (const guint8 *) rest->data;
  guint64 number = 0;

  for (gsize i = 0; i < MIN (rest->length, 10); i++) {
    number |= (guint64) (bytes[i] & 0x7f) << (7 * i);
    if (bytes[i] < 0x80) {
      *rest = (FdSpan){ rest->data + i + 1, rest->length - i - 1 };
      *value = number;
      return TRUE;
    }
  }
  return FALSE;
}

static inline gboolean
fd_protobuf_take_fixed (FdSpan *rest, gsize size, guint64 *value)
{
  guint64 number = 0;

  if (rest->length < size)
    return FALSE;
  memcpy (&number, rest->data, size);
  *rest = fd_span_skip (*rest, size);
  *value = GUINT64_FROM_LE (number);
  return TRUE;
}

static inline gboolean
fd_protobuf_take_bytes (FdSpan *rest, FdSpan *bytes)
{
  guint64 length = 0;

  if (!fd_protobuf_take_varint (rest, &length) || length > rest->length)
    return FALSE;
  *bytes = (FdSpan){ rest->data, length };
  *rest = fd_span_skip (*rest, length);
  return TRUE;
}

static inline gboolean
fd_protobuf_next (FdProtobuf *self)
{
  enum {
    VARINT = 0,
    FIXED_64 = 1,
    BYTES = 2,
    FIXED_32 = 5
  };
  guint64 key = 0;
  gboolean is_whole = FALSE;

  if (self->rest.length == 0)
    return FALSE;

  self->value = 0;
  self->bytes = FD_NO_SPAN;
  if (fd_protobuf_take_varint (&self->rest, &key) && key >> 3 != 0 && key <= G_MAXUINT32) {
    guint type = key & 7;

    self->number = (guint32) (key >> 3);
    self->has_bytes = type == BYTES;
    if (type == VARINT)
      is_whole = fd_protobuf_take_varint (&self->rest, &self->value);
    else if (type == BYTES)
      is_whole = fd_protobuf_take_bytes (&self->rest, &self->bytes);
    else if (type == FIXED_64 || type == FIXED_32)
      is_whole = fd_protobuf_take_fixed (&self->rest, type == FIXED_64 ? 8 : 4, &self->value);
  }
  self->is_damaged = !is_whole;
  return is_whole;
}

/* Moves to the next field of that number. */
static inline gboolean
fd_protobuf_next_numbered (FdProtobuf *self, guint32 number)
{
  while (fd_protobuf_next (self))
    if (self->number == number)
      return TRUE;
  return FALSE;
}

/* Whether the message's own fields are well formed; those of messages within it are not looked at. */
static inline gboolean
fd_protobuf_is_whole (FdSpan message)
{
  FdProtobuf field = fd_protobuf (message);

  while (fd_protobuf_next (&field))
    continue;
  return !field.is_damaged;
}

/* Takes the integers of the current field one at a time, whether it is a packed list or a single one. */
static inline gboolean
fd_protobuf_next_element (FdProtobuf *self, guint64 *element)
{
  if (self->has_bytes)
    return fd_protobuf_take_varint (&self->bytes, element);

  /* With no bytes to go with it, this ends the list at the next call. */
  self->has_bytes = TRUE;
  *element = self->value;
  return TRUE;
}

/* Takes the integers of a repeated field one at a time, however they are spread over packed lists and single
 * fields. */
static inline gboolean
fd_protobuf_next_integer (FdProtobuf *self, guint32 number, guint64 *element)
{
  while (self->number != number || !fd_protobuf_next_element (self, element))
    if (!fd_protobuf_next_numbered (self, number))
      return FALSE;
  return TRUE;
}

/* Puts the value of each field with a number below `n_values` at that index, and 0 where there is none. */
static inline void
fd_protobuf_unpack (FdSpan message, guint64 *values, guint n_values)
{
  memset (values, 0, n_values * sizeof *values);
  for (FdProtobuf field = fd_protobuf (message); fd_protobuf_next (&field);)
    if (field.number < n_values)
      values[field.number] = field.value;
}

/* The last field of that number. If there is none, its number and value are 0 and its bytes are empty. */
static inline FdProtobuf
fd_protobuf_find (FdSpan message, guint32 number)
{
  FdProtobuf found = fd_protobuf (FD_NO_SPAN);

  for (FdProtobuf field = fd_protobuf (message); fd_protobuf_next_numbered (&field, number);)
    found = field;
  return found;
}
