#include "formats/readers/simpleperf/fd-simpleperf-maps.h"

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

/* Makes `address` a border between maps, and returns the index of the first map after it. */
static guint
split_at (GArray *maps, guint64 address)
{
  guint index = first_ending_after (maps, address);

  if (index == maps->len || get (maps, index)->start >= address)
    return index;

  FdSimpleperfMap right = *get (maps, index);
  right.offset += address - right.start;
  right.start = get (maps, index)->end = address;
  g_array_insert_val (maps, index + 1, right);
  return index + 1;
}

void
fd_simpleperf_maps_add (GArray *maps, const FdSimpleperfMap *map)
{
  if (map->start >= map->end)
    return;

  guint first = split_at (maps, map->start);
  guint last = split_at (maps, map->end);

  if (last > first)
    g_array_remove_range (maps, first, last - first);
  g_array_insert_vals (maps, first, map, 1);
}

const FdSimpleperfMap *
fd_simpleperf_maps_find (GArray *maps, guint64 address)
{
  guint index = first_ending_after (maps, address);

  return index < maps->len && get (maps, index)->start <= address ? get (maps, index) : NULL;
}
