#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_TABS (fd_tabs_get_type ())
G_DECLARE_FINAL_TYPE (FdTabs, fd_tabs, FD, TABS, FdPanel)

AdwTabView *fd_tabs_get_view (FdTabs *self);

/* Goes to a new, empty tab. The second does so only if the present one has something in it. */
void fd_tabs_add (FdTabs *self);
void fd_tabs_find_empty (FdTabs *self);

/* Notes the tabs in the settings and stops their work, as the window closes. */
void fd_tabs_put_away (FdTabs *self);

/* Brings back those that were put away last. Each is read only when the user goes to it. */
void fd_tabs_restore (FdTabs *self);
