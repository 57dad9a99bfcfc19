/* Sorts slices of time and makes them nest. */

#include "formats/readers/common/fd-slices.h"

/* Tracers round a slice's start and its length apart, mostly to whole microseconds. */
#define ROUNDING (2 * (gint64) FD_NS_PER_US)

/* Packed, since a trace has many millions. */
typedef struct __attribute__ ((packed)) {
  gint64 time;
  FdId location; /* FD_NONE for an end. */
} Edge;

typedef struct __attribute__ ((packed)) {
  gint64 start;
  gint64 end;
  FdId location;
} Slice;

typedef struct {
  GArray *edges; /* It grows in steps, which spares each edge two calls. */
  GArray *slices;
  GArray *guests; /* Slice, or NULL. */
  gint64 last_time;
  guint n_edges; /* How many of them are in use. */
} Track;

struct FdSlices {
  GArray *tracks;
  FdSlicesOutcome outcome;
};

static void
clear_track (gpointer data)
{
  Track *track = data;

  g_clear_pointer (&track->edges, g_array_unref);
  g_clear_pointer (&track->slices, g_array_unref);
  g_clear_pointer (&track->guests, g_array_unref);
}

FdSlices *
fd_slices_new (void)
{
  FdSlices *self = g_new0 (FdSlices, 1);

  self->tracks = g_array_new (FALSE, TRUE, sizeof (Track));
  g_array_set_clear_func (self->tracks, clear_track);
  return self;
}

void
fd_slices_free (FdSlices *self)
{
  g_array_unref (self->tracks);
  g_free (self);
}

gboolean
fd_slices_is_empty (FdSlices *self, FdId track)
{
  return track >= self->tracks->len || !g_array_index (self->tracks, Track, track).edges;
}

static Track *
track_at (FdSlices *self, FdId id)
{
  if (id >= self->tracks->len)
    g_array_set_size (self->tracks, id + 1);
  return &g_array_index (self->tracks, Track, id);
}

static inline Track *
track_reaching (FdSlices *self, FdId id, gint64 time)
{
  Track *track = track_at (self, id);

  if (!track->edges)
    *track = (Track){ g_array_new (FALSE, FALSE, sizeof (Edge)), g_array_new (FALSE, FALSE, sizeof (Slice)),
                      track->guests, time, 0 };
  track->last_time = MAX (track->last_time, time);
  return track;
}

void
fd_slices_begin (FdSlices *self, FdId track, gint64 time, FdId location)
{
  Track *host = track_reaching (self, track, time);

  if (host->n_edges == host->edges->len)
    g_array_set_size (host->edges, host->n_edges + host->n_edges / 8 + 1);
  g_array_index (host->edges, Edge, host->n_edges++) = (Edge){ time, location };
}

void
fd_slices_end (FdSlices *self, FdId track, gint64 time)
{
  fd_slices_begin (self, track, time, FD_NONE);
}

void
fd_slices_add (FdSlices *self, FdId track, gint64 time, gint64 duration, FdId location)
{
  gint64 end = 0;

  if (__builtin_add_overflow (time, MAX (duration, 0), &end))
    end = G_MAXINT64;

  Slice slice = { time, end, location };

  g_array_append_val (track_reaching (self, track, end)->slices, slice);
}

void
fd_slices_add_unfinished (FdSlices *self, FdId track, gint64 time, FdId location)
{
  Slice slice = { time, G_MAXINT64, location };

  g_array_append_val (track_reaching (self, track, time)->slices, slice);
}

void
fd_slices_add_guest (FdSlices *self, FdId track, gint64 start, gint64 end, FdId location)
{
  Track *host = track_at (self, track);
  Slice slice = { start, end, location };

  if (host->guests == NULL)
    host->guests = g_array_new (FALSE, FALSE, sizeof (Slice));
  g_array_append_val (host->guests, slice);
}

FdSlicesOutcome
fd_slices_get_outcome (const FdSlices *self)
{
  return self->outcome;
}

static int
compare_times (gint64 a, gint64 b)
{
  return (a > b) - (a < b);
}

static int
compare_edges (gconstpointer a, gconstpointer b)
{
  return compare_times (((const Edge *) a)->time, ((const Edge *) b)->time);
}

