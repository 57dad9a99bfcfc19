/* The cells of the Functions page. */

#include "ui/tables/fd-function-cells.h"

#include "base/fd-text.h"
#include "model/fd-function-traits.h"
#include "model/fd-short-name.h"
#include "ui/fd-widgets.h"

#define LONGEST_NAME 80
#define LONGEST_TOOLTIP 2000
#define NAME_CHARACTERS 14
#define PLACE_CHARACTERS 18
#define VALUE_CHARACTERS 9
#define RATIO_CHARACTERS 7

static GtkWidget *
inscription_new (guint n_characters, float alignment, gboolean is_dim)
{
  GtkWidget *inscription =
      g_object_new (GTK_TYPE_INSCRIPTION, "min-chars", n_characters, "nat-chars", n_characters, "xalign",
                    (double) alignment, "text-overflow", GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_MIDDLE, NULL);

  if (is_dim)
    gtk_widget_add_css_class (inscription, "dim-label");
  return inscription;
}

GtkWidget *
fd_function_cell_new (FdSortKey key)
{
  if (key != FD_SORT_BY_VALUE)
    return inscription_new (key == FD_SORT_BY_NAME ? NAME_CHARACTERS : PLACE_CHARACTERS, 0,
                            key == FD_SORT_BY_LIBRARY);

  GtkWidget *cell = g_object_new (GTK_TYPE_BOX, "halign", GTK_ALIGN_END, NULL);
  gtk_box_append (GTK_BOX (cell), inscription_new (VALUE_CHARACTERS, 1, FALSE));
  gtk_box_append (GTK_BOX (cell), inscription_new (RATIO_CHARACTERS, 1, TRUE));
  return cell;
}

static void
fill_value (GtkWidget *cell, FdValueColumn column, const FdAnalysis *analysis, const double *values)
{
  gboolean is_change = column.reading == FD_READING_CHANGE;
  double value = fd_value_column_read (column, analysis, values);
  g_autofree char *text = fd_value_column_format (column, analysis, values);
  g_autofree char *ratio = fd_value_column_format_ratio (column, analysis, values);
  gboolean has_ratio =
      is_change || (!fd_analysis_is_comparison (analysis) && column.quantity != FD_QUANTITY_CALLS);

  gtk_inscription_set_text (GTK_INSCRIPTION (gtk_widget_get_first_child (cell)), text);
  gtk_inscription_set_text (GTK_INSCRIPTION (gtk_widget_get_last_child (cell)), ratio);
  gtk_widget_set_visible (gtk_widget_get_last_child (cell), has_ratio);
  fd_widget_show_change (cell, is_change ? value : 0);
}

void
fd_function_cell_fill (GtkWidget *cell, FdFunctionSorting column, const FdFunctionList *list, guint position)
{
  const FdFunction *function = fd_function_list_get_function (list, position);

  if (column.key == FD_SORT_BY_VALUE) {
    fill_value (
        cell, column.column, list->analysis,
        fd_function_row_get_values (fd_function_list_get_row (list, position), column.column.quantity));
    return;
  }

  g_autofree char *text =
      column.key == FD_SORT_BY_NAME
          ? fd_fit_name (function->name, LONGEST_NAME)
          : fd_text_abridge (fd_path_tail (fd_function_get_owner (function)), LONGEST_NAME);
  gtk_inscription_set_text (GTK_INSCRIPTION (cell), text);
}

char *
fd_function_cell_dup_tooltip (FdSortKey key, const FdFunction *function)
{
  return fd_text_abridge (key == FD_SORT_BY_NAME ? function->name : fd_function_get_owner (function),
                          LONGEST_TOOLTIP);
}
