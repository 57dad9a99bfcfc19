/* Perfetto's protobuf traces: a stream of packets, which this file hands to the others in this folder.
 *
 * Several traces may be read into one builder, as the members of a zip are. */

#include "base/fd-error.h"
#include "formats/fd-reader.h"
#include "formats/input/fd-wrappers.h"
#include "formats/readers/common/fd-perf-event.h"
#include "formats/readers/perfetto/fd-perfetto-private.h"
#include "model/fd-limits.h"

#include <glib/gi18n.h>

#define PACKET_KEY "\x0a"
#define LONGEST_PACKET_HEADER 11
#define PACKETS_TO_PROBE 8

/* clang-format off */
enum { PACKET_TIMESTAMP = 8, PACKET_SEQUENCE = 10, PACKET_INTERNED = 12, PACKET_FLAGS, PACKET_WAS_CLEARED = 41,
       PACKET_FOLLOWS_LOSS, PACKET_ZLIB = 50, PACKET_CLOCK = 58, PACKET_DEFAULTS, PACKET_ZSTD = 133 };
enum { FLAG_CLEARED = 1, FLAG_NEEDS_STATE = 2 };
/* clang-format on */

typedef void (*ReadPayload) (FdPerfetto *self, FdSpan message);

typedef struct {
  guint64 timestamp, flags;
  guint32 sequence, clock;
  gboolean has_timestamp, follows_loss, has_defaults, has_interned_data;
  FdSpan defaults, payload;
  ReadPayload read_payload;
  FdInput *(*unwrap_payload) (FdInput *input);
} Packet;

static void
read_clock_snapshot (FdPerfetto *self, FdSpan message)
{
  fd_perfetto_clocks_read_snapshot (self->clocks, self->sequence->id, message);
}

/* By the packet's field. */
static const ReadPayload payload_readers[] = {
  [1] = fd_perfetto_read_ftrace_bundle,
  [2] = fd_perfetto_read_process_tree,
  [6] = read_clock_snapshot,
  [11] = fd_perfetto_read_track_event,
  [37] = fd_perfetto_read_heap_profile,
  [43] = fd_perfetto_read_process_descriptor,
  [44] = fd_perfetto_read_thread_descriptor,
  [54] = fd_perfetto_read_streaming_profile,
  [60] = fd_perfetto_read_track_descriptor,
  [61] = fd_perfetto_read_module_symbols,
  [64] = fd_perfetto_read_deobfuscation,
  [66] = fd_perfetto_read_perf_sample,
  [135] = fd_perfetto_read_stack_sample,
};

static void
perfetto_clear (FdPerfetto *self)
{
  fd_perfetto_clocks_free (self->clocks);
  fd_perfetto_heaps_free (self->heaps);
  fd_perfetto_names_free (self->names);
  fd_perfetto_tracks_free (self->tracks);
  fd_slices_free (self->slices);
  g_ptr_array_unref (self->sequences);
  fd_id_map_clear (&self->sequences_by_id);
  fd_id_map_clear (&self->threads_by_tid);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FdPerfetto, perfetto_clear)

static void
parse_field (Packet *packet, const FdProtobuf *field)
{
  switch (field->number) {
  case PACKET_TIMESTAMP:
    packet->timestamp = field->value;
    packet->has_timestamp = TRUE;
    break;
  case PACKET_SEQUENCE:
    packet->sequence = (guint32) field->value;
    break;
  case PACKET_CLOCK:
    packet->clock = (guint32) field->value;
    break;
  case PACKET_FLAGS:
    packet->flags |= field->value;
    break;
  case PACKET_WAS_CLEARED:
    packet->flags |= field->value ? FLAG_CLEARED : 0;
    break;
  case PACKET_FOLLOWS_LOSS:
    packet->follows_loss = field->value != 0;
    break;
  case PACKET_INTERNED:
    packet->has_interned_data = TRUE;
    break;
  case PACKET_DEFAULTS:
    packet->defaults = field->bytes;
    packet->has_defaults = TRUE;
    break;
  case PACKET_ZLIB:
  case PACKET_ZSTD:
    packet->unwrap_payload = field->number == PACKET_ZLIB ? fd_unwrap_zlib : fd_unwrap_zstd;
    packet->payload = field->bytes;
    break;
  default:
    if (field->number < G_N_ELEMENTS (payload_readers) && payload_readers[field->number]) {
      packet->read_payload = payload_readers[field->number];
      packet->payload = field->bytes;
    }
  }
}

