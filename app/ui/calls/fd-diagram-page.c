/* The Callers page and the Call Graph page. They work only while on screen, and then on another thread. */

#include "ui/calls/fd-diagram-page.h"

#include "ui/calls/fd-diagram-view.h"
#include "ui/export/fd-exporting.h"
#include "ui/fd-job.h"
#include "ui/fd-theme.h"
#include "ui/fd-widgets.h"

#include <glib/gi18n.h>

#define ZOOM_STEP 1.4

/* All that decides a diagram. */
typedef struct {
  FdGraph *graph;
  FdSubject subject;
  char *font_family;
  double font_size;
} Request;

G_DECLARE_FINAL_TYPE (FdDiagramPage, fd_diagram_page, FD, DIAGRAM_PAGE, FdPanel)

struct _FdDiagramPage {
  FdPanel parent_instance;

  GtkLabel *caption;
  GtkWidget *switches;
  GtkToggleButton *around;
  GtkToggleButton *hottest;
  GtkWidget *export_button;
  GMenu *export_kinds;
  GtkStack *stack;
  FdDiagramView *view;
  GtkLabel *message;

  FdSubjectKind kind;
  FdId selected;
  gboolean wants_hottest; /* Even while a function is selected. */
  Request *request;       /* The latest. It stays as it is while a thread works on it. */
  FdJob *job;
};

G_DEFINE_ABSTRACT_TYPE (FdDiagramPage, fd_diagram_page, FD_TYPE_PANEL)

static void
request_free (Request *request)
{
  fd_graph_free (request->graph);
  g_free (request->font_family);
  g_free (request);
}

static FdSubject
subject_of (FdDiagramPage *self)
{
  return (FdSubject){ self->kind, self->wants_hottest ? FD_NONE : self->selected };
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
  return request && fd_graph_looks_same (request->graph, graph) &&
         request->subject.function == subject.function;
}

/* Takes the diagram. */
static void
show (FdDiagramPage *self, FdDiagram *diagram, const char *message)
{
  gtk_label_set_text (self->caption, diagram ? diagram->caption : "");
  fd_label_show_message (self->message, message);
  gtk_widget_set_visible (GTK_WIDGET (self->message), TRUE);
  gtk_stack_set_visible_child (self->stack, diagram ? GTK_WIDGET (self->view) : GTK_WIDGET (self->message));
  fd_diagram_view_show (self->view, diagram);
}

static void
make_diagram (FdJob *job)
{
  const Request *request = job->data;
  g_autoptr (FdFrameStyle) style =
      fd_frame_style_new (fd_palette_get (FALSE, FALSE), request->font_family, request->font_size);
  g_autoptr (FdDiagram) diagram = fd_diagram_new (request->graph, request->subject, &job->error);

  if (diagram && fd_diagram_lay_out (diagram, style, &job->error))
    job->result = g_steal_pointer (&diagram);
}

static void update (FdDiagramPage *self);

/* A result that is behind is shown too, so that the page moves along with a drag. */
static void
worked_cb (gpointer self, FdJob *job)
{
  show (self, g_steal_pointer (&job->result), job->error ? job->error->message : "");
  update (self);
}

static const FdJobKind drawing = { .work = make_diagram,
                                   .done = worked_cb,
                                   .free_result = (GDestroyNotify) fd_diagram_free };

static void
update (FdDiagramPage *self)
{
  const FdGraph *graph = fd_panel_get_graph (self);
  FdSubject subject = subject_of (self);
  gboolean has_subject = graph && (subject.function != FD_NONE || subject.kind == FD_SUBJECT_CALL_GRAPH);

  gtk_widget_set_sensitive (GTK_WIDGET (self->around), self->selected != FD_NONE);
  gtk_toggle_button_set_active (subject.function == FD_NONE ? self->hottest : self->around, TRUE);
  gtk_widget_set_sensitive (self->export_button, has_subject);
  if (self->job || (has_subject && is_current (self->request, graph, subject)))
    return;

  g_clear_pointer (&self->request, request_free);
  if (!has_subject || !gtk_widget_get_mapped (GTK_WIDGET (self))) {
    show (self, NULL,
          has_subject ? "" : _ ("Select a frame to see what calls its function, and what that calls"));
    return;
  }

  self->request = request_new (self);
  fd_job_start (&self->job, self, &drawing, self->request);
}

static void
clicked_cb (FdDiagramPage *self, GtkToggleButton *button)
{
  self->wants_hottest = button == self->hottest;
  update (self);
}

static void
zoom_cb (GtkWidget *self, const char *action, GVariant *unused)
{
  FdDiagramView *view = FD_DIAGRAM_PAGE (self)->view;

  if (g_str_equal (action, "diagram.fit"))
    fd_diagram_view_fit (view);
  else
    fd_diagram_view_magnify (view, g_str_equal (action, "diagram.zoom-in") ? ZOOM_STEP : 1 / ZOOM_STEP);
}

