#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_TIMELINE (fd_timeline_get_type ())
G_DECLARE_FINAL_TYPE (FdTimeline, fd_timeline, FD, TIMELINE, FdPanel)
