#pragma once

#include "formats/fd-progress.h"

/* Prints "flamediff: MESSAGE" on standard error. Control characters in it cannot reach the terminal. */
void fd_terminal_tell (const char *message);

/* Rows of cells in aligned columns, on standard output. `alignments` has an 'l' or an 'r' for each column. */
typedef struct FdTable FdTable;

FdTable *fd_table_new (const char *alignments);
void fd_table_free (FdTable *self);
void fd_table_add (FdTable *self, const char *cell);
void fd_table_take (FdTable *self, char *cell);
void fd_table_print (const FdTable *self);

/* While it lives, a line on standard error shows how far a long load has got. NULL without a terminal. */
typedef struct FdProgressLine FdProgressLine;

FdProgressLine *fd_progress_line_show (FdProgress *progress);
void fd_progress_line_hide (FdProgressLine *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdTable, fd_table_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdProgressLine, fd_progress_line_hide)
