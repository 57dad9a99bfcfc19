/* How long each run was, or how slow its machine: what its values are divided by before runs are compared. */

#pragma once

#include "verdict/fd-cost-table.h"

/* Standard deviations of a log total: between runs of one build on a busy machine, and between the spells of
 * such a machine, which can be twice as slow in one minute as in the next. */
#define FD_RUN_NOISE 0.11
#define FD_DRIFT 0.35

typedef struct {
  double *logs; /* Of each run's divisor. They average 0. */
  double *divisors;
  double gap;            /* Between the sides' logs. */
  double doubt;          /* How far the gap may be off, beyond what the runs' scatter shows. */
  double bulk_effect;    /* How far most functions moved, if a part that stayed as it was set the gap. */
  gboolean is_estimated; /* From the functions; and not given, or left at 1 for want of them. */
  gboolean is_agreed;    /* Most of the run moved by the gap. */
  double factor;         /* What After's mean run is divided by, wherever it is shown. */
} FdRunScales;

/* Finds the factor by which the functions that are left in the table moved. */
FdRunScales *fd_run_scales_estimate (const FdCostTable *table);

/* After's runs are all divided by `factor`. */
FdRunScales *fd_run_scales_new_fixed (const FdCostTable *table, double factor);

/* Makes the runs' totals equal. */
FdRunScales *fd_run_scales_new_from_totals (const FdCostTable *table);

void fd_run_scales_free (FdRunScales *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdRunScales, fd_run_scales_free)
