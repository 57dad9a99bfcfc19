/* What a packet takes from those before it: the trace's clocks, and its writer's tables and defaults. */

#include "formats/readers/perfetto/fd-perfetto-sequence.h"

#include "base/fd-id-map.h"
#include "formats/input/fd-protobuf.h"

/* Clocks. A shared one keeps the offset that it first had. Following later snapshots would change the length
 * and even the order of slices by the snapshots' own jitter. */

#define FIRST_PRIVATE_CLOCK 64
#define LAST_PRIVATE_CLOCK 127

/* clang-format off */
enum { SNAPSHOT_CLOCK = 1 };
enum { CLOCK_ID = 1, CLOCK_VALUE, CLOCK_IS_INCREMENTAL, CLOCK_UNIT };
/* clang-format on */

/* Sums wrap around, which is how a negative offset or step works. */
typedef struct {
  guint32 id;
  gboolean is_incremental;
  guint64 value;  /* The last one, in units. */
  guint64 unit;   /* In nanoseconds. */
  guint64 offset; /* From this clock to the common line, in nanoseconds. */
} Clock;

struct FdPerfettoClocks {
  GArray *clocks;
  FdIdMap by_key;
};

FdPerfettoClocks *
fd_perfetto_clocks_new (void)
{
  FdPerfettoClocks *self = g_new0 (FdPerfettoClocks, 1);

  self->clocks = g_array_new (FALSE, FALSE, sizeof (Clock));
  return self;
}

void
fd_perfetto_clocks_free (FdPerfettoClocks *self)
{
  g_array_unref (self->clocks);
  fd_id_map_clear (&self->by_key);
  g_free (self);
}

static gboolean
is_private (guint32 id)
{
  return id >= FIRST_PRIVATE_CLOCK && id <= LAST_PRIVATE_CLOCK;
}

static guint64
key_of (guint32 sequence, guint32 id)
{
  return fd_id_pair (is_private (id) ? sequence : 0, id);
}

/* A clock that is new lies on the common line as it is. */
static Clock *
clock_of (FdPerfettoClocks *self, guint32 sequence, guint32 id)
{
  FdId index = fd_id_map_lookup (&self->by_key, key_of (sequence, id));

  if (index == FD_NONE) {
    Clock clock = { .id = id, .unit = 1 };

    index = self->clocks->len;
    g_array_append_val (self->clocks, clock);
    fd_id_map_insert (&self->by_key, key_of (sequence, id), index);
  }
  return &g_array_index (self->clocks, Clock, index);
}

static gboolean
is_fixed (FdPerfettoClocks *self, guint32 id)
{
  return !is_private (id) && fd_id_map_lookup (&self->by_key, key_of (0, id)) != FD_NONE;
}

static Clock
parse_reading (FdSpan message)
{
  guint64 unit = fd_protobuf_find (message, CLOCK_UNIT).value;

  return (Clock){ .id = (guint32) fd_protobuf_find (message, CLOCK_ID).value,
                  .is_incremental = fd_protobuf_find (message, CLOCK_IS_INCREMENTAL).value != 0,
                  .value = fd_protobuf_find (message, CLOCK_VALUE).value,
                  .unit = MAX (unit, 1) };
}

/* How well a clock tells where its snapshot lies. Monotonic time is the best of those not yet seen, because
 * a method trace in another member of a zip uses it without any snapshot. */
static int
rank (FdPerfettoClocks *self, guint32 id)
{
  return 4 * is_fixed (self, id) + 2 * (id == FD_PERFETTO_MONOTONIC) + !is_private (id);
}

static guint64
time_of_snapshot (FdPerfettoClocks *self, guint32 sequence, FdSpan snapshot)
{
  Clock best = { 0 };
  int best_rank = -1;

  for (FdProtobuf field = fd_protobuf (snapshot); fd_protobuf_next_numbered (&field, SNAPSHOT_CLOCK);) {
    Clock reading = parse_reading (field.bytes);

    if (rank (self, reading.id) > best_rank) {
      best = reading;
      best_rank = rank (self, reading.id);
    }
  }
  return best.value * best.unit + clock_of (self, sequence, best.id)->offset;
}

void
fd_perfetto_clocks_read_snapshot (FdPerfettoClocks *self, guint32 sequence, FdSpan snapshot)
{
  guint64 now = time_of_snapshot (self, sequence, snapshot);

  for (FdProtobuf field = fd_protobuf (snapshot); fd_protobuf_next_numbered (&field, SNAPSHOT_CLOCK);) {
    Clock reading = parse_reading (field.bytes);
    gboolean keeps_offset = is_fixed (self, reading.id);
    Clock *clock = clock_of (self, sequence, reading.id);

    reading.offset = keeps_offset ? clock->offset : now - reading.value * reading.unit;
    *clock = reading;
  }
}

gint64
fd_perfetto_clocks_convert (FdPerfettoClocks *self, guint32 sequence, guint32 clock, guint64 timestamp)
{
  Clock *known = clock_of (self, sequence, clock);

  known->value = known->is_incremental ? known->value + timestamp : timestamp;
  return (gint64) (known->value * known->unit + known->offset);
}

#define TABLE_BITS 6
#define CHUNK_SIZE 1024

