#pragma once

#include "ui/window/fd-tabs.h"

#define FD_TYPE_WINDOW (fd_window_get_type ())
G_DECLARE_FINAL_TYPE (FdWindow, fd_window, FD, WINDOW, AdwApplicationWindow)

FdWindow *fd_window_new (GtkApplication *application);
FdTabs *fd_window_get_tabs (FdWindow *self);

/* That of the selected tab. */
FdSession *fd_window_get_session (FdWindow *self);
