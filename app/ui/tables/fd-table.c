/* A table of functions and their values, flat or as a tree, whose rows its page makes. It emits "sorted" when
 * the order is to change, "filled" when all rows are there, and with a position "chosen" and "toggled". */

#include "ui/tables/fd-table.h"

#include "base/fd-text.h"
#include "model/fd-function-traits.h"
#include "model/fd-short-name.h"
#include "ui/fd-panel.h"
#include "ui/fd-widgets.h"
#include "ui/tables/fd-row-count.h"

#include <glib/gi18n.h>

#define LONGEST_NAME 80
#define LONGEST_TOOLTIP 2000
#define NAME_CHARACTERS 14
#define PLACE_CHARACTERS 18
#define VALUE_CHARACTERS 9
#define RATIO_CHARACTERS 7

/* In pixels for each level of a tree. Deeper levels stay in line, or their names would be out of sight. */
#define INDENT 12
#define MOST_LEVELS 30U

enum {
  COLUMN_NAME,
  COLUMN_LIBRARY,
  COLUMN_FIRST_VALUE,
  N_COLUMNS = COLUMN_FIRST_VALUE + FD_N_QUANTITIES,
};

/* A comparison uses the same columns for its readings. */
G_STATIC_ASSERT ((int) FD_N_READINGS <= (int) FD_N_QUANTITIES);

typedef struct {
  FdTable *table;
  GtkColumnViewColumn *widget;
  guint index;
} Column;

struct _FdTable {
  AdwBin parent_instance;

  GtkColumnView *table;
  GtkSingleSelection *selection;
  FdRowCount *rows;

  gpointer page;
  FdTableRowFunc get_row;
  Column columns[N_COLUMNS];
  gboolean is_comparison;
  FdQuantity compared;
  guint sorted_column;
  gboolean ascending;
  gboolean is_quiet; /* The selection is being changed, and not by the user. */
};

G_DEFINE_FINAL_TYPE (FdTable, fd_table, ADW_TYPE_BIN)

static FdValueColumn
values_of (const FdTable *self, guint column)
{
  guint slot = column - COLUMN_FIRST_VALUE;

  return self->is_comparison ? (FdValueColumn){ self->compared, slot }
                             : (FdValueColumn){ slot, FD_READING_BEFORE };
}

FdFunctionSorting
fd_table_get_sorting (FdTable *self)
{
  if (self->sorted_column >= COLUMN_FIRST_VALUE)
    return (FdFunctionSorting){ FD_SORT_BY_VALUE, values_of (self, self->sorted_column), self->ascending };
  return (FdFunctionSorting){ self->sorted_column == COLUMN_NAME ? FD_SORT_BY_NAME : FD_SORT_BY_LIBRARY,
                              .ascending = self->ascending };
}

static void
sort_by (FdTable *self, guint column)
{
  self->sorted_column = column;

  /* Or newer versions of GTK leave the arrow on the last title too. */
  gtk_column_view_sort_by_column (self->table, NULL, GTK_SORT_ASCENDING);
  gtk_column_view_sort_by_column (self->table, self->columns[column].widget,
                                  column < COLUMN_FIRST_VALUE ? GTK_SORT_ASCENDING : GTK_SORT_DESCENDING);
}

static void
sort_by_default (FdTable *self)
{
  sort_by (self, COLUMN_FIRST_VALUE +
                     (self->is_comparison ? FD_READING_CHANGE : MIN (self->compared, FD_QUANTITY_TOTAL)));
}

/* Rows are sorted on another thread. Before GTK 4.10 the only way to learn which title was clicked is to
 * have two things compared, and see whose sorter is asked. */
static int
note_column_cb (gconstpointer a, gconstpointer b, gpointer data)
{
  const Column *column = data;

  column->table->sorted_column = column->index;
  return GTK_ORDERING_SMALLER;
}

