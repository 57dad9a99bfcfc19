#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_EDITS_VIEW (fd_edits_view_get_type ())
G_DECLARE_FINAL_TYPE (FdEditsView, fd_edits_view, FD, EDITS_VIEW, GtkBox)

/* It hides itself unless it is given a frame of a comparison, and finds that one's source on both sides.
 */
void fd_edits_view_show (FdEditsView *self, FdAnalysis *analysis, FdId node);
