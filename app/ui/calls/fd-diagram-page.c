/* What the Callers page and the Call Graph page have in common. */

#include "ui/calls/fd-diagram-page.h"

#include "ui/export/fd-exporting.h"
#include "ui/fd-job.h"
#include "ui/fd-theme.h"
#include "ui/fd-widgets.h"

#include <glib/gi18n.h>

/* All that decides a diagram. */
typedef struct {
  FdGraph *graph;
  FdSubject subject;
  char *font_family;
  double font_size;
} Request;

typedef struct {
  GtkLabel *caption;
  AdwBin *controls;
  GtkWidget *export_button;
  GMenu *export_kinds;
  GtkStack *stack;
  FdDiagramView *view;
  GtkLabel *message;

  FdId selected;
  Request *request; /* The latest. It stays as it is while a thread works on it. */
  FdJob *job;
} FdDiagramPagePrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (FdDiagramPage, fd_diagram_page, FD_TYPE_PANEL)

static FdDiagramPagePrivate *
private_of (gpointer self)
{
  return fd_diagram_page_get_instance_private (FD_DIAGRAM_PAGE (self));
}

static void
request_free (Request *request)
{
  fd_graph_free (request->graph);
  g_free (request->font_family);
  g_free (request);
}

static FdSubject
subject_of (gpointer self)
{
  FdDiagramPageClass *klass = FD_DIAGRAM_PAGE_GET_CLASS (self);
  FdId selected = private_of (self)->selected;

  return (FdSubject){ klass->kind, klass->find_center ? klass->find_center (self, selected) : selected };
}

static Request *
request_new (FdDiagramPage *self)
{
  PangoContext *context = gtk_widget_get_pango_context (GTK_WIDGET (self));
  Request *request = g_new0 (Request, 1);

  request->graph = fd_graph_copy (fd_panel_get_graph (self));
  request->subject = subject_of (self);
  request->font_family =
      g_strdup (pango_font_description_get_family (pango_context_get_font_description (context)));
  request->font_size = fd_theme_get_style (self)->font_size;
  return request;
}

static gboolean
is_current (const Request *request, const FdGraph *graph, FdSubject subject)
{
  return request && request->graph->analysis == graph->analysis && request->graph->search == graph->search &&
         request->graph->view == graph->view && request->graph->color_by == graph->color_by &&
         request->subject.function == subject.function;
}

/* Takes the diagram. */
static void
show (FdDiagramPage *self, FdDiagram *diagram, const char *message)
{
  FdDiagramPagePrivate *priv = private_of (self);

  gtk_label_set_text (priv->caption, diagram ? diagram->caption : "");
  fd_label_show_message (priv->message, message);
  gtk_widget_set_visible (GTK_WIDGET (priv->message), TRUE);
  gtk_stack_set_visible_child (priv->stack, diagram ? GTK_WIDGET (priv->view) : GTK_WIDGET (priv->message));
  fd_diagram_view_show (priv->view, diagram);
}

static void
make_detail (FdJob *job)
{
  const Request *request = job->data;
  g_autoptr (FdFrameStyle) style =
      fd_frame_style_new (fd_palette_get (FALSE, FALSE), request->font_family, request->font_size);
  g_autoptr (FdDiagram) diagram = fd_diagram_new (request->graph, request->subject, &job->error);

  if (diagram && fd_diagram_lay_out (diagram, style, &job->error))
    job->result = g_steal_pointer (&diagram);
}

/* A result that is behind is shown too, so that the page moves along with a drag. */
static void
worked_cb (gpointer self, FdJob *job)
{
  show (self, g_steal_pointer (&job->result), job->error ? job->error->message : "");
  fd_diagram_page_update (self);
}

static const FdJobKind detailing = { .work = make_detail,
                                     .done = worked_cb,
                                     .free_result = (GDestroyNotify) fd_diagram_free };

void
fd_diagram_page_update (gpointer self)
{
  FdDiagramPagePrivate *priv = private_of (self);
  const FdGraph *graph = fd_panel_get_graph (self);
  FdSubject subject = subject_of (self);
  gboolean has_subject = graph && (subject.function != FD_NONE || subject.kind == FD_SUBJECT_CALL_GRAPH);

  gtk_widget_set_sensitive (priv->export_button, has_subject);
  if (priv->job || (has_subject && is_current (priv->request, graph, subject)))
    return;

  g_clear_pointer (&priv->request, request_free);
  if (!has_subject || !gtk_widget_get_mapped (self)) {
    show (self, NULL,
          has_subject ? "" : _ ("Select a frame to see what calls its function, and what that calls"));
    return;
  }

  priv->request = request_new (self);
  fd_job_start (&priv->job, self, &detailing, priv->request);
}