/* clang-format off */
enum { ENTRY_ID = 1, ENTRY_TEXT };
enum { DEFAULT_TRACK_EVENT = 11, DEFAULT_PERF_SAMPLE = 12, DEFAULT_CLOCK = 58, DEFAULT_STACK_SAMPLE = 100 };
enum { TRACK_EVENT_TRACK = 11 };
enum { PERF_SAMPLE_TIMEBASE = 1 };
enum { STACK_SAMPLE_COUNTER = 2 };
/* clang-format on */

FdPerfettoSequence *
fd_perfetto_sequence_new (guint32 id)
{
  FdPerfettoSequence *self = g_new0 (FdPerfettoSequence, 1);

  self->id = id;
  self->thread = FD_NONE;
  fd_perfetto_sequence_clear (self);
  return self;
}

void
fd_perfetto_sequence_free (FdPerfettoSequence *self)
{
  fd_perfetto_sequence_clear (self);
  g_clear_pointer (&self->heap_samples, g_array_unref);
  g_free (self);
}

void
fd_perfetto_sequence_clear (FdPerfettoSequence *self)
{
  g_clear_pointer (&self->messages, g_string_chunk_free);
  g_clear_pointer (&self->entries, g_array_unref);
  fd_id_map_clear (&self->entries_by_id);
  fd_perfetto_sequence_set_defaults (self, FD_NO_SPAN);
}

/* A copy that lasts until the sequence is cleared. */
static FdSpan
keep (FdPerfettoSequence *self, FdSpan message)
{
  if (message.length == 0)
    return FD_NO_SPAN;
  if (self->messages == NULL)
    self->messages = g_string_chunk_new (CHUNK_SIZE);
  return (FdSpan){ g_string_chunk_insert_len (self->messages, message.data, (gssize) message.length),
                   message.length };
}

static FdProtobuf
find_default (FdSpan defaults, guint32 payload, guint32 field)
{
  return fd_protobuf_find (fd_protobuf_find (defaults, payload).bytes, field);
}

void
fd_perfetto_sequence_set_defaults (FdPerfettoSequence *self, FdSpan defaults)
{
  guint32 clock = (guint32) fd_protobuf_find (defaults, DEFAULT_CLOCK).value;

  self->clock = clock != 0 ? clock : FD_PERFETTO_BOOT_TIME;
  self->track = find_default (defaults, DEFAULT_TRACK_EVENT, TRACK_EVENT_TRACK).value;
  self->timebase = keep (self, find_default (defaults, DEFAULT_PERF_SAMPLE, PERF_SAMPLE_TIMEBASE).bytes);
  self->counter = keep (self, find_default (defaults, DEFAULT_STACK_SAMPLE, STACK_SAMPLE_COUNTER).bytes);
  self->count_metric = self->period_metric = FD_NONE;
}

/* Most ids are small, but some writers use hashes, so none of an id's bits is dropped. */
static guint64
key_of_entry (FdPerfettoTable table, guint64 id)
{
  return (id << TABLE_BITS | id >> (64 - TABLE_BITS)) ^ table;
}

void
fd_perfetto_sequence_intern (FdPerfettoSequence *self, FdPerfettoTable table, FdSpan message)
{
  FdPerfettoEntry entry = { .message = keep (self, message), .resolved = FD_NONE };

  if (self->entries == NULL)
    self->entries = g_array_new (FALSE, FALSE, sizeof entry);
  fd_id_map_insert (&self->entries_by_id, key_of_entry (table, fd_protobuf_find (message, ENTRY_ID).value),
                    self->entries->len);
  g_array_append_val (self->entries, entry);
}

void
fd_perfetto_sequence_intern_all (FdPerfettoSequence *self, FdSpan interned_data)
{
  for (FdProtobuf field = fd_protobuf (interned_data); fd_protobuf_next (&field);) {
    switch (field.number) {
    case FD_PERFETTO_EVENT_NAMES:
    case FD_PERFETTO_FUNCTION_NAMES:
    case FD_PERFETTO_FRAMES:
    case FD_PERFETTO_STACKS:
    case FD_PERFETTO_BUILD_IDS:
    case FD_PERFETTO_PATH_PIECES:
    case FD_PERFETTO_MAPPINGS:
    case FD_PERFETTO_TASKS:
    case FD_PERFETTO_COUNTERS:
      fd_perfetto_sequence_intern (self, field.number, field.bytes);
      break;
    default:
      break;
    }
  }
}

FdPerfettoEntry *
fd_perfetto_sequence_find (FdPerfettoSequence *self, FdPerfettoTable table, guint64 id)
{
  FdId index = fd_id_map_lookup (&self->entries_by_id, key_of_entry (table, id));

  return index != FD_NONE ? &g_array_index (self->entries, FdPerfettoEntry, index) : NULL;
}

FdSpan
fd_perfetto_sequence_message (FdPerfettoSequence *self, FdPerfettoTable table, guint64 id)
{
  const FdPerfettoEntry *entry = fd_perfetto_sequence_find (self, table, id);

  return entry ? entry->message : FD_NO_SPAN;
}

FdSpan
fd_perfetto_sequence_text (FdPerfettoSequence *self, FdPerfettoTable table, guint64 id)
{
  return fd_protobuf_find (fd_perfetto_sequence_message (self, table, id), ENTRY_TEXT).bytes;
}
