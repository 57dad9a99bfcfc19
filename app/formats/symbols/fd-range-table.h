#pragma once

#include <glib.h>

typedef struct {
  guint64 start;
  guint64 end; /* 0 for "up to the next range". */
  gconstpointer data;
} FdRange;

/* A GArray of FdRange, which is filled, sorted once, and then searched by address. */
GArray *fd_range_table_new (void);
void fd_range_table_add (GArray *self, guint64 start, guint64 end, gconstpointer data);
void fd_range_table_sort (GArray *self);

/* For ranges whose data are names, or NULL: of several at one address, the plainest is found. */
void fd_range_table_sort_names (GArray *self);

/* NULL if no range holds the address. */
gconstpointer fd_range_table_find (const GArray *self, guint64 address);
