/* The lower pane's call graph. */

#include "ui/calls/fd-call-graph-page.h"

#define ZOOM_STEP 1.4

struct _FdCallGraphPage {
  FdDiagramPage parent_instance;

  GtkWidget *switches;
  GtkToggleButton *around;
  GtkToggleButton *hottest;

  gboolean wants_hottest; /* Even while a function is selected. */
};

G_DEFINE_FINAL_TYPE (FdCallGraphPage, fd_call_graph_page, FD_TYPE_DIAGRAM_PAGE)

static FdId
fd_call_graph_page_find_center (FdDiagramPage *page, FdId selected)
{
  FdCallGraphPage *self = FD_CALL_GRAPH_PAGE (page);
  FdId center = self->wants_hottest ? FD_NONE : selected;

  gtk_widget_set_sensitive (GTK_WIDGET (self->around), selected != FD_NONE);
  gtk_toggle_button_set_active (center == FD_NONE ? self->hottest : self->around, TRUE);
  return center;
}

/* A single click leaves the hottest part where it is. */
static void
fd_call_graph_page_chosen (FdDiagramPage *page, gboolean insists)
{
  FdCallGraphPage *self = FD_CALL_GRAPH_PAGE (page);

  self->wants_hottest = !insists && gtk_toggle_button_get_active (self->hottest);
}

static void
clicked_cb (FdCallGraphPage *self, GtkToggleButton *button)
{
  self->wants_hottest = button == self->hottest;
  fd_diagram_page_update (self);
}

static void
zoom_cb (GtkWidget *self, const char *action, GVariant *unused)
{
  FdDiagramView *view = fd_diagram_page_get_view (self);

  if (g_str_equal (action, "call-graph.fit"))
    fd_diagram_view_fit (view);
  else
    fd_diagram_view_magnify (view, g_str_equal (action, "call-graph.zoom-in") ? ZOOM_STEP : 1 / ZOOM_STEP);
}

static void
fd_call_graph_page_class_init (FdCallGraphPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  FdDiagramPageClass *page_class = FD_DIAGRAM_PAGE_CLASS (klass);

  page_class->kind = FD_SUBJECT_CALL_GRAPH;
  page_class->find_center = fd_call_graph_page_find_center;
  page_class->chosen = fd_call_graph_page_chosen;

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("calls/fd-call-graph-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdCallGraphPage, switches);
  gtk_widget_class_bind_template_child (widget_class, FdCallGraphPage, around);
  gtk_widget_class_bind_template_child (widget_class, FdCallGraphPage, hottest);
  gtk_widget_class_bind_template_callback (widget_class, clicked_cb);
  gtk_widget_class_install_action (widget_class, "call-graph.zoom-in", NULL, zoom_cb);
  gtk_widget_class_install_action (widget_class, "call-graph.zoom-out", NULL, zoom_cb);
  gtk_widget_class_install_action (widget_class, "call-graph.fit", NULL, zoom_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_plus, GDK_CONTROL_MASK, "call-graph.zoom-in",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_equal, GDK_CONTROL_MASK, "call-graph.zoom-in",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_minus, GDK_CONTROL_MASK, "call-graph.zoom-out",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_0, GDK_CONTROL_MASK, "call-graph.fit", NULL);
}

static void
fd_call_graph_page_init (FdCallGraphPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  fd_diagram_page_set_controls (self, self->switches);
}
