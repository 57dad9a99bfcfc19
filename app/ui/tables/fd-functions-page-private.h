#pragma once

#include "analysis/functions/fd-function-table.h"
#include "ui/tables/fd-functions-page.h"
#include "ui/tables/fd-row-count.h"

/* The last three are self, total and calls for a trace; and Before, After and the change in one of those for
 * a comparison. */
enum {
  COLUMN_NAME,
  COLUMN_PLACE,
  COLUMN_FIRST_VALUE,
  N_COLUMNS = COLUMN_FIRST_VALUE + 3,
};

typedef struct {
  FdFunctionsPage *page;
  GtkColumnViewColumn *widget;
  guint index;
} Column;

struct _FdFunctionsPage {
  FdTablePage parent_instance;

  GtkEditable *entry;
  GtkLabel *summary;
  GtkWidget *quantities;
  GtkColumnView *table;
  GtkSingleSelection *selection;
  FdRowCount *rows;

  Column columns[N_COLUMNS];
  guint sorted_column;
  gboolean ascending;
  FdQuantity quantity;    /* The one that is compared. */
  gboolean is_comparison; /* What the columns were last set up for. */
  char *filter;           /* The last valid one, or NULL. */
  gboolean is_in_step;    /* Set while one of the table and the graph is made to follow the other. */
  gboolean keeps_to_top;  /* The next content is in a new order, so its start is shown. */
};

/* Asks for the rows in the order and with the filter that are now chosen. */
void fd_functions_page_reorder (FdFunctionsPage *self);

/* fd-functions-page-columns.c */
void fd_functions_page_add_columns (FdFunctionsPage *self);
void fd_functions_page_show_columns (FdFunctionsPage *self);
void fd_functions_page_sort_by_default (FdFunctionsPage *self);
FdFunctionSorting fd_functions_page_get_sorting (const FdFunctionsPage *self, const FdAnalysis *analysis);
