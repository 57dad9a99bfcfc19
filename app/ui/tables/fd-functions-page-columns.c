/* The table's columns: their titles, their cells, and sorting by them. */

#include "ui/tables/fd-functions-page-private.h"

#include "model/fd-function-traits.h"
#include "ui/tables/fd-function-cells.h"

#include <glib/gi18n.h>

static FdFunctionSorting
sorting_of (const FdFunctionsPage *self, guint column, const FdAnalysis *analysis)
{
  FdFunctionSorting sorting = { .ascending = self->ascending };
  guint slot = column - COLUMN_FIRST_VALUE;

  if (column < COLUMN_FIRST_VALUE)
    sorting.key = column == COLUMN_NAME ? FD_SORT_BY_NAME : FD_SORT_BY_LIBRARY;
  else if (fd_analysis_is_comparison (analysis))
    sorting.column = (FdValueColumn){ self->quantity, slot };
  else
    sorting.column = (FdValueColumn){ slot, FD_READING_BEFORE };
  return sorting;
}

FdFunctionSorting
fd_functions_page_get_sorting (const FdFunctionsPage *self, const FdAnalysis *analysis)
{
  return sorting_of (self, self->sorted_column, analysis);
}

static gboolean
has_places (const FdAnalysis *analysis)
{
  const FdFunctionIndex *index = analysis->tree->shape->index;

  for (FdId id = 0; id < fd_function_index_size (index); id++)
    if (*fd_function_get_owner (fd_function_index_get (index, id)))
      return TRUE;
  return FALSE;
}

void
fd_functions_page_show_columns (FdFunctionsPage *self)
{
  const FdFunctionList *list = fd_table_page_get_content (self);

  if (list == NULL)
    return;

  gboolean is_comparison = fd_analysis_is_comparison (list->analysis);
  for (guint slot = 0; slot < N_COLUMNS - COLUMN_FIRST_VALUE; slot++)
    gtk_column_view_column_set_title (self->columns[COLUMN_FIRST_VALUE + slot].widget,
                                      is_comparison ? fd_reading_title (slot) : fd_quantity_title (slot));
  gtk_column_view_column_set_visible (self->columns[N_COLUMNS - 1].widget,
                                      is_comparison || list->table->has_calls);
  gtk_column_view_column_set_visible (self->columns[COLUMN_PLACE].widget,
                                      !fd_panel_is_narrow (self) && has_places (list->analysis));
  gtk_widget_set_visible (self->quantities, is_comparison);
  gtk_widget_set_visible (gtk_widget_get_last_child (self->quantities), list->table->has_calls);
}

static void
sort_by (FdFunctionsPage *self, guint column)
{
  self->sorted_column = column;

  /* Or newer versions of GTK leave the arrow on the last title too. */
  gtk_column_view_sort_by_column (self->table, NULL, GTK_SORT_ASCENDING);
  gtk_column_view_sort_by_column (self->table, self->columns[column].widget,
                                  column < COLUMN_FIRST_VALUE ? GTK_SORT_ASCENDING : GTK_SORT_DESCENDING);
}

void
fd_functions_page_sort_by_default (FdFunctionsPage *self)
{
  sort_by (self, COLUMN_FIRST_VALUE + (self->is_comparison ? FD_READING_CHANGE : FD_QUANTITY_SELF));
}

/* Rows are sorted on another thread. Before GTK 4.10 the only way to learn which title was clicked is to
 * have two things compared, and see whose sorter is asked. */
static int
note_column_cb (gconstpointer a, gconstpointer b, gpointer data)
{
  const Column *column = data;

  column->page->sorted_column = column->index;
  return GTK_ORDERING_SMALLER;
}

static void
sorter_changed_cb (FdFunctionsPage *self, GtkSorterChange change, GtkSorter *sorter)
{
  guint previous = self->sorted_column;

  self->ascending = gtk_sorter_compare (sorter, self, self->rows) == GTK_ORDERING_SMALLER;
  /* GTK begins with the smallest. */
  if (self->sorted_column != previous && self->sorted_column >= COLUMN_FIRST_VALUE && self->ascending)
    sort_by (self, self->sorted_column);
  else
    fd_functions_page_reorder (self);
}