static void
sorter_changed_cb (FdTable *self, GtkSorterChange change, GtkSorter *sorter)
{
  guint previous = self->sorted_column;

  self->ascending = gtk_sorter_compare (sorter, self, self->rows) == GTK_ORDERING_SMALLER;
  /* GTK begins with the smallest. */
  if (self->sorted_column != previous && self->sorted_column >= COLUMN_FIRST_VALUE && self->ascending)
    sort_by (self, self->sorted_column);
  else
    g_signal_emit_by_name (self, "sorted");
}

void
fd_table_set_columns (FdTable *self, gboolean is_comparison, FdQuantity compared)
{
  gboolean is_new_kind = is_comparison != self->is_comparison ||
                         gtk_column_view_column_get_title (self->columns[COLUMN_FIRST_VALUE].widget) == NULL;

  self->is_comparison = is_comparison;
  self->compared = compared;
  for (guint slot = 0; slot < (is_comparison ? FD_N_READINGS : FD_N_QUANTITIES); slot++)
    gtk_column_view_column_set_title (self->columns[COLUMN_FIRST_VALUE + slot].widget,
                                      is_comparison ? fd_reading_title (slot) : fd_quantity_title (slot));
  if (is_new_kind)
    sort_by_default (self);
}

void
fd_table_show_columns (FdTable *self, gboolean has_libraries, gboolean has_calls)
{
  gtk_column_view_column_set_visible (self->columns[COLUMN_LIBRARY].widget, has_libraries);
  for (guint slot = 0; slot < FD_N_QUANTITIES; slot++)
    gtk_column_view_column_set_visible (self->columns[COLUMN_FIRST_VALUE + slot].widget,
                                        self->is_comparison ? slot < FD_N_READINGS
                                                            : slot != FD_QUANTITY_CALLS || has_calls);
  if (!gtk_column_view_column_get_visible (self->columns[self->sorted_column].widget))
    sort_by_default (self);
}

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

static gboolean
get_row_of (GtkListItem *item, const Column **column, FdTableRow *row)
{
  *column = g_object_get_data (G_OBJECT (item), "fd-column");
  return (*column)->table->get_row &&
         (*column)->table->get_row ((*column)->table->page, gtk_list_item_get_position (item), row);
}

static const FdFunction *
function_of (const FdTableRow *row)
{
  return fd_function_index_get (row->analysis->tree->shape->index, row->values.function);
}

static void
fill_name (GtkWidget *cell, const FdTableRow *row)
{
  static const char *const arrows[] = { NULL, NULL, "pan-end-symbolic", "pan-down-symbolic" };
  GtkWidget *arrow = gtk_widget_get_first_child (cell);
  g_autofree char *name = fd_fit_name (function_of (row)->name, LONGEST_NAME);

  gtk_widget_set_visible (arrow, row->fold != FD_FOLD_NONE);
  gtk_widget_set_margin_start (arrow, INDENT * (int) MIN (row->depth, MOST_LEVELS));
  gtk_image_set_from_icon_name (GTK_IMAGE (arrow), arrows[row->fold]);
  gtk_inscription_set_text (GTK_INSCRIPTION (gtk_widget_get_last_child (cell)), name);
}

static void
fill_cell_cb (GtkListItem *item)
{
  GtkWidget *cell = gtk_list_item_get_child (item);
  const Column *column = NULL;
  FdTableRow row;

  if (!get_row_of (item, &column, &row))
    return;

  if (column->index == COLUMN_NAME) {
    fill_name (cell, &row);
  } else if (column->index == COLUMN_LIBRARY) {
    g_autofree char *library =
        fd_text_abridge (fd_path_tail (fd_function_get_owner (function_of (&row))), LONGEST_NAME);

    gtk_inscription_set_text (GTK_INSCRIPTION (cell), library);
  } else if (column->table->is_comparison == fd_analysis_is_comparison (row.analysis)) {
    FdValueColumn values = values_of (column->table, column->index);

    fill_value (cell, values, row.analysis, fd_function_row_get_values (&row.values, values.quantity));
    if (row.is_noise)
      fd_widget_show_change (cell, 0);
  }
}

