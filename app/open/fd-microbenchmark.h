#pragma once

#include "formats/fd-progress.h"
#include "model/fd-trace.h"

/* Android's Microbenchmark profiles for a fixed time, so its traces have equal totals however much faster
 * the code became. The true speed-up is in the result file that it writes beside them. */

/* For a trace that was just loaded: adds the results of every result file that lies beside a run's file and
 * names it, marks the runs of a fixed time, and warns where a better trace is to be had. */
void fd_trace_find_results (FdTrace *self);

/* The path of the only trace beneath `folder` that is of the same benchmark as `other`; or NULL. */
char *fd_find_same_benchmark (const char *folder, const FdTrace *other, FdProgress *progress);

/* A line for each metric, as in "timeNs: 1.20 ms (1.18 ms to 1.31 ms) → 802 µs (…), -33%". `after` may be
 * NULL. */
GStrv fd_describe_results (const FdTrace *before, const FdTrace *after);
