/* pprof's profile.proto, as Go and many other profilers write it. */

#include "formats/readers/pprof/fd-pprof-private.h"

#include "base/fd-error.h"
#include "formats/fd-reader.h"

#include <glib/gi18n.h>

/* How many well-formed parts make a profile, when its sample types come later than a probe sees. */
#define ENOUGH_PARTS 8

/* Whether the field at the start of `rest`, which cannot be read, would be whole if there were more bytes. */
static gboolean
runs_past_end (FdSpan rest)
{
  const guint64 wire_type_mask = 7;
  const guint64 has_length = 2;
  guint64 key = 0;
  guint64 length = 0;

  if (!fd_protobuf_take_varint (&rest, &key) || !fd_protobuf_take_varint (&rest, &length))
    return rest.length < sizeof length;
  return (key & wire_type_mask) == has_length && key >> 3 != 0 && key >> 3 <= FD_PPROF_COMMENT;
}

static void
sort_fields (FdPprof *self)
{
  FdProtobuf field = fd_protobuf (self->message);
  FdSpan rest = self->message;

  for (; fd_protobuf_next (&field); rest = field.rest) {
    if (field.number <= FD_PPROF_STRING && !field.has_bytes)
      fd_pprof_fail (self, rest, _ ("a field is of the wrong type"));
    else if (field.number <= FD_PPROF_STRING)
      g_array_append_val (self->lists[field.number], field.bytes);
    else if (field.number < G_N_ELEMENTS (self->singles))
      self->singles[field.number] = field;

    if (field.number < FD_PPROF_STRING && !fd_protobuf_is_whole (field.bytes))
      fd_pprof_fail (self, rest, _ ("a record is malformed"));
  }
  if (field.is_damaged && runs_past_end (rest))
    self->is_cut_short = TRUE;
  else if (field.is_damaged)
    fd_pprof_fail (self, rest, _ ("a field is malformed"));
}

static void
check_strings (FdPprof *self)
{
  if (self->error || self->lists[FD_PPROF_STRING]->len > 1)
    return;
  fd_fail (&self->error, FD_ERROR_DAMAGED, _ ("byte %lu: the file ends before its table of strings"),
           (unsigned long) self->message.length);
}

static gboolean
read_pprof (FdInput *input, FdBuilder *builder, GError **error)
{
  FdPprof self = { .builder = builder, .message = fd_input_take_rest (input) };

  self.is_cut_short = fd_input_is_cut_short (input);
  for (gsize i = 0; i < G_N_ELEMENTS (self.lists); i++)
    self.lists[i] = g_array_new (FALSE, FALSE, sizeof (FdSpan));

  sort_fields (&self);
  check_strings (&self);
  if (self.error == NULL)
    fd_pprof_read_samples (&self);
  if (self.is_cut_short)
    fd_input_mark_cut_short (input);

  for (gsize i = 0; i < G_N_ELEMENTS (self.lists); i++)
    g_array_unref (self.lists[i]);
  if (self.error)
    g_propagate_error (error, self.error);
  return self.error == NULL;
}

/* A Perfetto trace begins with the same byte, but its packets hold other fields. */
static gboolean
is_sample_type (FdSpan bytes)
{
  for (FdProtobuf field = fd_protobuf (bytes); fd_protobuf_next (&field);)
    if (field.has_bytes || field.number > FD_PPROF_TYPE_UNIT + 1)
      return FALSE;
  return TRUE;
}

static gboolean
is_plausible_part (const FdProtobuf *field, gboolean is_first)
{
  if (!field->has_bytes)
    return FALSE;
  if (field->number == FD_PPROF_STRING)
    return !is_first || field->bytes.length == 0;
  return fd_protobuf_is_whole (field->bytes) &&
         (field->number != FD_PPROF_SAMPLE_TYPE || is_sample_type (field->bytes));
}

static gboolean
probe_pprof (FdSpan head)
{
  guint counts[FD_PPROF_STRING + 1] = { 0 };
  guint n_others = 0;

  for (FdProtobuf field = fd_protobuf (head); fd_protobuf_next (&field);) {
    if (field.number > FD_PPROF_STRING)
      continue;
    if (!is_plausible_part (&field, counts[field.number]++ == 0))
      return FALSE;
    n_others += field.number != FD_PPROF_SAMPLE_TYPE;
    if (n_others >= (counts[FD_PPROF_SAMPLE_TYPE] > 0 ? 1 : ENOUGH_PARTS))
      return TRUE;
  }
  return FALSE;
}

const FdReader fd_pprof_reader = {
  .id = "pprof",
  .name = N_ ("pprof profile"),
  .version = 2,
  .probe = probe_pprof,
  .read = read_pprof,
};
