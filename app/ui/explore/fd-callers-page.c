#include "ui/explore/fd-callers-page.h"

struct _FdCallersPage {
  FdPanel parent_instance;
};

G_DEFINE_FINAL_TYPE (FdCallersPage, fd_callers_page, FD_TYPE_PANEL)

static void
fd_callers_page_class_init (FdCallersPageClass *klass)
{
}

static void
fd_callers_page_init (FdCallersPage *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}
