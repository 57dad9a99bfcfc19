/* The lower pane's table of functions. */

#include "ui/tables/fd-functions-page.h"

#include "analysis/fd-search.h"
#include "export/fd-csv.h"
#include "model/fd-function-traits.h"
#include "ui/fd-widgets.h"
#include "ui/tables/fd-table.h"

#include <glib/gi18n.h>

struct _FdFunctionsPage {
  FdTablePage parent_instance;

  GtkEditable *entry;
  GtkLabel *summary;
  GtkWidget *quantities;
  FdTable *table;

  FdQuantity quantity;   /* The one that is compared. */
  char *filter;          /* The last valid one, or NULL. */
  gboolean is_in_step;   /* Set while the graph is made to follow the table. */
  gboolean keeps_to_top; /* The next content is in a new order, so its start is shown. */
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

  fd_table_show_columns (self->table, !fd_panel_is_narrow (self) && has_places (list->analysis),
                         list->table->has_calls);
  gtk_widget_set_visible (self->quantities, fd_analysis_is_comparison (list->analysis));
  gtk_widget_set_visible (gtk_widget_get_last_child (self->quantities), list->table->has_calls);
}

static gboolean
get_row (gpointer self, guint position, FdTableRow *row)
{
  const FdFunctionList *list = fd_table_page_get_content (self);

  if (list == NULL || position >= list->order->len)
    return FALSE;
  *row = (FdTableRow){ .analysis = list->analysis, *fd_function_list_get_row (list, position) };
  row->is_noise = fd_function_list_is_noise (list, position, FD_FUNCTIONS_PAGE (self)->quantity);
  return TRUE;
}

static gpointer
new_request (FdTablePage *page)
{
  FdFunctionsPage *self = FD_FUNCTIONS_PAGE (page);
  FdAnalysis *analysis = fd_panel_get_graph (self)->analysis;
  FdFunctionList *list = fd_table_page_get_content (self);
  Request request = { fd_analysis_ref (analysis), list ? fd_function_list_ref (list) : NULL,
                      g_strdup (self->filter), fd_table_get_sorting (self->table) };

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

static void
fd_functions_page_selection_changed (FdPanel *panel)
{
  FdFunctionsPage *self = FD_FUNCTIONS_PAGE (panel);
  const FdFunctionList *list = current_list (self);

  /* What is selected before the rows are there is what they open at. */
  if (list == NULL && fd_panel_get_selected_function (self) != FD_NONE)
    self->keeps_to_top = FALSE;
  if (self->is_in_step || list == NULL)
    return;

  guint position = fd_function_list_find (list, fd_panel_get_selected_function (self));
  fd_table_select (self->table, position, self->keeps_to_top ? 0 : position);
}

static void
filled_cb (FdFunctionsPage *self)
{
  fd_functions_page_selection_changed (FD_PANEL (self));
  self->keeps_to_top = FALSE;
}

static void
chosen_cb (FdFunctionsPage *self, guint position)
{
  const FdFunctionList *list = current_list (self);

  if (list == NULL || position >= list->order->len)
    return;

  self->is_in_step = TRUE;
  fd_session_reveal_function (fd_panel_get_session (self),
                              fd_function_list_get_row (list, position)->function);
  self->is_in_step = FALSE;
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
    g_string_append_printf (g_string_append (text, " · "), _ ("Change is After ÷ %.4g, less Before"),
                            list->analysis->scale);
  return g_string_free (text, FALSE);
}

static void
content_changed (FdTablePage *page)
{
  FdFunctionsPage *self = FD_FUNCTIONS_PAGE (page);
  const FdFunctionList *list = fd_table_page_get_content (self);
  const GError *error = fd_table_page_get_error (self);
  g_autofree char *summary = list ? summarize (list) : fd_message_capitalize (error ? error->message : "");

  /* Destroying the rows would take many frames' time, so they wait unseen for the next content. */
  gtk_widget_set_opacity (GTK_WIDGET (self->table), list != NULL);
  if (list)
    fd_table_refill (self->table, list->order->len);
  show_columns (self);
  if (!gtk_widget_has_css_class (GTK_WIDGET (self->entry), "error"))
    gtk_label_set_text (self->summary, summary);

  /* What was chosen for earlier traces may not be there for these. */
  if (list && !list->table->has_calls && self->quantity == FD_QUANTITY_CALLS)
    gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (gtk_widget_get_first_child (self->quantities)), TRUE);
}

static void
fd_functions_page_analysis_changed (FdPanel *panel)
{
  FdFunctionsPage *self = FD_FUNCTIONS_PAGE (panel);
  const FdGraph *graph = fd_panel_get_graph (self);
  const FdFunctionList *list = fd_table_page_get_content (self);

  if (graph) {
    fd_table_set_columns (self->table, fd_analysis_is_comparison (graph->analysis), self->quantity);
    self->keeps_to_top |=
        graph->selection == FD_NONE &&
        (list == NULL || !fd_sides_have_same_runs (list->analysis->traces, graph->analysis->traces));
  }
  fd_table_page_refresh (self);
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
  if (fd_panel_get_graph (self))
    fd_table_set_columns (self->table, fd_analysis_is_comparison (fd_panel_get_graph (self)->analysis),
                          self->quantity);
  reorder (self);
}

static void
fd_functions_page_finalize (GObject *object)
{
  g_free (FD_FUNCTIONS_PAGE (object)->filter);

  G_OBJECT_CLASS (fd_functions_page_parent_class)->finalize (object);
}

static void
fd_functions_page_class_init (FdFunctionsPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  FdTablePageClass *page_class = FD_TABLE_PAGE_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = fd_functions_page_finalize;
  FD_PANEL_CLASS (klass)->analysis_changed = fd_functions_page_analysis_changed;
  FD_PANEL_CLASS (klass)->selection_changed = fd_functions_page_selection_changed;
  page_class->new_request = new_request;
  page_class->free_request = free_request;
  page_class->work = list_functions;
  page_class->to_csv = to_csv;
  page_class->unref_content = (GDestroyNotify) fd_function_list_unref;
  page_class->content_changed = content_changed;
  page_class->file_name = "functions.csv";

  g_type_ensure (FD_TYPE_TABLE);
  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("tables/fd-functions-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdFunctionsPage, entry);
  gtk_widget_class_bind_template_child (widget_class, FdFunctionsPage, summary);
  gtk_widget_class_bind_template_child (widget_class, FdFunctionsPage, quantities);
  gtk_widget_class_bind_template_child (widget_class, FdFunctionsPage, table);
  gtk_widget_class_bind_template_callback (widget_class, filter_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, stop_filter_cb);
  gtk_widget_class_bind_template_callback (widget_class, filled_cb);
  gtk_widget_class_bind_template_callback (widget_class, chosen_cb);
  gtk_widget_class_bind_template_callback (widget_class, reorder);
  gtk_widget_class_bind_template_callback (widget_class, show_columns);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "table.copy", NULL);
}

static void
fd_functions_page_init (FdFunctionsPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  fd_table_set_source (self->table, _ ("Function"), self, get_row);
  for (FdQuantity quantity = 0; quantity < FD_N_QUANTITIES; quantity++) {
    GtkWidget *button =
        g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", fd_quantity_title (quantity), "active", quantity == 0,
                      "group", gtk_widget_get_first_child (self->quantities), NULL);

    g_signal_connect_swapped (button, "toggled", G_CALLBACK (quantity_toggled_cb), self);
    gtk_box_append (GTK_BOX (self->quantities), button);
  }
}
