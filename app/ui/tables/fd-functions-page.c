/* The lower pane's table of functions. */

#include "ui/tables/fd-functions-page.h"

#include "analysis/fd-search.h"
#include "analysis/functions/fd-function-table.h"
#include "base/fd-text.h"
#include "export/fd-csv.h"
#include "model/fd-function-traits.h"
#include "model/fd-short-name.h"
#include "ui/fd-widgets.h"
#include "ui/tables/fd-row-count.h"

#include <glib/gi18n.h>

#define LONGEST_NAME 80
#define LONGEST_TOOLTIP 2000
#define NAME_CHARACTERS 14
#define PLACE_CHARACTERS 18
#define VALUE_CHARACTERS 9
#define RATIO_CHARACTERS 7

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

typedef struct {
  FdAnalysis *analysis;
  FdFunctionList *previous;
  char *filter;
  FdFunctionSorting sorting;
} Request;

G_DEFINE_FINAL_TYPE (FdFunctionsPage, fd_functions_page, FD_TYPE_TABLE_PAGE)

/* Asks for the rows in the order and with the filter that are now chosen. */
static void
reorder (FdFunctionsPage *self)
{
  self->keeps_to_top = gtk_widget_get_mapped (GTK_WIDGET (self));
  fd_table_page_refresh (self);
}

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

static gboolean
has_places (const FdAnalysis *analysis)
{
  const FdFunctionIndex *index = analysis->tree->shape->index;

  for (FdId id = 0; id < fd_function_index_size (index); id++)
    if (*fd_function_get_owner (fd_function_index_get (index, id)))
      return TRUE;
  return FALSE;
}

static void
show_columns (FdFunctionsPage *self)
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

static void
sort_by_default (FdFunctionsPage *self)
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
    reorder (self);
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

static GtkWidget *
cell_new (FdSortKey key)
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

static void
cell_fill (GtkWidget *cell, FdFunctionSorting column, const FdFunctionList *list, guint position)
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

static char *
cell_dup_tooltip (FdSortKey key, const FdFunction *function)
{
  return fd_text_abridge (key == FD_SORT_BY_NAME ? function->name : fd_function_get_owner (function),
                          LONGEST_TOOLTIP);
}

static void
fill_cell_cb (GtkListItem *item)
{
  const Column *column = g_object_get_data (G_OBJECT (item), "fd-column");
  const FdFunctionList *list = fd_table_page_get_content (column->page);
  guint position = gtk_list_item_get_position (item);

  if (list && position < list->order->len)
    cell_fill (gtk_list_item_get_child (item), sorting_of (column->page, column->index, list->analysis), list,
               position);
}

