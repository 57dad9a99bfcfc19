/* A shared clock keeps the offset that it first had. Following later snapshots would change the length and
 * even the order of slices by the snapshots' own jitter. */

#include "formats/readers/perfetto/fd-perfetto-clocks.h"

#include "base/fd-id-map.h"
#include "formats/input/fd-protobuf.h"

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
