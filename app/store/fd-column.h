#pragma once

#include <glib.h>

/* In place of a width: the rows are strings, each stored with its NUL. */
#define FD_COLUMN_TEXT 0

/* One field of every row of a table. Stored, it is one zstd frame of little-endian values. */
typedef struct {
  char name[32];
  gpointer *table; /* Where the pointer to the rows is kept. */
  gsize n_rows;
  gsize stride; /* The size of a row. */
  gsize offset; /* Of the field within a row. */
  gsize width;  /* Of the field: 4, 8 or FD_COLUMN_TEXT. */
  gboolean is_required;
} FdColumn;

GBytes *fd_column_encode (const FdColumn *self);
GBytes *fd_column_compress (GBytes *plain);

/* NULL unless the frame holds just what the column needs. */
char *fd_column_decompress (const FdColumn *self, GBytes *packed);

/* Takes what fd_column_decompress() gave, and makes the table if there is none yet. Without `plain`, the
 * field is 0 or "" in every row. */
void fd_column_fill (const FdColumn *self, char *plain, GStringChunk *strings);