static gboolean
query_tooltip_cb (GtkListItem *item, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  const Column *column = g_object_get_data (G_OBJECT (item), "fd-column");
  const FdFunctionList *list = fd_table_page_get_content (column->page);

  if (list == NULL || gtk_list_item_get_position (item) >= list->order->len)
    return FALSE;

  g_autofree char *text =
      cell_dup_tooltip (sorting_of (column->page, column->index, list->analysis).key,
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
  GtkWidget *cell = cell_new (keys[column->index]);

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

static void
add_columns (FdFunctionsPage *self)
{
  for (guint i = 0; i < N_COLUMNS; i++)
    add_column (self, i);
  align_titles_of_values (self);
  sort_by_default (self);
  g_signal_connect_swapped (gtk_column_view_get_sorter (self->table), "changed",
                            G_CALLBACK (sorter_changed_cb), self);
}

static gpointer
new_request (FdTablePage *page)
{
  FdFunctionsPage *self = FD_FUNCTIONS_PAGE (page);
  FdAnalysis *analysis = fd_panel_get_graph (self)->analysis;
  FdFunctionList *list = fd_table_page_get_content (self);
  Request request = { fd_analysis_ref (analysis), list ? fd_function_list_ref (list) : NULL,
                      g_strdup (self->filter), sorting_of (self, self->sorted_column, analysis) };

  return g_memdup2 (&request, sizeof request);
}

static void
free_request (gpointer data)
{
  Request *request = data;

  fd_analysis_unref (request->analysis);
  g_clear_pointer (&request->previous, fd_function_list_unref);
  g_free (request->filter);
  g_free (request);
}

static void
list_functions (FdJob *job)
{
  const Request *request = job->data;

  job->result = fd_function_list_new (request->analysis, request->filter, request->sorting, request->previous,
                                      &job->error);
}

static char *
to_csv (gconstpointer list, FdRedactor *redactor)
{
  return fd_function_list_to_csv (list, G_MAXUINT, redactor);
}

/* The list, if its ids are those of the graph. */
static const FdFunctionList *
current_list (FdFunctionsPage *self)
{
  const FdFunctionList *list = fd_table_page_get_content (self);
  const FdGraph *graph = fd_panel_get_graph (self);

  return list && graph && list->analysis->tree->shape == graph->analysis->tree->shape ? list : NULL;
}

/* GtkColumnView has no call for this before GTK 4.12, but the list within it has an action. */
static void
scroll_to (FdFunctionsPage *self, guint position)
{
  if (position < g_list_model_get_n_items (G_LIST_MODEL (self->rows)))
    gtk_widget_activate_action (gtk_widget_get_last_child (GTK_WIDGET (self->table)), "list.scroll-to-item",
                                "u", position);
}

static void
fd_functions_page_selection_changed (FdPanel *panel)
{
  FdFunctionsPage *self = FD_FUNCTIONS_PAGE (panel);
  const FdFunctionList *list = current_list (self);

  if (self->is_in_step || list == NULL)
    return;

  guint position = fd_function_list_find (list, fd_panel_get_selected_function (self));
  self->is_in_step = TRUE;
  gtk_single_selection_set_selected (self->selection, position);
  self->is_in_step = FALSE;
  scroll_to (self, self->keeps_to_top ? 0 : position);
}

static void
filled_cb (FdFunctionsPage *self)
{
  fd_functions_page_selection_changed (FD_PANEL (self));
  self->keeps_to_top = FALSE;
}

static void
row_selected_cb (FdFunctionsPage *self)
{
  const FdFunctionList *list = current_list (self);
  guint position = gtk_single_selection_get_selected (self->selection);

  if (self->is_in_step || list == NULL || position >= list->order->len)
    return;

  self->is_in_step = TRUE;
  fd_session_reveal_function (fd_panel_get_session (self),
                              fd_function_list_get_row (list, position)->function);
  self->is_in_step = FALSE;
}

static void
row_activated_cb (GtkWidget *self)
{
  gtk_widget_activate_action (self, "session.zoom-to-selection", NULL);
}

/* A call graph counts the calls of the whole run, and cannot say on which stacks they were made. */
static gboolean
do_calls_ignore_transforms (const FdAnalysis *analysis)
{
  for (FdSide side = 0; side < analysis->tree->n_sides; side++)
    if (fd_trace_get_run (analysis->traces[side], 0)->n_costs > 0)
      return analysis->query->transforms->len > 0;
  return FALSE;
}

static char *
summarize (const FdFunctionList *list)
{
  guint n_all = list->table->rows->len;
  GString *text = g_string_new (NULL);

  if (list->order->len == n_all)
    g_string_printf (text, ngettext ("%'u function", "%'u functions", n_all), n_all);
  else
    g_string_printf (text, ngettext ("%'u of %'u function", "%'u of %'u functions", n_all), list->order->len,
                     n_all);
  if (do_calls_ignore_transforms (list->analysis))
    g_string_append_printf (text, " · %s", _ ("Call counts ignore transforms"));
  if (list->analysis->scale != 1)
    g_string_append_printf (g_string_append (text, " · "), _ ("Change is After ÷ %.3f, less Before"),
                            list->analysis->scale);
  return g_string_free (text, FALSE);
}

/* What was chosen for earlier traces may not be there for these. */
static void
leave_absent_calls (FdFunctionsPage *self)
{
  if (self->quantity == FD_QUANTITY_CALLS)
    gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (gtk_widget_get_first_child (self->quantities)), TRUE);
  if (!gtk_column_view_column_get_visible (self->columns[self->sorted_column].widget))
    sort_by_default (self);
}

static void
content_changed (FdTablePage *page)
{
  FdFunctionsPage *self = FD_FUNCTIONS_PAGE (page);
  const FdFunctionList *list = fd_table_page_get_content (self);
  const GError *error = fd_table_page_get_error (self);
  g_autofree char *summary = list ? summarize (list) : fd_message_capitalize (error ? error->message : "");

  gtk_single_selection_set_selected (self->selection, GTK_INVALID_LIST_POSITION);
  /* Destroying the rows would take many frames' time, so they wait unseen for the next content. */
  gtk_widget_set_opacity (GTK_WIDGET (self->table), list != NULL);
  if (list)
    fd_row_count_refill (self->rows, list->order->len);
  show_columns (self);
  if (!gtk_widget_has_css_class (GTK_WIDGET (self->entry), "error"))
    gtk_label_set_text (self->summary, summary);

  if (list && !list->table->has_calls)
    leave_absent_calls (self);
}

static void
fd_functions_page_analysis_changed (FdPanel *panel)
{
  FdFunctionsPage *self = FD_FUNCTIONS_PAGE (panel);
  const FdGraph *graph = fd_panel_get_graph (self);

  if (graph && fd_analysis_is_comparison (graph->analysis) != self->is_comparison) {
    self->is_comparison = !self->is_comparison;
    sort_by_default (self);
  } else {
    fd_table_page_refresh (self);
  }
}

static void
filter_changed_cb (FdFunctionsPage *self)
{
  const char *pattern = gtk_editable_get_text (self->entry);
  g_autoptr (GError) error = NULL;

  if (!fd_search_check (fd_session_get_analysis (fd_panel_get_session (self)), pattern, &error)) {
    gtk_widget_add_css_class (GTK_WIDGET (self->entry), "error");
    fd_label_show_message (self->summary, fd_pattern_error_get_cause (error));
    return;
  }
  gtk_widget_remove_css_class (GTK_WIDGET (self->entry), "error");
  g_free (self->filter);
  self->filter = *pattern ? g_strdup (pattern) : NULL;
  reorder (self);
}

static void
stop_filter_cb (FdFunctionsPage *self)
{
  if (*gtk_editable_get_text (self->entry))
    gtk_editable_set_text (self->entry, "");
  else
    gtk_widget_activate_action (GTK_WIDGET (self), "win.focus-graph", NULL);
}

static void
quantity_toggled_cb (FdFunctionsPage *self, GtkWidget *button)
{
  if (!gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (button)))
    return;

  for (self->quantity = 0; (button = gtk_widget_get_prev_sibling (button));)
    self->quantity++;
  reorder (self);
}

