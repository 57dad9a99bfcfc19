#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_TIMELINE_SIDE (fd_timeline_side_get_type ())
G_DECLARE_FINAL_TYPE (FdTimelineSide, fd_timeline_side, FD, TIMELINE_SIDE, FdPanel)

void fd_timeline_side_set_side (FdTimelineSide *self, FdSide side);
