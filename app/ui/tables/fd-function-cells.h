#pragma once

#include "analysis/functions/fd-function-table.h"

#include <gtk/gtk.h>

/* `column` is the sorting that a click on the column's title asks for. */
GtkWidget *fd_function_cell_new (FdSortKey key);
void fd_function_cell_fill (GtkWidget *cell, FdFunctionSorting column, const FdFunctionList *list,
                            guint position);

/* The whole of a name or a path that a cell may have cut short. */
char *fd_function_cell_dup_tooltip (FdSortKey key, const FdFunction *function);