static FdPerfettoSequence *
sequence_of (FdPerfetto *self, guint32 id)
{
  FdId index = fd_id_map_lookup (&self->sequences_by_id, id);

  if (index == FD_NONE) {
    index = self->sequences->len;
    g_ptr_array_add (self->sequences, fd_perfetto_sequence_new (id));
    fd_id_map_insert (&self->sequences_by_id, id, index);
  }
  return g_ptr_array_index (self->sequences, index);
}

static void
update_sequence (FdPerfettoSequence *sequence, const Packet *packet, FdSpan message)
{
  if (packet->flags & FLAG_CLEARED) {
    fd_perfetto_sequence_clear (sequence);
    sequence->is_valid = TRUE;
  } else if (packet->follows_loss) {
    sequence->is_valid = FALSE;
  }
  if (packet->has_defaults)
    fd_perfetto_sequence_set_defaults (sequence, packet->defaults);
  for (FdProtobuf field = fd_protobuf (message);
       packet->has_interned_data && fd_protobuf_next_numbered (&field, PACKET_INTERNED);)
    fd_perfetto_sequence_intern_all (sequence, field.bytes);
}

static void
apply_packet (FdPerfetto *self, const Packet *packet, FdSpan message)
{
  FdPerfettoSequence *sequence = self->sequence = sequence_of (self, packet->sequence);

  update_sequence (sequence, packet, message);

  /* A packet of any kind moves an incremental clock on, but a snapshot's own time must not fix a clock. */
  self->time = FD_NO_TIME;
  if (packet->has_timestamp && packet->read_payload != read_clock_snapshot)
    self->time = fd_perfetto_clocks_convert (
        self->clocks, sequence->id, packet->clock ? packet->clock : sequence->clock, packet->timestamp);

  if (packet->read_payload == NULL)
    return;
  if ((packet->flags & FLAG_NEEDS_STATE) && !sequence->is_valid)
    self->n_orphaned_packets++;
  else
    packet->read_payload (self, packet->payload);
}

static gboolean read_packets (FdPerfetto *self, FdInput *input, guint depth, GError **error);

static gboolean
read_compressed_packets (FdPerfetto *self, const Packet *packet, guint depth, GError **error)
{
  if (depth == FD_MAX_WRAPPERS)
    return fd_fail (error, FD_ERROR_LIMIT, _ ("it is wrapped more often than the limit of %u times"),
                    FD_MAX_WRAPPERS);

  g_autoptr (FdInput) compressed = fd_input_new_for_part (self->input, packet->payload);
  g_autoptr (FdInput) input = packet->unwrap_payload (compressed);

  fd_input_watch (input, self->builder);
  if (!read_packets (self, input, depth + 1, error))
    return FALSE;
  self->n_damaged_packets +=
      !fd_input_check (input, NULL) || fd_input_peek (input, 1).length > 0 || fd_input_is_cut_short (input);
  return TRUE;
}

static gboolean
read_packet (FdPerfetto *self, FdSpan message, guint depth, GError **error)
{
  FdProtobuf field = fd_protobuf (message);
  Packet packet = { 0 };

  while (fd_protobuf_next (&field))
    parse_field (&packet, &field);

  if (field.is_damaged)
    self->n_damaged_packets++;
  else if (packet.unwrap_payload)
    return read_compressed_packets (self, &packet, depth, error);
  else
    apply_packet (self, &packet, message);
  return TRUE;
}

static gboolean
take_packet_header (FdSpan *rest, guint64 *size)
{
  if (!fd_span_has_prefix (*rest, PACKET_KEY))
    return FALSE;
  *rest = fd_span_skip (*rest, 1);
  return fd_protobuf_take_varint (rest, size);
}

/* FALSE at the end, or before bytes that are not a packet. */
static gboolean
take_packet (FdInput *input, FdSpan *packet)
{
  FdSpan head = fd_input_peek (input, LONGEST_PACKET_HEADER);
  FdSpan rest = head;
  guint64 size = 0;

  if (take_packet_header (&rest, &size)) {
    fd_input_consume (input, head.length - rest.length);
    return fd_input_take (input, size, packet);
  }
  if (fd_span_has_prefix (head, PACKET_KEY) && head.length < LONGEST_PACKET_HEADER)
    fd_input_take (input, LONGEST_PACKET_HEADER, packet);
  return FALSE;
}

