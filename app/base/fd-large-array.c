/* Allocates large arrays on huge pages, since page faults would take a sixth of the time of a comparison. */

#include "base/fd-large-array.h"

#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE ((gsize) 2 << 20)

gpointer
fd_realloc_large (gpointer array, gsize n, gsize size)
{
  char *start = g_realloc_n (array, n, size);

  /* It is only advice. Given for less than the whole mapping, it would stop the array from growing in place.
   */
  if (n * size >= HUGE_PAGE) {
    gsize margin = (guintptr) start % (gsize) getpagesize ();

    madvise (start - margin, margin + n * size, MADV_HUGEPAGE);
  }
  return start;
}
