#pragma once

#include "analysis/findings/fd-ledger.h"

/* How long each run was, or how slow its machine: what its values are divided by before runs are compared. */
typedef struct {
  double *logs; /* Of each run's divisor. They average 0. */
  double *divisors;
  double gap;            /* Between the sides' logs. */
  double doubt;          /* How far the gap may be off, beyond what the runs' scatter shows. */
  double bulk_effect;    /* How far most functions moved beyond the gap, if a steady few set that. */
  gboolean is_estimated; /* From the functions; and not given, or left at 1 for want of them. */
} FdRunScales;

/* Finds the factor by which the functions that are left in the ledger moved. */
FdRunScales *fd_run_scales_estimate (const FdLedger *ledger);

/* After's runs are all divided by `factor`. */
FdRunScales *fd_run_scales_new_fixed (const FdLedger *ledger, double factor);

/* Makes the runs' totals equal. */
FdRunScales *fd_run_scales_new_from_totals (const FdLedger *ledger, const double *totals);

void fd_run_scales_free (FdRunScales *self);

/* Moves the sides apart or together, and leaves the differences within each as they are. */
void fd_run_scales_set_gap (FdRunScales *self, const FdLedger *ledger, double gap);

/* What After's mean run is divided by, to be compared with Before's. */
double fd_run_scales_get_factor (const FdRunScales *self, const FdLedger *ledger);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdRunScales, fd_run_scales_free)
