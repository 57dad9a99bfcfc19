#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_LOWER_PANE (fd_lower_pane_get_type ())
G_DECLARE_FINAL_TYPE (FdLowerPane, fd_lower_pane, FD, LOWER_PANE, FdPanel)

gboolean fd_lower_pane_is_unfolded (FdLowerPane *self);

/* Shows the page, or gives it the focus if it is in sight already. Escape gives that back to the graph. */
void fd_lower_pane_go_to (FdLowerPane *self, const char *name);

/* Whether it has a page "changes", for a window that has no inspector beside the graph. */
void fd_lower_pane_offer_inspector (FdLowerPane *self, gboolean is_offered);
