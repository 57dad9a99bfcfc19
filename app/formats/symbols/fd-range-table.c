/* Finds the range that holds an address, by bisection. */

#include "formats/symbols/fd-range-table.h"

#include <string.h>

GArray *
fd_range_table_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (FdRange));
}

void
fd_range_table_add (GArray *self, guint64 start, guint64 end, gconstpointer data)
{
  g_array_append_vals (self, &(FdRange){ start, end, data }, 1);
}

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  const FdRange *first = a;
  const FdRange *second = b;

  return (first->start > second->start) - (first->start < second->start);
}

void
fd_range_table_sort (GArray *self)
{
  g_array_sort (self, compare_starts);
}

/* "malloc" is plainer than "__libc_malloc". */
static gssize
plainness (const char *name)
{
  return name ? -(gssize) strspn (name, "_") : G_MINSSIZE;
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  int order = compare_starts (a, b);
  gssize first = order == 0 ? plainness (((const FdRange *) a)->data) : 0;
  gssize second = order == 0 ? plainness (((const FdRange *) b)->data) : 0;

  return order != 0 ? order : (first > second) - (first < second);
}

void
fd_range_table_sort_names (GArray *self)
{
  g_array_sort (self, compare_names);
}

gconstpointer
fd_range_table_find (const GArray *self, guint64 address)
{
  guint low = 0;

  for (guint high = self->len; low < high;) {
    guint middle = low + (high - low) / 2;

    if (g_array_index (self, FdRange, middle).start <= address)
      low = middle + 1;
    else
      high = middle;
  }
  if (low == 0)
    return NULL;

  const FdRange *range = &g_array_index (self, FdRange, low - 1);
  gboolean holds = range->end > 0 ? address < range->end : low < self->len || address == range->start;
  return holds ? range->data : NULL;
}