static void
fd_functions_page_dispose (GObject *object)
{
  FdFunctionsPage *self = FD_FUNCTIONS_PAGE (object);

  /* The table sorts and selects anew as it loses its columns. */
  if (self->table)
    g_signal_handlers_disconnect_by_data (gtk_column_view_get_sorter (self->table), self);
  self->is_in_step = TRUE;
  self->table = NULL;
  g_clear_pointer (&self->filter, g_free);

  G_OBJECT_CLASS (fd_functions_page_parent_class)->dispose (object);
}

static void
fd_functions_page_class_init (FdFunctionsPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  FdTablePageClass *page_class = FD_TABLE_PAGE_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fd_functions_page_dispose;
  FD_PANEL_CLASS (klass)->analysis_changed = fd_functions_page_analysis_changed;
  FD_PANEL_CLASS (klass)->selection_changed = fd_functions_page_selection_changed;
  page_class->new_request = new_request;
  page_class->free_request = free_request;
  page_class->work = list_functions;
  page_class->to_csv = to_csv;
  page_class->unref_content = (GDestroyNotify) fd_function_list_unref;
  page_class->content_changed = content_changed;
  page_class->file_name = "functions.csv";

  g_type_ensure (FD_TYPE_ROW_COUNT);
  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("tables/fd-functions-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdFunctionsPage, entry);
  gtk_widget_class_bind_template_child (widget_class, FdFunctionsPage, summary);
  gtk_widget_class_bind_template_child (widget_class, FdFunctionsPage, quantities);
  gtk_widget_class_bind_template_child (widget_class, FdFunctionsPage, table);
  gtk_widget_class_bind_template_child (widget_class, FdFunctionsPage, selection);
  gtk_widget_class_bind_template_child (widget_class, FdFunctionsPage, rows);
  gtk_widget_class_bind_template_callback (widget_class, filter_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, stop_filter_cb);
  gtk_widget_class_bind_template_callback (widget_class, quantity_toggled_cb);
  gtk_widget_class_bind_template_callback (widget_class, filled_cb);
  gtk_widget_class_bind_template_callback (widget_class, row_selected_cb);
  gtk_widget_class_bind_template_callback (widget_class, row_activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, show_columns);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "table.copy", NULL);
}

static void
fd_functions_page_init (FdFunctionsPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  add_columns (self);
}