static gboolean
read_packets (FdPerfetto *self, FdInput *input, guint depth, GError **error)
{
  for (FdSpan packet; take_packet (input, &packet);)
    if (!read_packet (self, packet, depth, error))
      return FALSE;
  return TRUE;
}

static void
warn_of_gaps (FdPerfetto *self)
{
  unsigned long damaged = self->n_damaged_packets;
  unsigned long orphaned = self->n_orphaned_packets;
  unsigned long partial = self->n_partial_stacks;

  if (damaged > 0)
    fd_builder_warn (self->builder,
                     ngettext ("Skipped %lu damaged packet.", "Skipped %lu damaged packets.", damaged),
                     damaged);
  if (orphaned > 0)
    fd_builder_warn (self->builder,
                     ngettext ("Skipped %lu packet that depends on data lost while recording.",
                               "Skipped %lu packets that depend on data lost while recording.", orphaned),
                     orphaned);
  if (partial > 0)
    fd_builder_warn (self->builder,
                     ngettext ("%lu stack could not be unwound to its root.",
                               "%lu stacks could not be unwound to their roots.", partial),
                     partial);
}

/* Whoever records stacks has come for them: slices are in nearly every trace anyway. */
static int
rank_as_default (const FdMetric *metric)
{
  if (fd_perf_event_is_cpu_time (fd_span (metric->name)))
    return 4;
  if (metric->measure == FD_MEASURE_SAMPLED || metric->measure == FD_MEASURE_SUMMED)
    return 3;
  return g_str_equal (metric->name, "wall") ? 2 : metric->measure == FD_MEASURE_TIMED;
}

static void
choose_default_metric (FdBuilder *builder)
{
  const FdProfile *profile = fd_builder_peek (builder);

  for (FdId i = 0; i < profile->n_metrics; i++)
    if (rank_as_default (&profile->metrics[i]) > rank_as_default (&profile->metrics[profile->default_metric]))
      fd_builder_set_default_metric (builder, i);
}

static gboolean
read_perfetto (FdInput *input, FdBuilder *builder, GError **error)
{
  g_auto (FdPerfetto) self = {
    .input = input,
    .builder = builder,
    .clocks = fd_perfetto_clocks_new (),
    .heaps = fd_perfetto_heaps_new (),
    .names = fd_perfetto_names_new (),
    .tracks = fd_perfetto_tracks_new (),
    .slices = fd_slices_new (),
    .sequences = g_ptr_array_new_with_free_func ((GDestroyNotify) fd_perfetto_sequence_free),
  };

  if (!read_packets (&self, input, 0, error))
    return FALSE;

  fd_perfetto_finish_heaps (&self);
  fd_perfetto_finish_names (&self);
  fd_perfetto_finish_tracks (&self);
  choose_default_metric (builder);
  fd_reader_warn_of_rest (input, builder, FALSE);
  warn_of_gaps (&self);
  return TRUE;
}

/* There is no signature, but the first packets must follow one another and be well formed. */
static gboolean
probe_perfetto (FdSpan head)
{
  gboolean has_more = head.length == FD_PROBE_SIZE;
  gboolean has_seen_packet = FALSE;

  for (guint i = 0; i < PACKETS_TO_PROBE && head.length > 0; i++) {
    gboolean begins_well = fd_span_has_prefix (head, PACKET_KEY);
    guint64 size = 0;

    if (!take_packet_header (&head, &size) || size > head.length)
      return begins_well && (has_seen_packet || (has_more && size > 0 && size <= FD_MAX_RECORD));
    if (!fd_protobuf_is_whole ((FdSpan){ head.data, size }))
      return FALSE;
    has_seen_packet |= size > 0;
    head = fd_span_skip (head, size);
  }
  return has_seen_packet;
}

const FdReader fd_perfetto_reader = {
  .id = "perfetto",
  .name = N_ ("Perfetto trace"),
  .version = 2,
  .probe = probe_perfetto,
  .read = read_perfetto,
  .joins_in_zip = TRUE,
};