static void
fill_cell_cb (GtkListItem *item)
{
  const Column *column = g_object_get_data (G_OBJECT (item), "fd-column");
  const FdFunctionList *list = fd_table_page_get_content (column->page);
  guint position = gtk_list_item_get_position (item);

  if (list && position < list->order->len)
    fd_function_cell_fill (gtk_list_item_get_child (item),
                           sorting_of (column->page, column->index, list->analysis), list, position);
}

static gboolean
query_tooltip_cb (GtkListItem *item, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  const Column *column = g_object_get_data (G_OBJECT (item), "fd-column");
  const FdFunctionList *list = fd_table_page_get_content (column->page);

  if (list == NULL || gtk_list_item_get_position (item) >= list->order->len)
    return FALSE;

  g_autofree char *text =
      fd_function_cell_dup_tooltip (sorting_of (column->page, column->index, list->analysis).key,
                                    fd_function_list_get_function (list, gtk_list_item_get_position (item)));

  gtk_tooltip_set_text (tooltip, text);
  return *text != '\0';
}

static void
setup_cell_cb (Column *column, GtkListItem *item)
{
  static const FdSortKey keys[N_COLUMNS] = {
    [COLUMN_NAME] = FD_SORT_BY_NAME, [COLUMN_PLACE] = FD_SORT_BY_LIBRARY
  };
  GtkWidget *cell = fd_function_cell_new (keys[column->index]);

  g_object_set_data (G_OBJECT (item), "fd-column", column);
  gtk_list_item_set_child (item, cell);
  gtk_widget_set_has_tooltip (cell, column->index < COLUMN_FIRST_VALUE);
  g_signal_connect_object (cell, "query-tooltip", G_CALLBACK (query_tooltip_cb), item, G_CONNECT_SWAPPED);
  g_signal_connect_object (column->page->rows, "refill", G_CALLBACK (fill_cell_cb), item, G_CONNECT_SWAPPED);
}

static void
bind_cell_cb (GtkListItemFactory *factory, GtkListItem *item)
{
  fill_cell_cb (item);
}

static void
add_column (FdFunctionsPage *self, guint index)
{
  Column *column = &self->columns[index];
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  g_autoptr (GtkCustomSorter) sorter = gtk_custom_sorter_new (note_column_cb, column, NULL);
  g_autoptr (GtkColumnViewColumn) widget =
      gtk_column_view_column_new (index == COLUMN_NAME ? _ ("Function") : _ ("Library"), factory);

  *column = (Column){ self, widget, index };
  g_signal_connect_swapped (factory, "setup", G_CALLBACK (setup_cell_cb), column);
  g_signal_connect (factory, "bind", G_CALLBACK (bind_cell_cb), NULL);
  gtk_column_view_column_set_sorter (widget, GTK_SORTER (sorter));
  gtk_column_view_column_set_expand (widget, index == COLUMN_NAME);
  gtk_column_view_append_column (self->table, widget);
}

/* A column has no say in how its title is aligned. Mirrored, a title ends where the numbers do, with the
 * arrow before it. */
static void
align_titles_of_values (FdFunctionsPage *self)
{
  GtkWidget *title = gtk_widget_get_first_child (gtk_widget_get_first_child (GTK_WIDGET (self->table)));
  gboolean is_rtl = gtk_widget_get_default_direction () == GTK_TEXT_DIR_RTL;

  for (guint i = 0; title; i++, title = gtk_widget_get_next_sibling (title))
    if (i >= COLUMN_FIRST_VALUE)
      gtk_widget_set_direction (gtk_widget_get_first_child (title),
                                is_rtl ? GTK_TEXT_DIR_LTR : GTK_TEXT_DIR_RTL);
}

void
fd_functions_page_add_columns (FdFunctionsPage *self)
{
  for (guint i = 0; i < N_COLUMNS; i++)
    add_column (self, i);
  align_titles_of_values (self);
  fd_functions_page_sort_by_default (self);
  g_signal_connect_swapped (gtk_column_view_get_sorter (self->table), "changed",
                            G_CALLBACK (sorter_changed_cb), self);
}
