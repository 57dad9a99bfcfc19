#pragma once

#include "analysis/fd-query.h"
#include "verdict/fd-evidence.h"

typedef struct {
  FdRunUse use;
  double factor; /* Turns its weights into costs: 1, or what makes its total the time of one iteration. */
  double share;  /* What its weights are multiplied by in the mean run; 0 if it is left out. */
} FdRunChoice;

/* The deviation of the log of the time that one iteration took, if a benchmark measured that for both sides;
 * otherwise 0. Such a benchmark runs for a fixed time, so the totals of its traces say nothing. */
double fd_measure_iteration_noise (FdTrace *const traces[FD_N_SIDES]);

/* Fills in a choice for each run of the side, and returns how many are used. */
guint fd_choose_runs (FdTrace *const traces[FD_N_SIDES], FdSide side, const char *metric,
                      const FdSideQuery *query, FdRunChoice *choices);

/* Whether the side's costs in that metric become those of one iteration. */
gboolean fd_counts_per_iteration (FdTrace *const traces[FD_N_SIDES], const FdMetric *metric);

/* Whether a benchmark has told how long one iteration of the traced code takes. */
gboolean fd_trace_times_iterations (const FdTrace *trace);