static void
select_function (FdDiagramPage *self, FdId function)
{
  self->selected = function;
  fd_diagram_view_mark (self->view, function);
  update (self);
}

/* A file with exact costs can have functions that are too small for its estimated tree. */
static void
chosen_cb (FdDiagramPage *self, guint function, gboolean insists)
{
  const FdGraph *graph = fd_panel_get_graph (self);

  /* What is on screen may be of the traces before. */
  if (graph == NULL || function >= fd_function_index_size (graph->analysis->tree->shape->index))
    return;

  /* A single click leaves the hottest part where it is. */
  self->wants_hottest =
      !insists && self->kind == FD_SUBJECT_CALL_GRAPH && gtk_toggle_button_get_active (self->hottest);
  fd_session_reveal_function (fd_panel_get_session (self), function);
  select_function (self, function);
}

static void
export_cb (GtkWidget *self, const char *action, GVariant *extension)
{
  FdExportOptions options = fd_export_options_from_settings ();

  options.subject = subject_of (FD_DIAGRAM_PAGE (self));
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
  fd_list_export_kinds (FD_DIAGRAM_PAGE (panel)->export_kinds, FD_DIAGRAM_PAGE (panel)->export_kinds,
                        "diagram.export", graph, FD_DIAGRAM_PAGE (panel)->kind);
}

static void
fd_diagram_page_selection_changed (FdPanel *panel)
{
  select_function (FD_DIAGRAM_PAGE (panel), fd_panel_get_selected_function (panel));
}

/* After a new analysis the selected function's id is stale, until the selection's own signal. */
static void
fd_diagram_page_view_changed (FdPanel *panel)
{
  const Request *request = FD_DIAGRAM_PAGE (panel)->request;

  if (request && request->graph->analysis == fd_session_get_analysis (fd_panel_get_session (panel)))
    update (FD_DIAGRAM_PAGE (panel));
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
  g_clear_pointer (&FD_DIAGRAM_PAGE (object)->request, request_free);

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
  gtk_widget_class_bind_template_child (widget_class, FdDiagramPage, caption);
  gtk_widget_class_bind_template_child (widget_class, FdDiagramPage, switches);
  gtk_widget_class_bind_template_child (widget_class, FdDiagramPage, around);
  gtk_widget_class_bind_template_child (widget_class, FdDiagramPage, hottest);
  gtk_widget_class_bind_template_child (widget_class, FdDiagramPage, export_button);
  gtk_widget_class_bind_template_child (widget_class, FdDiagramPage, export_kinds);
  gtk_widget_class_bind_template_child (widget_class, FdDiagramPage, stack);
  gtk_widget_class_bind_template_child (widget_class, FdDiagramPage, view);
  gtk_widget_class_bind_template_child (widget_class, FdDiagramPage, message);
  gtk_widget_class_bind_template_callback (widget_class, chosen_cb);
  gtk_widget_class_bind_template_callback (widget_class, clicked_cb);
  gtk_widget_class_install_action (widget_class, "diagram.zoom-in", NULL, zoom_cb);
  gtk_widget_class_install_action (widget_class, "diagram.zoom-out", NULL, zoom_cb);
  gtk_widget_class_install_action (widget_class, "diagram.fit", NULL, zoom_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_plus, GDK_CONTROL_MASK, "diagram.zoom-in", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_equal, GDK_CONTROL_MASK, "diagram.zoom-in",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_minus, GDK_CONTROL_MASK, "diagram.zoom-out",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_0, GDK_CONTROL_MASK, "diagram.fit", NULL);
  gtk_widget_class_install_action (widget_class, "diagram.export", "s", export_cb);
  gtk_widget_class_install_action (widget_class, "diagram.copy-image", NULL, export_cb);
}

static void
fd_diagram_page_init (FdDiagramPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->selected = FD_NONE;
}

typedef FdDiagramPage FdCallersPage, FdCallGraphPage;
typedef FdDiagramPageClass FdCallersPageClass, FdCallGraphPageClass;

G_DEFINE_FINAL_TYPE (FdCallersPage, fd_callers_page, fd_diagram_page_get_type ())
G_DEFINE_FINAL_TYPE (FdCallGraphPage, fd_call_graph_page, fd_diagram_page_get_type ())

static void
fd_callers_page_class_init (FdCallersPageClass *klass)
{
}

static void
fd_callers_page_init (FdCallersPage *self)
{
  self->kind = FD_SUBJECT_CALLERS;
  gtk_widget_set_visible (self->switches, FALSE);
}

static void
fd_call_graph_page_class_init (FdCallGraphPageClass *klass)
{
}

static void
fd_call_graph_page_init (FdCallGraphPage *self)
{
  self->kind = FD_SUBJECT_CALL_GRAPH;
}
