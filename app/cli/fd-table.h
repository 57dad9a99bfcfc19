#pragma once

#include <glib.h>

/* Rows of cells in aligned columns, on standard output. `alignments` has an 'l' or an 'r' for each column. */
typedef struct FdTable FdTable;

FdTable *fd_table_new (const char *alignments);
void fd_table_free (FdTable *self);
void fd_table_add (FdTable *self, const char *cell);
void fd_table_add_all (FdTable *self, const char *const *cells);
void fd_table_take (FdTable *self, char *cell);
void fd_table_print (const FdTable *self);

#define fd_table_add_many(self, ...) fd_table_add_all (self, (const char *const[]){ __VA_ARGS__, NULL })

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdTable, fd_table_free)
