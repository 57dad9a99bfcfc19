#pragma once

#include "model/fd-trace.h"

/* Android's Microbenchmark profiles for a fixed time, so its traces have equal totals however much faster
 * the code became. The true speed-up is in the result file that it writes beside them. */

/* Adds the results of every result file that lies beside a run's origin and names it. */
void fd_trace_find_results (FdTrace *self);

/* A line for each metric, as in "timeNs: 1.20 ms (1.18 ms to 1.31 ms) → 802 µs (…), -33%". `after` may be
 * NULL. */
GStrv fd_describe_results (const FdTrace *before, const FdTrace *after);
