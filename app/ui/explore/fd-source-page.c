#include "ui/explore/fd-source-page.h"

struct _FdSourcePage {
  FdPanel parent_instance;
};

G_DEFINE_FINAL_TYPE (FdSourcePage, fd_source_page, FD_TYPE_PANEL)

static void
fd_source_page_class_init (FdSourcePageClass *klass)
{
}

static void
fd_source_page_init (FdSourcePage *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}
