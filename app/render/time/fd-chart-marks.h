#pragma once

#include "render/fd-painter.h"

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
