/* Little-endian numbers and C strings in a binary record. What lies past the record's end is 0 or empty. */

#pragma once

#include "formats/input/fd-input.h"

/* The bytes that a kind of file begins with, as a row of a table. Unlike a C string, they may hold NULs. */
#define FD_MAGIC(bytes)                                                                                      \
  {                                                                                                          \
    (bytes), sizeof (bytes) - 1                                                                              \
  }

static inline gboolean
fd_magic_matches (FdSpan magic, FdSpan head)
{
  return head.length >= magic.length && memcmp (head.data, magic.data, magic.length) == 0;
}

static inline guint64
fd_bytes_number (FdSpan bytes, gsize offset, gsize size)
{
  guint64 number = 0;

  if (fd_span_skip (bytes, offset).length >= size)
    memcpy (&number, bytes.data + offset, size);
  return GUINT64_FROM_LE (number);
}

static inline guint64
fd_bytes_take_number (FdSpan *rest, gsize size)
{
  guint64 number = fd_bytes_number (*rest, 0, size);

  *rest = fd_span_skip (*rest, size);
  return number;
}

static inline FdSpan
fd_bytes_part (FdSpan bytes, guint64 offset, guint64 size)
{
  FdSpan rest = fd_span_skip (bytes, MIN (offset, bytes.length));

  return (FdSpan){ rest.data, MIN (size, rest.length) };
}

/* A piece whose size comes before it, in `size_of_size` bytes. */
static inline FdSpan
fd_bytes_take_sized (FdSpan *rest, gsize size_of_size)
{
  guint64 size = fd_bytes_take_number (rest, size_of_size);
  FdSpan piece = fd_bytes_part (*rest, 0, size);

  *rest = fd_span_skip (*rest, piece.length);
  return piece;
}

static inline FdSpan
fd_bytes_text (FdSpan bytes, gsize offset)
{
  FdSpan rest = fd_span_skip (bytes, offset);

  return fd_span_take_until (&rest, '\0');
}

static inline char *
fd_bytes_to_hex (FdSpan bytes)
{
  GString *digits = g_string_new (NULL);

  for (gsize i = 0; i < bytes.length; i++)
    g_string_append_printf (digits, "%02x", (guint8) bytes.data[i]);
  return g_string_free (digits, FALSE);
}

/* The same from an input. If it ends first, they give 0 or nothing, and it is marked as cut short. */

static inline guint64
fd_bytes_read_number (FdInput *input, gsize size)
{
  FdSpan bytes;

  return fd_input_take (input, size, &bytes) ? fd_bytes_number (bytes, 0, size) : 0;
}

static inline FdSpan
fd_bytes_read_sized (FdInput *input, gsize size_of_size)
{
  FdSpan piece;

  return fd_input_take (input, fd_bytes_read_number (input, size_of_size), &piece) ? piece : FD_NO_SPAN;
}