/* The whole of a name or a path that a cell may have cut short. */
static gboolean
query_tooltip_cb (GtkListItem *item, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  const Column *column = NULL;
  FdTableRow row;

  if (!get_row_of (item, &column, &row))
    return FALSE;

  g_autofree char *text = fd_text_abridge (
      column->index == COLUMN_NAME ? function_of (&row)->name : fd_function_get_owner (function_of (&row)),
      LONGEST_TOOLTIP);
  gtk_tooltip_set_text (tooltip, text);
  return *text != '\0';
}

static void
pressed_cb (GtkListItem *item, int n_presses, double x, double y, GtkGestureSingle *click)
{
  const Column *column = g_object_get_data (G_OBJECT (item), "fd-column");
  GtkWidget *cell = gtk_list_item_get_child (item);

  if (gtk_gesture_single_get_current_button (click) == GDK_BUTTON_SECONDARY) {
    gtk_gesture_set_state (GTK_GESTURE (click), GTK_EVENT_SEQUENCE_CLAIMED);
    gtk_single_selection_set_selected (column->table->selection, gtk_list_item_get_position (item));
    fd_widget_show_frame_menu (cell, x, y);
  } else if (GTK_IS_IMAGE (gtk_widget_pick (cell, x, y, GTK_PICK_DEFAULT))) {
    gtk_gesture_set_state (GTK_GESTURE (click), GTK_EVENT_SEQUENCE_CLAIMED);
    g_signal_emit_by_name (column->table, "toggled", gtk_list_item_get_position (item));
  }
}

static GtkWidget *
cell_new (guint column)
{
  if (column == COLUMN_LIBRARY)
    return inscription_new (PLACE_CHARACTERS, 0, TRUE);

  GtkBox *cell = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0));
  gboolean is_name = column == COLUMN_NAME;

  gtk_box_append (cell, is_name ? g_object_new (GTK_TYPE_IMAGE, "width-request", 20, NULL)
                                : inscription_new (VALUE_CHARACTERS, 1, FALSE));
  gtk_box_append (cell, is_name ? inscription_new (NAME_CHARACTERS, 0, FALSE)
                                : inscription_new (RATIO_CHARACTERS, 1, TRUE));
  gtk_widget_set_hexpand (
      (is_name ? gtk_widget_get_last_child : gtk_widget_get_first_child) (GTK_WIDGET (cell)), TRUE);
  return GTK_WIDGET (cell);
}

static void
setup_cell_cb (Column *column, GtkListItem *item)
{
  GtkWidget *cell = cell_new (column->index);
  GtkEventController *click = g_object_new (GTK_TYPE_GESTURE_CLICK, "button", 0, NULL);

  g_object_set_data (G_OBJECT (item), "fd-column", column);
  gtk_list_item_set_child (item, cell);
  gtk_widget_set_has_tooltip (cell, column->index < COLUMN_FIRST_VALUE);
  gtk_widget_add_controller (cell, click);
  g_signal_connect_object (click, "pressed", G_CALLBACK (pressed_cb), item, G_CONNECT_SWAPPED);
  g_signal_connect_object (cell, "query-tooltip", G_CALLBACK (query_tooltip_cb), item, G_CONNECT_SWAPPED);
  g_signal_connect_object (column->table->rows, "refill", G_CALLBACK (fill_cell_cb), item, G_CONNECT_SWAPPED);
}

static void
bind_cell_cb (GtkListItemFactory *factory, GtkListItem *item)
{
  fill_cell_cb (item);
}

