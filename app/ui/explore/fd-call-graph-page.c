#include "ui/explore/fd-call-graph-page.h"

struct _FdCallGraphPage {
  FdPanel parent_instance;
};

G_DEFINE_FINAL_TYPE (FdCallGraphPage, fd_call_graph_page, FD_TYPE_PANEL)

static void
fd_call_graph_page_class_init (FdCallGraphPageClass *klass)
{
}

static void
fd_call_graph_page_init (FdCallGraphPage *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}
