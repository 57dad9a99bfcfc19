#pragma once

#include "ui/fd-panel.h"

/* One side's row of the timeline, which unfolds into its threads. It is hidden unless the side has times. */
#define FD_TYPE_TIMELINE_SIDE (fd_timeline_side_get_type ())
G_DECLARE_FINAL_TYPE (FdTimelineSide, fd_timeline_side, FD, TIMELINE_SIDE, FdPanel)

void fd_timeline_side_set_side (FdTimelineSide *self, FdSide side);
