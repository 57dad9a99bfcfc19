#include "ui/calls/fd-detail-page.h"

#include "ui/export/fd-exporting.h"
#include "ui/fd-job.h"
#include "ui/fd-theme.h"
#include "ui/fd-widgets.h"

#include <glib/gi18n.h>

/* All that decides a detail. */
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
  FdDetailView *view;
  GtkLabel *message;

  FdId selected;
  Request *request; /* The latest. It stays as it is while a thread works on it. */
  FdJob *job;
} FdDetailPagePrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (FdDetailPage, fd_detail_page, FD_TYPE_PANEL)

static FdDetailPagePrivate *
private_of (gpointer self)
{
  return fd_detail_page_get_instance_private (FD_DETAIL_PAGE (self));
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
  FdDetailPageClass *klass = FD_DETAIL_PAGE_GET_CLASS (self);
  FdId selected = private_of (self)->selected;

  return (FdSubject){ klass->kind, klass->find_center ? klass->find_center (self, selected) : selected };
}

static Request *
request_new (FdDetailPage *self)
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

/* Takes the detail. */
static void
show (FdDetailPage *self, FdDetail *detail, const char *message)
{
  FdDetailPagePrivate *priv = private_of (self);

  gtk_label_set_text (priv->caption, detail ? detail->caption : "");
  fd_label_show_message (priv->message, message);
  gtk_widget_set_visible (GTK_WIDGET (priv->message), TRUE);
  gtk_stack_set_visible_child (priv->stack, detail ? GTK_WIDGET (priv->view) : GTK_WIDGET (priv->message));
  fd_detail_view_show (priv->view, detail);
}

static void
make_detail (FdJob *job)
{
  const Request *request = job->data;
  g_autoptr (FdFrameStyle) style =
      fd_frame_style_new (fd_palette_get (FALSE, FALSE), request->font_family, request->font_size);
  g_autoptr (FdDetail) detail = fd_detail_new (request->graph, request->subject, &job->error);

  if (detail && fd_detail_lay_out (detail, style, &job->error))
    job->result = g_steal_pointer (&detail);
}

/* A result that is behind is shown too, so that the page moves along with a drag. */
static void
worked_cb (gpointer self, FdJob *job)
{
  show (self, g_steal_pointer (&job->result), job->error ? job->error->message : "");
  fd_detail_page_update (self);
}

static const FdJobKind detailing = { .work = make_detail,
                                     .done = worked_cb,
                                     .free_result = (GDestroyNotify) fd_detail_free };

void
fd_detail_page_update (gpointer self)
{
  FdDetailPagePrivate *priv = private_of (self);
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

FdDetailView *
fd_detail_page_get_view (gpointer self)
{
  return private_of (self)->view;
}

void
fd_detail_page_set_controls (gpointer self, GtkWidget *controls)
{
  adw_bin_set_child (private_of (self)->controls, controls);
}

static void
select_function (gpointer self, FdId function)
{
  private_of (self)->selected = function;
  fd_detail_view_mark (private_of (self)->view, function);
  fd_detail_page_update (self);
}

/* A file with exact costs can have functions that are too small for its estimated tree. */
static void
chosen_cb (FdDetailPage *self, guint function, gboolean insists)
{
  FdDetailPageClass *klass = FD_DETAIL_PAGE_GET_CLASS (self);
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
fd_detail_page_analysis_changed (FdPanel *panel)
{
  const FdGraph *graph = fd_panel_get_graph (panel);

  gtk_widget_set_visible (GTK_WIDGET (panel), graph != NULL);
  fd_list_export_kinds (private_of (panel)->export_kinds, "detail.export", graph, subject_of (panel).kind);
}

static void
fd_detail_page_selection_changed (FdPanel *panel)
{
  select_function (panel, fd_panel_get_selected_function (panel));
}

/* After a new analysis the selected function's id is stale, until the selection's own signal. */
static void
fd_detail_page_view_changed (FdPanel *panel)
{
  const Request *request = private_of (panel)->request;

  if (request && request->graph->analysis == fd_session_get_analysis (fd_panel_get_session (panel)))
    fd_detail_page_update (panel);
}

static void
fd_detail_page_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (fd_detail_page_parent_class)->map (widget);

  fd_detail_page_selection_changed (FD_PANEL (widget));
}

static void
fd_detail_page_finalize (GObject *object)
{
  g_clear_pointer (&private_of (object)->request, request_free);

  G_OBJECT_CLASS (fd_detail_page_parent_class)->finalize (object);
}

static void
fd_detail_page_class_init (FdDetailPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  FdPanelClass *panel_class = FD_PANEL_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = fd_detail_page_finalize;
  widget_class->map = fd_detail_page_map;
  panel_class->analysis_changed = fd_detail_page_analysis_changed;
  panel_class->view_changed = fd_detail_page_view_changed;
  panel_class->selection_changed = fd_detail_page_selection_changed;

  g_type_ensure (FD_TYPE_DETAIL_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("calls/fd-detail-page.ui"));
  gtk_widget_class_bind_template_child_private (widget_class, FdDetailPage, caption);
  gtk_widget_class_bind_template_child_private (widget_class, FdDetailPage, controls);
  gtk_widget_class_bind_template_child_private (widget_class, FdDetailPage, export_button);
  gtk_widget_class_bind_template_child_private (widget_class, FdDetailPage, export_kinds);
  gtk_widget_class_bind_template_child_private (widget_class, FdDetailPage, stack);
  gtk_widget_class_bind_template_child_private (widget_class, FdDetailPage, view);
  gtk_widget_class_bind_template_child_private (widget_class, FdDetailPage, message);
  gtk_widget_class_bind_template_callback (widget_class, chosen_cb);
  gtk_widget_class_install_action (widget_class, "detail.export", "s", export_cb);
  gtk_widget_class_install_action (widget_class, "detail.copy-image", NULL, export_cb);
}

static void
fd_detail_page_init (FdDetailPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  private_of (self)->selected = FD_NONE;
}
