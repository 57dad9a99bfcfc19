#include "formats/readers/simpleperf/fd-simpleperf-stream.h"

#include "base/fd-error.h"
#include "formats/input/fd-bytes.h"
#include "formats/input/fd-wrappers.h"
#include "model/fd-limits.h"

#include <glib/gi18n.h>

/* clang-format off */
enum { RECORD_AUX_TRACE = 71, RECORD_COMPRESSED = 81, FIRST_OWN_RECORD = 32768, RECORD_PIECE = 32772, RECORD_LAST_PIECE };
/* clang-format on */

typedef struct {
  FdSimpleperfRecords *records;
  GByteArray *pieces;
  FdInput *data;
  gsize compressed_left; /* Of the compressed record at hand. */
  gboolean is_damaged;
} Stream;

static guint64
next_type (FdInput *input)
{
  return fd_bytes_number (fd_input_peek (input, FD_SIMPLEPERF_RECORD_HEADER), 0, 4);
}

/* Simpleperf's own records have the high half of their size where the kernel's have flags. */
static guint64
next_size (FdInput *input)
{
  FdSpan header = fd_input_peek (input, FD_SIMPLEPERF_RECORD_HEADER);
  guint64 high = fd_bytes_number (header, 0, 4) >= FIRST_OWN_RECORD ? fd_bytes_number (header, 4, 2) : 0;

  return header.length < FD_SIMPLEPERF_RECORD_HEADER ? FD_SIMPLEPERF_RECORD_HEADER
                                                     : high << 16 | fd_bytes_number (header, 6, 2);
}

static void
skip (FdInput *input, guint64 size)
{
  for (gsize count; (count = fd_input_peek (input, MIN (size, FD_MIB)).length) > 0; size -= count)
    fd_input_consume (input, count);
}

/* FALSE at the end, or at damage. */
static gboolean
read_record (Stream *self, FdInput *input)
{
  guint64 type = next_type (input);
  guint64 size = next_size (input);
  FdSpan record;

  self->is_damaged |= size < FD_SIMPLEPERF_RECORD_HEADER || self->pieces->len > FD_MAX_RECORD;
  if (self->is_damaged || fd_input_peek (input, 1).length == 0 || !fd_input_take (input, size, &record))
    return FALSE;

  FdSpan body = fd_span_skip (record, FD_SIMPLEPERF_RECORD_HEADER);
  if (type == RECORD_AUX_TRACE) {
    skip (input, fd_bytes_number (body, 0, 8));
  } else if (type == RECORD_PIECE) {
    g_byte_array_append (self->pieces, (const guint8 *) body.data, (guint) body.length);
  } else if (type != RECORD_LAST_PIECE) {
    fd_simpleperf_records_read (self->records, record);
  } else if (self->pieces->len > 0) {
    fd_simpleperf_records_read (self->records,
                                (FdSpan){ (const char *) self->pieces->data, self->pieces->len });
    g_byte_array_set_size (self->pieces, 0);
  }
  return TRUE;
}

/* The bodies of all compressed records are one zstd stream. Plain records among them are read on the way. */
static gssize
read_compressed_bodies (gpointer state, char *buffer, gsize size, GError **error)
{
  Stream *self = state;

  while (self->compressed_left == 0) {
    if (next_type (self->data) == RECORD_COMPRESSED && next_size (self->data) > FD_SIMPLEPERF_RECORD_HEADER) {
      self->compressed_left = next_size (self->data) - FD_SIMPLEPERF_RECORD_HEADER;
      fd_input_consume (self->data, FD_SIMPLEPERF_RECORD_HEADER);
    } else if (!read_record (self, self->data)) {
      return 0;
    }
  }

  FdSpan part = fd_input_peek (self->data, MIN (size, self->compressed_left));
  memcpy (buffer, part.data, part.length);
  fd_input_consume (self->data, part.length);
  self->compressed_left -= part.length;
  return (gssize) part.length;
}

gboolean
fd_simpleperf_read_stream (FdInput *data, FdSimpleperfRecords *records, GError **error)
{
  static const FdInputFuncs funcs = { read_compressed_bodies, NULL };
  g_autoptr (GByteArray) pieces = g_byte_array_new ();
  Stream self = { .records = records, .pieces = pieces, .data = data };
  g_autoptr (FdInput) compressed = fd_input_new_decoded (data, &funcs, &self);
  g_autoptr (FdInput) inflated = fd_unwrap_zstd (compressed);

  /* Where nothing is compressed, this first look reads all of the records. */
  if (fd_input_peek (compressed, 1).length > 0)
    while (read_record (&self, inflated))
      continue;

  if (fd_input_is_cut_short (inflated))
    fd_input_mark_cut_short (data);
  if (self.is_damaged)
    return fd_fail (error, FD_ERROR_DAMAGED, _ ("the record at byte %lu of the data section is damaged"),
                    (unsigned long) fd_input_get_offset (data));
  return fd_input_check (inflated, error);
}
