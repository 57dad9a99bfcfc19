#pragma once

#include "analysis/time/fd-activity.h"

#include <gtk/gtk.h>

#define FD_TYPE_TIMELINE_THREAD (fd_timeline_thread_get_type ())
G_DECLARE_FINAL_TYPE (FdTimelineThread, fd_timeline_thread, FD, TIMELINE_THREAD, GtkBox)

void fd_timeline_thread_show (FdTimelineThread *self, FdActivity *activity, guint lane);
