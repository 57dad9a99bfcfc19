#pragma once

#include "analysis/time/fd-activity.h"
#include "render/fd-marks.h"

/* Adds one of the activity's lanes as bars that fill `area`, faded outside of the range of `query`. */
void fd_activity_add_marks (GArray *marks, const FdPalette *palette, const FdActivity *activity, guint lane,
                            const FdSideQuery *query, cairo_rectangle_t area);
