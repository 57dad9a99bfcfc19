#pragma once

#include "model/fd-profile.h"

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

/* The FdColumn of every field of the tables that have rows, which point into `self`. A table's first
 * column is a required one. */
GArray *fd_profile_list_columns (FdProfile *self);

/* Most stacks directly follow their parents, so the distances between them compress to almost nothing.
 * This turns parents into distances, and distances into parents. */
void fd_flip_parents (FdId *parents, guint n_stacks);
