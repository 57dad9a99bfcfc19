/* Large arrays that start as zeroes and are added to. */

#pragma once

#include <glib.h>
#include <string.h>

/* Like g_new0() but touches the memory. Untouched memory that is read before it is written costs
 * two page faults, and the second interrupts the processors of the other threads. */
#define fd_new_zeroed(type, n) ((type *) fd_alloc_zeroed ((n), sizeof (type)))

static inline gpointer
fd_alloc_zeroed (gsize n, gsize size)
{
  return n > 0 ? memset (g_malloc_n (n, size), 0, n * size) : NULL;
}
