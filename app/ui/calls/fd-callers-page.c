/* The selected function with its callers above and its callees below. */

#include "ui/calls/fd-callers-page.h"

struct _FdCallersPage {
  FdDiagramPage parent_instance;
};

G_DEFINE_FINAL_TYPE (FdCallersPage, fd_callers_page, FD_TYPE_DIAGRAM_PAGE)

static void
fd_callers_page_class_init (FdCallersPageClass *klass)
{
  FD_DIAGRAM_PAGE_CLASS (klass)->kind = FD_SUBJECT_CALLERS;
}

static void
fd_callers_page_init (FdCallersPage *self)
{
}
