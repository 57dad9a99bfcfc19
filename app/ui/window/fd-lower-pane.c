#include "ui/window/fd-lower-pane.h"

#include "ui/explore/fd-call-graph-page.h"
#include "ui/explore/fd-callers-page.h"
#include "ui/explore/fd-functions-page.h"
#include "ui/explore/fd-source-page.h"
#include "ui/findings/fd-findings-page.h"

/* How much of the height the graph keeps when the pane first unfolds. */
#define GRAPH_SHARE 0.56
#define HEIGHT_BEFORE_SHOWING 640

struct _FdLowerPane {
  FdPanel parent_instance;

  GtkStack *pages;
  int position; /* The divider's, when the pane was last unfolded; or 0. */
};

G_DEFINE_FINAL_TYPE (FdLowerPane, fd_lower_pane, FD_TYPE_PANEL)

static void
set_unfolded (FdLowerPane *self, gboolean is_unfolded)
{
  GtkWidget *paned = gtk_widget_get_parent (GTK_WIDGET (self));
  int height = gtk_widget_get_height (paned) > 0 ? gtk_widget_get_height (paned) : HEIGHT_BEFORE_SHOWING;

  if (!is_unfolded && gtk_widget_get_mapped (GTK_WIDGET (self)))
    self->position = gtk_paned_get_position (GTK_PANED (paned));
  else if (is_unfolded && self->position == 0)
    self->position = (int) (GRAPH_SHARE * height);

  gtk_widget_set_visible (GTK_WIDGET (self->pages), is_unfolded);
  gtk_paned_set_position (GTK_PANED (paned), is_unfolded ? self->position : -1);
}

/* A page hides itself when the trace cannot support it. */
static void
fd_lower_pane_view_changed (FdPanel *panel)
{
  FdLowerPane *self = FD_LOWER_PANE (panel);
  const char *name = fd_session_get_view (fd_panel_get_session (self))->pane;
  GtkWidget *page = name ? gtk_stack_get_child_by_name (self->pages, name) : NULL;
  gboolean is_unfolded = page && gtk_widget_get_visible (page);

  if (is_unfolded)
    gtk_stack_set_visible_child (self->pages, page);
  if (is_unfolded != gtk_widget_get_visible (GTK_WIDGET (self->pages)))
    set_unfolded (self, is_unfolded);
}

static void
fd_lower_pane_class_init (FdLowerPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  FD_PANEL_CLASS (klass)->view_changed = fd_lower_pane_view_changed;

  g_type_ensure (FD_TYPE_CALL_GRAPH_PAGE);
  g_type_ensure (FD_TYPE_CALLERS_PAGE);
  g_type_ensure (FD_TYPE_FINDINGS_PAGE);
  g_type_ensure (FD_TYPE_FUNCTIONS_PAGE);
  g_type_ensure (FD_TYPE_SOURCE_PAGE);
  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("window/fd-lower-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdLowerPane, pages);
}

static void
fd_lower_pane_init (FdLowerPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