static void
add_column (FdTable *self, guint index)
{
  Column *column = &self->columns[index];
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  g_autoptr (GtkCustomSorter) sorter = gtk_custom_sorter_new (note_column_cb, column, NULL);
  g_autoptr (GtkColumnViewColumn) widget =
      gtk_column_view_column_new (index == COLUMN_LIBRARY ? _ ("Library") : NULL, factory);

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
align_titles_of_values (FdTable *self)
{
  GtkWidget *title = gtk_widget_get_first_child (gtk_widget_get_first_child (GTK_WIDGET (self->table)));
  gboolean is_rtl = gtk_widget_get_default_direction () == GTK_TEXT_DIR_RTL;

  for (guint i = 0; title; i++, title = gtk_widget_get_next_sibling (title))
    if (i >= COLUMN_FIRST_VALUE)
      gtk_widget_set_direction (gtk_widget_get_first_child (title),
                                is_rtl ? GTK_TEXT_DIR_LTR : GTK_TEXT_DIR_RTL);
}

void
fd_table_set_source (FdTable *self, const char *title, gpointer page, FdTableRowFunc get_row)
{
  self->page = page;
  self->get_row = get_row;
  gtk_column_view_column_set_title (self->columns[COLUMN_NAME].widget, title);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->table), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
}

void
fd_table_refill (FdTable *self, guint n_rows)
{
  fd_table_select (self, FD_NONE, FD_NONE);
  fd_row_count_refill (self->rows, n_rows);
}

void
fd_table_select (FdTable *self, guint position, guint in_sight)
{
  self->is_quiet = TRUE;
  gtk_single_selection_set_selected (self->selection, position);
  self->is_quiet = FALSE;

  /* GtkColumnView has no call for this before GTK 4.12, but the list within it has an action. */
  if (in_sight < g_list_model_get_n_items (G_LIST_MODEL (self->rows)))
    gtk_widget_activate_action (gtk_widget_get_last_child (GTK_WIDGET (self->table)), "list.scroll-to-item",
                                "u", in_sight);
}

guint
fd_table_get_selected (FdTable *self)
{
  return gtk_single_selection_get_selected (self->selection);
}

static void
selected_cb (FdTable *self)
{
  if (!self->is_quiet && self->get_row && fd_table_get_selected (self) != GTK_INVALID_LIST_POSITION)
    g_signal_emit_by_name (self, "chosen", fd_table_get_selected (self));
}

static void
filled_cb (FdTable *self)
{
  g_signal_emit_by_name (self, "filled");
}

static void
activated_cb (GtkWidget *self)
{
  gtk_widget_activate_action (self, "session.zoom-to-selection", NULL);
}

static gboolean
menu_key_cb (GtkWidget *self, GVariant *unused, gpointer data)
{
  GtkWidget *row = gtk_root_get_focus (gtk_widget_get_root (self));

  if (row == NULL || fd_table_get_selected (FD_TABLE (self)) == GTK_INVALID_LIST_POSITION)
    return FALSE;
  fd_widget_show_frame_menu (row, 0, gtk_widget_get_height (row));
  return TRUE;
}

/* The view sorts and selects anew as it loses its columns. */
static void
fd_table_dispose (GObject *object)
{
  FdTable *self = FD_TABLE (object);

  if (self->get_row)
    g_signal_handlers_disconnect_by_data (gtk_column_view_get_sorter (self->table), self);
  self->get_row = NULL;

  G_OBJECT_CLASS (fd_table_parent_class)->dispose (object);
}

static void
fd_table_class_init (FdTableClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fd_table_dispose;
  g_signal_new ("sorted", FD_TYPE_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("filled", FD_TYPE_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("chosen", FD_TYPE_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  g_signal_new ("toggled", FD_TYPE_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_UINT);

  g_type_ensure (FD_TYPE_ROW_COUNT);
  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("tables/fd-table.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdTable, table);
  gtk_widget_class_bind_template_child (widget_class, FdTable, selection);
  gtk_widget_class_bind_template_child (widget_class, FdTable, rows);
  gtk_widget_class_bind_template_callback (widget_class, selected_cb);
  gtk_widget_class_bind_template_callback (widget_class, filled_cb);
  gtk_widget_class_bind_template_callback (widget_class, activated_cb);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Menu, 0, menu_key_cb, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, menu_key_cb, NULL);
}

static void
fd_table_init (FdTable *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  for (guint i = 0; i < N_COLUMNS; i++)
    add_column (self, i);
  align_titles_of_values (self);
  g_signal_connect_swapped (gtk_column_view_get_sorter (self->table), "changed",
                            G_CALLBACK (sorter_changed_cb), self);
}
