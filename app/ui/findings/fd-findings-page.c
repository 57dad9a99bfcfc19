#include "ui/findings/fd-findings-page.h"

struct _FdFindingsPage {
  FdPanel parent_instance;
};

G_DEFINE_FINAL_TYPE (FdFindingsPage, fd_findings_page, FD_TYPE_PANEL)

static void
fd_findings_page_class_init (FdFindingsPageClass *klass)
{
}

static void
fd_findings_page_init (FdFindingsPage *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}
