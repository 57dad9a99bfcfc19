#pragma once

#include "ui/calls/fd-detail-view.h"
#include "ui/fd-panel.h"

/* A page that shows a detail about the selected function. It works only while it is on screen, and then on
 * another thread. */
#define FD_TYPE_DETAIL_PAGE (fd_detail_page_get_type ())
G_DECLARE_DERIVABLE_TYPE (FdDetailPage, fd_detail_page, FD, DETAIL_PAGE, FdPanel)

struct _FdDetailPageClass {
  FdPanelClass parent_class;

  FdSubjectKind kind;

  /* Both may be NULL. The first gives the function for the center, which is otherwise the selected one. The
   * second is told of a choice in the view before the selection follows it. */
  FdId (*find_center) (FdDetailPage *self, FdId selected);
  void (*chosen) (FdDetailPage *self, gboolean insists);
};

/* These take any subclass. */
FdDetailView *fd_detail_page_get_view (gpointer self);
void fd_detail_page_set_controls (gpointer self, GtkWidget *controls);

/* Call it when `find_center` would answer otherwise. */
void fd_detail_page_update (gpointer self);
