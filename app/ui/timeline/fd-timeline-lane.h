#pragma once

#include "analysis/time/fd-activity.h"
#include "ui/fd-panel.h"

/* One lane of a side's activity, in which the pointer and the keys choose that side's time range. */
#define FD_TYPE_TIMELINE_LANE (fd_timeline_lane_get_type ())
G_DECLARE_FINAL_TYPE (FdTimelineLane, fd_timeline_lane, FD, TIMELINE_LANE, FdPanel)

/* `activity` may be NULL. */
void fd_timeline_lane_show (FdTimelineLane *self, FdActivity *activity, guint lane);
