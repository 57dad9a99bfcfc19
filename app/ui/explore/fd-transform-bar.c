#include "ui/explore/fd-transform-bar.h"

struct _FdTransformBar {
  FdPanel parent_instance;
};

G_DEFINE_FINAL_TYPE (FdTransformBar, fd_transform_bar, FD_TYPE_PANEL)

static void
fd_transform_bar_class_init (FdTransformBarClass *klass)
{
}

static void
fd_transform_bar_init (FdTransformBar *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}
