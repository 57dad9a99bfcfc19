/* Finds the range that holds an address, by bisection. */

#include "formats/symbols/fd-range-table.h"

#include <string.h>

#define DIGIT_BITS 8
#define N_DIGITS (1U << DIGIT_BITS)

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

/* Moves the ranges into the order of one digit of their starts, and keeps that of those with the same. */
static void
sort_by_digit (const FdRange *from, FdRange *to, guint n, guint shift)
{
  guint next[N_DIGITS + 1] = { 0 };

  for (guint i = 0; i < n; i++)
    next[(from[i].start >> shift) % N_DIGITS + 1]++;
  for (guint digit = 1; digit < N_DIGITS; digit++)
    next[digit] += next[digit - 1];
  for (guint i = 0; i < n; i++)
    to[next[(from[i].start >> shift) % N_DIGITS]++] = from[i];
}

/* A radix sort, since comparing the symbols of a large program took longer than reading its samples. */
void
fd_range_table_sort (GArray *self)
{
  FdRange *ranges = (FdRange *) (gpointer) self->data;
  gboolean is_sorted = TRUE;
  guint64 differing = 0;

  for (guint i = 1; i < self->len; i++) {
    is_sorted &= ranges[i - 1].start <= ranges[i].start;
    differing |= ranges[i - 1].start ^ ranges[i].start;
  }
  if (is_sorted)
    return;

  g_autofree FdRange *spare = g_new (FdRange, self->len);
  for (guint shift = 0; shift < 64 && differing >> shift != 0; shift += 2 * DIGIT_BITS) {
    sort_by_digit (ranges, spare, self->len, shift);
    sort_by_digit (spare, ranges, self->len, shift + DIGIT_BITS);
  }
}

/* "malloc" is plainer than "__libc_malloc". */
static gssize
plainness (const char *name)
{
  return name ? -(gssize) strspn (name, "_") : G_MINSSIZE;
}

void
fd_range_table_sort_names (GArray *self)
{
  FdRange *ranges = (FdRange *) (gpointer) self->data;

  /* The last at an address is the one that is found. */
  fd_range_table_sort (self);
  for (guint i = 1; i < self->len; i++) {
    FdRange earlier = ranges[i - 1];

    if (earlier.start == ranges[i].start && plainness (earlier.data) > plainness (ranges[i].data)) {
      ranges[i - 1] = ranges[i];
      ranges[i] = earlier;
    }
  }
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