FdDiagramView *
fd_diagram_page_get_view (gpointer self)
{
  return private_of (self)->view;
}

void
fd_diagram_page_set_controls (gpointer self, GtkWidget *controls)
{
  adw_bin_set_child (private_of (self)->controls, controls);
}

static void
select_function (gpointer self, FdId function)
{
  private_of (self)->selected = function;
  fd_diagram_view_mark (private_of (self)->view, function);
  fd_diagram_page_update (self);
}

/* A file with exact costs can have functions that are too small for its estimated tree. */
static void
chosen_cb (FdDiagramPage *self, guint function, gboolean insists)
{
  FdDiagramPageClass *klass = FD_DIAGRAM_PAGE_GET_CLASS (self);
  const FdGraph *graph = fd_panel_get_graph (self);

  /* What is on screen may be of the traces before. */
  if (graph == NULL || function >= fd_function_index_size (graph->analysis->tree->shape->index))
    return;

  if (klass->chosen)
    klass->chosen (self, insists);
  fd_session_reveal_function (fd_panel_get_session (self), function);
  select_function (self, function);
}

static void
export_cb (GtkWidget *self, const char *action, GVariant *extension)
{
  FdExportOptions options = fd_export_options_from_settings ();

  options.subject = subject_of (self);
  if (extension)
    fd_export_to_file (self, options, g_variant_get_string (extension, NULL));
  else
    fd_export_to_clipboard (self, options);
}

static void
fd_diagram_page_analysis_changed (FdPanel *panel)
{
  const FdGraph *graph = fd_panel_get_graph (panel);

  gtk_widget_set_visible (GTK_WIDGET (panel), graph != NULL);
  fd_list_export_kinds (private_of (panel)->export_kinds, "diagram.export", graph, subject_of (panel).kind);
}

static void
fd_diagram_page_selection_changed (FdPanel *panel)
{
  select_function (panel, fd_panel_get_selected_function (panel));
}

/* After a new analysis the selected function's id is stale, until the selection's own signal. */
static void
fd_diagram_page_view_changed (FdPanel *panel)
{
  const Request *request = private_of (panel)->request;

  if (request && request->graph->analysis == fd_session_get_analysis (fd_panel_get_session (panel)))
    fd_diagram_page_update (panel);
}

static void
fd_diagram_page_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (fd_diagram_page_parent_class)->map (widget);

  fd_diagram_page_selection_changed (FD_PANEL (widget));
}

static void
fd_diagram_page_finalize (GObject *object)
{
  g_clear_pointer (&private_of (object)->request, request_free);

  G_OBJECT_CLASS (fd_diagram_page_parent_class)->finalize (object);
}

static void
fd_diagram_page_class_init (FdDiagramPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  FdPanelClass *panel_class = FD_PANEL_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = fd_diagram_page_finalize;
  widget_class->map = fd_diagram_page_map;
  panel_class->analysis_changed = fd_diagram_page_analysis_changed;
  panel_class->view_changed = fd_diagram_page_view_changed;
  panel_class->selection_changed = fd_diagram_page_selection_changed;

  g_type_ensure (FD_TYPE_DIAGRAM_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("calls/fd-diagram-page.ui"));
  gtk_widget_class_bind_template_child_private (widget_class, FdDiagramPage, caption);
  gtk_widget_class_bind_template_child_private (widget_class, FdDiagramPage, controls);
  gtk_widget_class_bind_template_child_private (widget_class, FdDiagramPage, export_button);
  gtk_widget_class_bind_template_child_private (widget_class, FdDiagramPage, export_kinds);
  gtk_widget_class_bind_template_child_private (widget_class, FdDiagramPage, stack);
  gtk_widget_class_bind_template_child_private (widget_class, FdDiagramPage, view);
  gtk_widget_class_bind_template_child_private (widget_class, FdDiagramPage, message);
  gtk_widget_class_bind_template_callback (widget_class, chosen_cb);
  gtk_widget_class_install_action (widget_class, "diagram.export", "s", export_cb);
  gtk_widget_class_install_action (widget_class, "diagram.copy-image", NULL, export_cb);
}

static void
fd_diagram_page_init (FdDiagramPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  private_of (self)->selected = FD_NONE;
}