/* Parents come before their children. */
static int
compare_slices (gconstpointer a, gconstpointer b)
{
  const Slice *first = a;
  const Slice *second = b;

  return first->start != second->start ? compare_times (first->start, second->start)
                                       : compare_times (second->end, first->end);
}

/* GLib's sort is stable, but copies the array even if it is in order. */
static inline void
sort (GArray *array, GCompareFunc compare)
{
  gsize size = g_array_get_element_size (array);

  for (gsize i = 1; i < array->len; i++) {
    if (compare (array->data + (i - 1) * size, array->data + i * size) > 0) {
      g_array_sort (array, compare);
      return;
    }
  }
}

/* Only the order of the edges tells which call holds one of no length, so this is better than pairing. */
static void
replay_edges (FdSlices *self, const Track *track, FdBuilder *builder, FdId thread)
{
  guint depth = 0;

  for (guint i = 0; i < track->edges->len; i++) {
    Edge edge = g_array_index (track->edges, Edge, i);

    if (edge.location != FD_NONE) {
      fd_builder_enter (builder, thread, edge.time, edge.location);
      depth++;
    } else if (depth > 0) {
      fd_builder_leave (builder, thread, edge.time);
      depth--;
    } else {
      self->outcome.n_lone_ends++;
    }
  }
  for (; depth > 0; depth--)
    fd_builder_leave (builder, thread, track->last_time);
}

static void
pair_edges (FdSlices *self, Track *track)
{
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i < track->edges->len; i++) {
    Edge edge = g_array_index (track->edges, Edge, i);

    if (edge.location != FD_NONE) {
      Slice slice = { edge.time, track->last_time, edge.location };

      g_array_append_val (open, track->slices->len);
      g_array_append_val (track->slices, slice);
    } else if (open->len > 0) {
      g_array_index (track->slices, Slice, g_array_index (open, guint, open->len - 1)).end = edge.time;
      g_array_set_size (open, open->len - 1);
    } else {
      self->outcome.n_lone_ends++;
    }
  }
}

static gboolean
holds (const Slice *outer, const Slice *inner)
{
  return outer->start <= inner->start && inner->end <= outer->end && inner->start < inner->end &&
         compare_slices (outer, inner) != 0;
}

/* Of two slices with the same times, the parent is the one on the side where this writer puts parents. */
static void
put_parents_first (GArray *slices)
{
  Slice *all = (Slice *) slices->data;
  gint64 children_first = 0;

  for (guint i = 1; i < slices->len; i++)
    children_first += holds (&all[i], &all[i - 1]) - holds (&all[i - 1], &all[i]);

  for (guint i = 0; children_first > 0 && i < slices->len / 2; i++) {
    Slice early = all[i];

    all[i] = all[slices->len - 1 - i];
    all[slices->len - 1 - i] = early;
  }
}

/* Unlike a difference of signed times, it cannot overflow. */
static guint64
distance (gint64 from, gint64 to)
{
  return to > from ? (guint64) to - (guint64) from : 0;
}

/* Rounding can make a child start just before its parent. */
static void
start_parents_in_time (GArray *slices)
{
  Slice *all = (Slice *) slices->data;

  for (guint i = 1; i < slices->len; i++) {
    guint64 delay = distance (all[i - 1].start, all[i].start);

    if (delay <= ROUNDING && delay < distance (all[i].start, all[i - 1].end) &&
        delay < distance (all[i - 1].end, all[i].end))
      all[i].start = all[i - 1].start;
  }
  sort (slices, compare_slices);
}

static gint64
last_of (const GArray *ends)
{
  return ends->len > 0 ? g_array_index (ends, gint64, ends->len - 1) : G_MAXINT64;
}

/* The latest of the falling `ends` that is before `time`, or `otherwise`. */
static gint64
find_end_before (const GArray *ends, gint64 time, gint64 otherwise)
{
  guint low = 0;

  for (guint high = ends->len; low < high;) {
    guint middle = (low + high) / 2;

    if (g_array_index (ends, gint64, middle) < time)
      high = middle;
    else
      low = middle + 1;
  }
  return low < ends->len ? g_array_index (ends, gint64, low) : otherwise;
}

