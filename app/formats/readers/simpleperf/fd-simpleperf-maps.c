#include "formats/readers/simpleperf/fd-simpleperf-maps.h"

/* A fork copies no more maps than this. */
#define MOST_COPIED 64

/* Each array is in order and without overlaps. */
struct FdSimpleperfMaps {
  GArray *shared; /* With other processes, so it never changes. */
  GArray *own;    /* These hide what they overlap of the shared ones. */
  FdSimpleperfMap found;
};

static FdSimpleperfMap *
get (GArray *maps, guint index)
{
  return &g_array_index (maps, FdSimpleperfMap, index);
}

static guint
first_ending_after (GArray *maps, guint64 address)
{
  guint low = 0;

  for (guint high = maps->len; low < high;) {
    guint middle = low + (high - low) / 2;

    if (get (maps, middle)->end > address)
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

static void
move_start (FdSimpleperfMap *map, guint64 start)
{
  map->offset += start - map->start;
  map->start = start;
}

/* Makes `address` a border between maps, and returns the index of the first map after it. */
static guint
split_at (GArray *maps, guint64 address)
{
  guint index = first_ending_after (maps, address);

  if (index == maps->len || get (maps, index)->start >= address)
    return index;

  FdSimpleperfMap right = *get (maps, index);
  move_start (&right, address);
  get (maps, index)->end = address;
  g_array_insert_val (maps, index + 1, right);
  return index + 1;
}

static void
insert (GArray *maps, const FdSimpleperfMap *map)
{
  guint first = split_at (maps, map->start);
  guint last = split_at (maps, map->end);

  if (last > first)
    g_array_remove_range (maps, first, last - first);
  g_array_insert_vals (maps, first, map, 1);
}

FdSimpleperfMaps *
fd_simpleperf_maps_new (void)
{
  FdSimpleperfMaps *self = g_new0 (FdSimpleperfMaps, 1);

  self->shared = g_array_new (FALSE, FALSE, sizeof (FdSimpleperfMap));
  self->own = g_array_new (FALSE, FALSE, sizeof (FdSimpleperfMap));
  return self;
}

static void
share_all (FdSimpleperfMaps *self)
{
  g_autoptr (GArray) old = self->shared;

  self->shared = g_array_copy (old);
  for (guint i = 0; i < self->own->len; i++)
    insert (self->shared, get (self->own, i));
  g_array_set_size (self->own, 0);
}

FdSimpleperfMaps *
fd_simpleperf_maps_fork (FdSimpleperfMaps *parent)
{
  FdSimpleperfMaps *self = g_new0 (FdSimpleperfMaps, 1);

  if (parent->own->len > MOST_COPIED)
    share_all (parent);
  self->shared = g_array_ref (parent->shared);
  self->own = g_array_copy (parent->own);
  return self;
}

void
fd_simpleperf_maps_free (FdSimpleperfMaps *self)
{
  g_array_unref (self->shared);
  g_array_unref (self->own);
  g_free (self);
}

void
fd_simpleperf_maps_add (FdSimpleperfMaps *self, const FdSimpleperfMap *map)
{
  if (map->start < map->end)
    insert (self->own, map);
}

static gboolean
has_begun (GArray *maps, guint index, guint64 address)
{
  return index < maps->len && get (maps, index)->start <= address;
}

const FdSimpleperfMap *
fd_simpleperf_maps_find (FdSimpleperfMaps *self, guint64 address)
{
  guint own = first_ending_after (self->own, address);

  if (has_begun (self->own, own, address))
    return get (self->own, own);

  guint shared = first_ending_after (self->shared, address);
  if (!has_begun (self->shared, shared, address))
    return NULL;

  /* What the own maps on either side leave of it. */
  self->found = *get (self->shared, shared);
  if (own > 0)
    move_start (&self->found, MAX (self->found.start, get (self->own, own - 1)->end));
  if (own < self->own->len)
    self->found.end = MIN (self->found.end, get (self->own, own)->start);
  return &self->found;
}
