#include "ui/library/fd-origin-bar.h"

struct _FdOriginBar {
  FdPanel parent_instance;
};

G_DEFINE_FINAL_TYPE (FdOriginBar, fd_origin_bar, FD_TYPE_PANEL)

static void
fd_origin_bar_class_init (FdOriginBarClass *klass)
{
}

static void
fd_origin_bar_init (FdOriginBar *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}