static void
forget_ends_until (GArray *ends, gint64 time)
{
  while (ends->len > 0 && last_of (ends) <= time)
    g_array_set_size (ends, ends->len - 1);
}

/* Drops the guests that no host holds, and starts the others after any host that ends within them. */
static void
trim_starts (GArray *guests, GArray *hosts)
{
  g_autoptr (GArray) open_ends = g_array_new (FALSE, FALSE, sizeof (gint64));
  const Slice *all = (const Slice *) hosts->data;
  guint n_kept = 0;

  sort (guests, compare_slices);
  sort (hosts, compare_slices);
  for (guint i = 0, next = 0; i < guests->len; i++) {
    Slice guest = g_array_index (guests, Slice, i);

    for (; next < hosts->len && compare_slices (&all[next], &guest) <= 0; next++) {
      gint64 end = all[next].end;

      forget_ends_until (open_ends, end);
      g_array_append_val (open_ends, end);
    }
    forget_ends_until (open_ends, guest.start);
    if (open_ends->len > 0 && g_array_index (open_ends, gint64, 0) >= guest.end) {
      guest.start = find_end_before (open_ends, guest.end, guest.start);
      g_array_index (guests, Slice, n_kept++) = guest;
    }
  }
  g_array_set_size (guests, n_kept);
}

static void
reverse_time (GArray *slices)
{
  for (guint i = 0; i < slices->len; i++) {
    Slice *slice = &g_array_index (slices, Slice, i);

    *slice = (Slice){ -slice->end, -slice->start, slice->location };
  }
}

static void
admit_guests (FdSlices *self, Track *track)
{
  /* First their starts, and then their ends. */
  for (int pass = 0; pass < 2; pass++) {
    trim_starts (track->guests, track->slices);
    reverse_time (track->guests);
    reverse_time (track->slices);
  }
  self->outcome.n_guests_kept += track->guests->len;
  g_array_append_vals (track->slices, track->guests->data, track->guests->len);
  sort (track->slices, compare_slices);
}

/* Leaves the open slices that `next` follows, which it does if more of it lies after them than within. */
static void
leave_before (FdSlices *self, GArray *open_ends, const Slice *next, FdBuilder *builder, FdId thread)
{
  for (; open_ends->len > 0; g_array_set_size (open_ends, open_ends->len - 1)) {
    gint64 end = last_of (open_ends);
    guint64 within = distance (next->start, end);
    guint64 after = distance (end, next->end);

    self->outcome.n_shortened += MIN (within, after) > ROUNDING && next->end != G_MAXINT64;
    if (within > 0 && (within >= after || next->end == G_MAXINT64))
      return;
    fd_builder_leave (builder, thread, MIN (end, next->start));
  }
}

static void
replay_slices (FdSlices *self, Track *track, FdBuilder *builder, FdId thread)
{
  g_autoptr (GArray) open_ends = g_array_new (FALSE, FALSE, sizeof (gint64));

  put_parents_first (track->slices);
  pair_edges (self, track);
  sort (track->slices, compare_slices);
  start_parents_in_time (track->slices);
  if (track->guests)
    admit_guests (self, track);

  for (guint i = 0; i < track->slices->len; i++) {
    Slice slice = g_array_index (track->slices, Slice, i);

    leave_before (self, open_ends, &slice, builder, thread);
    fd_builder_enter (builder, thread, slice.start, slice.location);

    gint64 end = MIN (MIN (slice.end, last_of (open_ends)), track->last_time);
    g_array_append_val (open_ends, end);
  }
  leave_before (self, open_ends, &(Slice){ G_MAXINT64, G_MAXINT64, FD_NONE }, builder, thread);
}

void
fd_slices_replay (FdSlices *self, FdId id, FdBuilder *builder, FdId thread)
{
  if (fd_slices_is_empty (self, id))
    return;

  Track *track = &g_array_index (self->tracks, Track, id);

  sort (g_array_set_size (track->edges, track->n_edges), compare_edges);
  if (track->slices->len > 0 || track->guests)
    replay_slices (self, track, builder, thread);
  else
    replay_edges (self, track, builder, thread);
  clear_track (track);
}
