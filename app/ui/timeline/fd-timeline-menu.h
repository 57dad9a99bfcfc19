#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_TIMELINE_MENU (fd_timeline_menu_get_type ())
G_DECLARE_FINAL_TYPE (FdTimelineMenu, fd_timeline_menu, FD, TIMELINE_MENU, FdPanel)

void fd_timeline_menu_set_side (FdTimelineMenu *self, FdSide side);
