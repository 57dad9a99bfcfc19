#include "ui/library/fd-sidebar.h"

struct _FdSidebar {
  FdPanel parent_instance;
};

G_DEFINE_FINAL_TYPE (FdSidebar, fd_sidebar, FD_TYPE_PANEL)

static void
fd_sidebar_class_init (FdSidebarClass *klass)
{
}

static void
fd_sidebar_init (FdSidebar *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}
