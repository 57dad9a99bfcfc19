#pragma once

#include <glib.h>

/* Rows of cells in aligned columns. `alignments` has an 'l' or an 'r' for each column. */
typedef struct FdTextTable FdTextTable;

FdTextTable *fd_text_table_new (const char *alignments);
void fd_text_table_free (FdTextTable *self);
void fd_text_table_add (FdTextTable *self, const char *cell);
void fd_text_table_add_all (FdTextTable *self, const char *const *cells);
void fd_text_table_take (FdTextTable *self, char *cell);
void fd_text_table_append (const FdTextTable *self, GString *out);

#define fd_text_table_add_many(self, ...)                                                                    \
  fd_text_table_add_all (self, (const char *const[]){ __VA_ARGS__, NULL })

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdTextTable, fd_text_table_free)
