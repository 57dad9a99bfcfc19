/* Two layouts of records share the same version numbers. Android 16 begins a record with its method; later
 * runtimes begin with the ticks of a counter, and name no method at an exit. */

#include "formats/readers/art/fd-art-packets.h"

#include "base/fd-error.h"
#include "formats/input/fd-bytes.h"
#include "formats/input/fd-protobuf.h"
#include "model/fd-limits.h"

#include <glib/gi18n.h>
#include <math.h>

/* clang-format off */
enum { START_TICKS_AT = 14, FREQUENCY_AT = 22 };
enum { PACKET_THREAD, PACKET_METHOD, PACKET_RECORDS, PACKET_SUMMARY };
/* clang-format on */

/* A packet of records. They are kept until the end, because one packet alone may fit both layouts. */
typedef struct {
  guint64 offset;
  guint32 thread;
  guint64 n_records;
  FdSpan records;
} Block;

typedef struct {
  FdArtCalls *calls;
  GArray *blocks;
  GStringChunk *records;
  gboolean has_two_clocks, ticks_come_first, has_summary;
  guint64 start_ticks, frequency;
} Packets;

/* Each number is a step from the last of its kind in the packet. */
typedef struct {
  guint64 word, time, cpu_time, method;
} Sums;

static gboolean
add_step (FdSpan *rest, gboolean is_signed, guint64 *sum)
{
  gsize length = rest->length;
  guint64 step = 0;

  if (!fd_protobuf_take_varint (rest, &step))
    return FALSE;

  gsize n_bits = 7 * (length - rest->length);
  if (is_signed && n_bits < 64 && step >> (n_bits - 1))
    step |= G_MAXUINT64 << n_bits;
  *sum += step;
  return TRUE;
}

static gint64
time_of_word (const Packets *self, guint64 word)
{
  gint64 ticks = (gint64) (word - (self->start_ticks << FD_ART_ACTION_BITS)) >> FD_ART_ACTION_BITS;

  return self->frequency > 0 ? llround ((double) ticks * FD_NS_PER_S / (double) self->frequency) : ticks;
}

static gboolean
take_record (const Packets *self, FdSpan *rest, Sums *sums, FdArtRecord *record)
{
  if (!add_step (rest, TRUE, &sums->word) ||
      (!self->ticks_come_first && !add_step (rest, FALSE, &sums->time)) ||
      (self->has_two_clocks && !add_step (rest, FALSE, &sums->cpu_time)))
    return FALSE;

  record->is_entry = (sums->word & FD_ART_ACTION_MASK) == 0;
  record->cpu_time = (gint64) sums->cpu_time;
  if (!self->ticks_come_first) {
    record->time = (gint64) sums->time;
    record->method = sums->word & ~FD_ART_ACTION_MASK;
    return TRUE;
  }
  if (record->is_entry && !add_step (rest, TRUE, &sums->method))
    return FALSE;
  record->time = time_of_word (self, sums->word);
  record->method = record->is_entry ? sums->method : FD_ART_ANY_METHOD;
  return TRUE;
}

static gboolean
fits_layout (const Packets *self, Block block)
{
  FdArtRecord record;

  for (Sums sums = { 0 }; block.n_records > 0 && take_record (self, &block.records, &sums, &record);)
    block.n_records--;
  return block.n_records == 0 && block.records.length == 0;
}

static const Block *
find_misfit (const Packets *self)
{
  for (guint i = 0; i < self->blocks->len; i++)
    if (!fits_layout (self, g_array_index (self->blocks, Block, i)))
      return &g_array_index (self->blocks, Block, i);
  return NULL;
}

static gboolean
fail_at (guint64 offset, GError **error)
{
  return fd_fail (error, FD_ERROR_DAMAGED, _ ("the record at byte %lu is damaged"), (unsigned long) offset);
}

static gboolean
add_records (Packets *self, GError **error)
{
  self->ticks_come_first = self->frequency > 0 || find_misfit (self) != NULL;

  const Block *misfit = find_misfit (self);
  if (misfit)
    return fail_at (misfit->offset, error);

  for (guint i = 0; i < self->blocks->len; i++) {
    Block block = g_array_index (self->blocks, Block, i);
    FdArtRecord record = { .thread = block.thread };

    for (Sums sums = { 0 }; take_record (self, &block.records, &sums, &record);)
      fd_art_calls_add (self->calls, &record);
  }
  return TRUE;
}

static void
keep_block (Packets *self, FdInput *input, guint64 offset)
{
  Block block = { .offset = offset, .thread = (guint32) fd_bytes_read_number (input, 4) };

  block.n_records = fd_bytes_read_number (input, 3);
  block.records = fd_bytes_read_sized (input, 4);
  block.records.data =
      g_string_chunk_insert_len (self->records, block.records.data, (gssize) block.records.length);
  if (block.records.length > 0)
    g_array_append_val (self->blocks, block);
}

static gboolean
read_packet (Packets *self, FdInput *input, GError **error)
{
  guint64 offset = fd_input_get_offset (input);
  guint64 kind = fd_bytes_read_number (input, 1);

  if (kind == PACKET_THREAD) {
    guint32 thread = (guint32) fd_bytes_read_number (input, 4);

    fd_art_calls_name_thread (self->calls, thread, fd_bytes_read_sized (input, 2));
  } else if (kind == PACKET_METHOD) {
    guint64 method = fd_bytes_read_number (input, 8);

    fd_art_calls_name_method (self->calls, method, fd_bytes_read_sized (input, 2));
  } else if (kind == PACKET_SUMMARY) {
    fd_art_calls_read_summary (self->calls, fd_bytes_read_sized (input, 2));
    self->has_summary = TRUE;
  } else if (kind == PACKET_RECORDS) {
    keep_block (self, input, offset);
  } else {
    return fail_at (offset, error);
  }
  return TRUE;
}

gboolean
fd_art_read_packets (FdInput *input, FdSpan header, gboolean has_two_clocks, FdArtCalls *calls,
                     GError **error)
{
  g_autoptr (GArray) blocks = g_array_new (FALSE, FALSE, sizeof (Block));
  g_autoptr (GStringChunk) records = g_string_chunk_new (FD_MIB);
  Packets self = { calls,
                   blocks,
                   records,
                   has_two_clocks,
                   .start_ticks = fd_bytes_number (header, START_TICKS_AT, 8),
                   .frequency = fd_bytes_number (header, FREQUENCY_AT, 8) };

  while (fd_input_peek (input, 1).length > 0)
    if (!read_packet (&self, input, error))
      return FALSE;
  if (!self.has_summary)
    fd_input_mark_cut_short (input);
  return add_records (&self, error);
}
