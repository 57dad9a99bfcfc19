#pragma once

#include "analysis/time/fd-activity.h"
#include "render/fd-painter.h"

/* A time in nanoseconds, in the unit that suits `latest`, with enough decimals to tell steps of `precision`
 * apart: "1.250 s". */
char *fd_format_moment (double time, double latest, double precision);

/* "0.2 s – 1.1 s", "from 0.2 s"; NULL if there is no range. */
char *fd_format_range (const FdSideQuery *query);

/* Adds one row of ticks and times at `x` and `y`, for the nanoseconds from `from` to `from + span`. */
void fd_ruler_add (GArray *marks, const FdFrameStyle *style, double from, double span, double x, double y,
                   double width);

/* What a flame chart has besides its frames. `x` is where the layout begins. */

/* The titles of the tracks that are among the rows. */
void fd_chart_add_titles (GArray *marks, const FdFrameStyle *style, const FdGraph *graph,
                          const FdLayout *layout, const FdRows *rows, double x);

/* One row with a ruler for each pane. */
void fd_chart_add_rulers (GArray *marks, const FdFrameStyle *style, const FdGraph *graph,
                          const FdLayout *layout, double x, double y);

/* The time at a pane's left edge, from the run's first sample. Where the sides share a pane and their ranges
 * begin at different times, it counts from the start of the ranges. */
double fd_chart_pane_time (const FdGraph *graph, const FdLayout *layout, guint pane);

/* Adds one of the activity's lanes as bars that fill `area`, faded outside of the range of `query`. */
void fd_activity_add_marks (GArray *marks, const FdPalette *palette, const FdActivity *activity, guint lane,
                            const FdSideQuery *query, cairo_rectangle_t area);
