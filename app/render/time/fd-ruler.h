#pragma once

#include "render/fd-marks.h"

/* A time in nanoseconds, in the unit that suits `latest`, with enough decimals to tell steps of `precision`
 * apart: "1.250 s". */
char *fd_format_moment (double time, double latest, double precision);

/* "0.2 s – 1.1 s", "from 0.2 s"; NULL if there is no range. */
char *fd_format_range (const FdSideQuery *query);

/* Adds one row of ticks and times at `x` and `y`, for the nanoseconds from `from` to `from + span`. */
void fd_ruler_add (GArray *marks, const FdFrameStyle *style, double from, double span, double x, double y,
                   double width);
