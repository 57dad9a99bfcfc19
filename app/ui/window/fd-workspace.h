#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_WORKSPACE (fd_workspace_get_type ())
G_DECLARE_FINAL_TYPE (FdWorkspace, fd_workspace, FD, WORKSPACE, FdPanel)

GtkWidget *fd_workspace_get_search_bar (FdWorkspace *self);

/* As fd_lower_pane_go_to(). The page "changes" is the inspector, wherever that is. */
void fd_workspace_go_to (FdWorkspace *self, const char *page);
void fd_workspace_toggle_inspector (FdWorkspace *self);

/* The selected frame's menu, at a point of the window. */
void fd_workspace_show_frame_menu (FdWorkspace *self, double x, double y);
