#pragma once

#include "ui/calls/fd-diagram-view.h"
#include "ui/fd-panel.h"

/* A page that shows a diagram about the selected function. It works only while it is on screen, and then on
 * another thread. */
#define FD_TYPE_DIAGRAM_PAGE (fd_diagram_page_get_type ())
G_DECLARE_DERIVABLE_TYPE (FdDiagramPage, fd_diagram_page, FD, DIAGRAM_PAGE, FdPanel)

struct _FdDiagramPageClass {
  FdPanelClass parent_class;

  FdSubjectKind kind;

  /* Both may be NULL. The first gives the function for the center, which is otherwise the selected one. The
   * second is told of a choice in the view before the selection follows it. */
  FdId (*find_center) (FdDiagramPage *self, FdId selected);
  void (*chosen) (FdDiagramPage *self, gboolean insists);
};

/* These take any subclass. */
FdDiagramView *fd_diagram_page_get_view (gpointer self);
void fd_diagram_page_set_controls (gpointer self, GtkWidget *controls);

/* Call it when `find_center` would answer otherwise. */
void fd_diagram_page_update (gpointer self);
