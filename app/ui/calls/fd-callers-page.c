#include "ui/calls/fd-callers-page.h"

struct _FdCallersPage {
  FdDetailPage parent_instance;
};

G_DEFINE_FINAL_TYPE (FdCallersPage, fd_callers_page, FD_TYPE_DETAIL_PAGE)

static void
fd_callers_page_class_init (FdCallersPageClass *klass)
{
  FD_DETAIL_PAGE_CLASS (klass)->kind = FD_SUBJECT_CALLERS;
}

static void
fd_callers_page_init (FdCallersPage *self)
{
}
