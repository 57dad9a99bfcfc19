#include "formats/readers/common/fd-slices.h"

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
  GArray *edges;
  GArray *slices;
  gint64 last_time;
} Track;

struct FdSlices {
  GArray *tracks;
};

static void
clear_track (gpointer data)
{
  Track *track = data;

  g_clear_pointer (&track->edges, g_array_unref);
  g_clear_pointer (&track->slices, g_array_unref);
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
track_reaching (FdSlices *self, FdId id, gint64 time)
{
  if (id >= self->tracks->len)
    g_array_set_size (self->tracks, id + 1);

  Track *track = &g_array_index (self->tracks, Track, id);

  if (!track->edges)
    *track = (Track){ g_array_new (FALSE, FALSE, sizeof (Edge)), g_array_new (FALSE, FALSE, sizeof (Slice)),
                      time };
  track->last_time = MAX (track->last_time, time);
  return track;
}

void
fd_slices_begin (FdSlices *self, FdId track, gint64 time, FdId location)
{
  Edge edge = { time, location };

  g_array_append_val (track_reaching (self, track, time)->edges, edge);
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
replay_edges (const Track *track, FdBuilder *builder, FdId thread)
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
    }
  }
  for (; depth > 0; depth--)
    fd_builder_leave (builder, thread, track->last_time);
}

static void
pair_edges (Track *track)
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

/* Returns when the innermost slice that is still open ends. */
static gint64
leave_until (GArray *open_ends, gint64 time, FdBuilder *builder, FdId thread)
{
  for (; open_ends->len > 0; g_array_set_size (open_ends, open_ends->len - 1)) {
    gint64 end = g_array_index (open_ends, gint64, open_ends->len - 1);

    if (end > time)
      return end;
    fd_builder_leave (builder, thread, end);
  }
  return G_MAXINT64;
}

static void
replay_slices (Track *track, FdBuilder *builder, FdId thread)
{
  g_autoptr (GArray) open_ends = g_array_new (FALSE, FALSE, sizeof (gint64));

  put_parents_first (track->slices);
  pair_edges (track);
  sort (track->slices, compare_slices);
  for (guint i = 0; i < track->slices->len; i++) {
    Slice slice = g_array_index (track->slices, Slice, i);
    gint64 parent_end = leave_until (open_ends, slice.start, builder, thread);
    gint64 end = MIN (MIN (slice.end, parent_end), track->last_time);

    fd_builder_enter (builder, thread, slice.start, slice.location);
    g_array_append_val (open_ends, end);
  }
  leave_until (open_ends, G_MAXINT64, builder, thread);
}

void
fd_slices_replay (FdSlices *self, FdId id, FdBuilder *builder, FdId thread)
{
  if (fd_slices_is_empty (self, id))
    return;

  Track *track = &g_array_index (self->tracks, Track, id);

  sort (track->edges, compare_edges);
  if (track->slices->len > 0)
    replay_slices (track, builder, thread);
  else
    replay_edges (track, builder, thread);
  clear_track (track);
}
