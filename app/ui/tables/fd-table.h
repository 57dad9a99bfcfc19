#pragma once

#include "analysis/functions/fd-function-table.h"

#include <adwaita.h>

#define FD_TYPE_TABLE (fd_table_get_type ())
G_DECLARE_FINAL_TYPE (FdTable, fd_table, FD, TABLE, AdwBin)

typedef enum {
  FD_FOLD_NONE, /* The table is no tree. */
  FD_FOLD_LEAF,
  FD_FOLD_CLOSED,
  FD_FOLD_OPEN,
} FdFold;

typedef struct {
  const FdAnalysis *analysis;
  FdFunctionRow values;
  guint depth;
  FdFold fold;
  gboolean is_noise; /* Its change gets no color. */
} FdTableRow;

/* FALSE if there is no such row. */
typedef gboolean (*FdTableRowFunc) (gpointer page, guint position, FdTableRow *row);

/* Call it once. `page` is a widget around the table, and `title` that of the first column. */
void fd_table_set_source (FdTable *self, const char *title, gpointer page, FdTableRowFunc get_row);

/* A comparison has Before, After and the change in `compared`; a single trace has self, total and calls. */
void fd_table_set_columns (FdTable *self, gboolean is_comparison, FdQuantity compared);
void fd_table_show_columns (FdTable *self, gboolean has_libraries, gboolean has_calls);

/* As the user chose it; at first by the change, or in a single trace by the compared quantity. */
FdFunctionSorting fd_table_get_sorting (FdTable *self);

/* The rows have new content. */
void fd_table_refill (FdTable *self, guint n_rows);

/* Selects a row, or with FD_NONE none, without "chosen"; and scrolls `in_sight` into sight. */
void fd_table_select (FdTable *self, guint position, guint in_sight);
guint fd_table_get_selected (FdTable *self);
