#include "ui/tables/fd-functions-page-private.h"

#include "analysis/fd-search.h"
#include "export/fd-csv.h"
#include "ui/fd-widgets.h"

#include <glib/gi18n.h>

typedef struct {
  FdAnalysis *analysis;
  FdFunctionList *previous;
  char *filter;
  FdFunctionSorting sorting;
} Request;

G_DEFINE_FINAL_TYPE (FdFunctionsPage, fd_functions_page, FD_TYPE_TABLE_PAGE)

static gpointer
new_request (FdTablePage *page)
{
  FdFunctionsPage *self = FD_FUNCTIONS_PAGE (page);
  FdAnalysis *analysis = fd_panel_get_graph (self)->analysis;
  FdFunctionList *list = fd_table_page_get_content (self);
  Request request = { fd_analysis_ref (analysis), list ? fd_function_list_ref (list) : NULL,
                      g_strdup (self->filter), fd_functions_page_get_sorting (self, analysis) };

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
    fd_functions_page_sort_by_default (self);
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
  fd_functions_page_show_columns (self);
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
    fd_functions_page_sort_by_default (self);
  } else {
    fd_table_page_refresh (self);
  }
}

void
fd_functions_page_reorder (FdFunctionsPage *self)
{
  self->keeps_to_top = gtk_widget_get_mapped (GTK_WIDGET (self));
  fd_table_page_refresh (self);
}

static void
filter_changed_cb (FdFunctionsPage *self)
{
  const char *pattern = gtk_editable_get_text (self->entry);
  g_autoptr (GError) error = NULL;
  g_autoptr (FdPattern) regex = fd_search_compile (pattern, &error);

  if (regex == NULL) {
    gtk_widget_add_css_class (GTK_WIDGET (self->entry), "error");
    fd_label_show_message (self->summary, fd_pattern_error_get_cause (error));
    return;
  }
  gtk_widget_remove_css_class (GTK_WIDGET (self->entry), "error");
  g_free (self->filter);
  self->filter = *pattern ? g_strdup (pattern) : NULL;
  fd_functions_page_reorder (self);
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
  fd_functions_page_reorder (self);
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
  gtk_widget_class_bind_template_callback (widget_class, fd_functions_page_show_columns);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "table.copy", NULL);
}

static void
fd_functions_page_init (FdFunctionsPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  fd_functions_page_add_columns (self);
}
