#include "ui/explore/fd-functions-page.h"

struct _FdFunctionsPage {
  FdPanel parent_instance;
};

G_DEFINE_FINAL_TYPE (FdFunctionsPage, fd_functions_page, FD_TYPE_PANEL)

static void
fd_functions_page_class_init (FdFunctionsPageClass *klass)
{
}

static void
fd_functions_page_init (FdFunctionsPage *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}
