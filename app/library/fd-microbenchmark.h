#pragma once

#include "model/fd-trace.h"

/* Android's Microbenchmark profiles for a fixed time, so its traces have equal totals however much faster
 * the code became. The true speed-up is in the result file that it writes beside them. */

/* Adds the figures of every result file that lies beside a run's origin and names it. */
void fd_trace_find_figures (FdTrace *self);

/* One metric over all runs: the least minimum, the median of medians and the greatest maximum. FALSE if
 * the trace lacks it. The result borrows `metric`. */
gboolean fd_trace_get_figure (const FdTrace *self, const char *metric, FdFigure *figure);

/* A line for each metric, as in "timeNs: 1.20 ms (1.18 ms to 1.31 ms) → 802 µs (…), -33%". `after` may be
 * NULL. */
GStrv fd_describe_figures (const FdTrace *before, const FdTrace *after);
