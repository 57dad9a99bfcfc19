#pragma once

#include <glib.h>
#include <string.h>

/* Like g_new() and g_renew(), for arrays that can take many megabytes. They are freed with g_free(). */
#define fd_new_large(type, n) fd_renew_large (type, NULL, n)
#define fd_renew_large(type, array, n) ((type *) fd_realloc_large ((array), (n), sizeof (type)))

/* Like g_new0() but touches the memory. Untouched memory that is read before it is written costs
 * two page faults, and the second interrupts the processors of the other threads. */
#define fd_new_zeroed(type, n) ((type *) fd_alloc_zeroed ((n), sizeof (type)))

gpointer fd_realloc_large (gpointer array, gsize n, gsize size);

static inline gpointer
fd_alloc_zeroed (gsize n, gsize size)
{
  return n > 0 ? memset (fd_realloc_large (NULL, n, size), 0, n * size) : NULL;
}
