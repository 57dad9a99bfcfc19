#pragma once

#include "analysis/findings/fd-run-scales.h"

/* With fewer runs on a side, their scatter says too little about the noise. */
#define FD_ENOUGH_RUNS 3

/* How one row of a ledger differs between the sides. */
typedef struct {
  double means[FD_N_SIDES]; /* Of the scaled runs. */
  double effect;            /* The log of After over Before. */
  double error;             /* Its standard error. */
  guint degrees_of_freedom;
  double p;
  double surprise; /* How far the row scatters, over what sampling explains; as a ratio of variances. */
} FdMeasuredChange;

/* Tells change from noise, under one set of scales. */
typedef struct {
  const FdLedger *ledger;
  const FdRunScales *scales;
  double run_size; /* The mean scaled total of all runs. */
  double excess;   /* The typical row's surprise, and at least 1. */
  double *logs;    /* Room for a value of each run. */
} FdChangeTest;

void fd_change_test_init (FdChangeTest *self, const FdLedger *ledger, const FdRunScales *scales);
void fd_change_test_clear (FdChangeTest *self);

/* Most rows are unchanged, so together they show how noisy these recordings are. */
void fd_change_test_calibrate (FdChangeTest *self, const GPtrArray *rows, const GPtrArray *selves);

double fd_change_test_mean (const FdChangeTest *self, const double *row, FdSide side);
FdMeasuredChange fd_change_test_run (const FdChangeTest *self, const double *row);

/* The smallest effect that would reach `p` in a typical row that holds this share of the run. */
double fd_change_test_resolve (const FdChangeTest *self, double share, double p);

/* Whether a row's raw values differ by more than whole runs of one build do. */
gboolean fd_moved_beyond_run_noise (const FdLedger *ledger, const double *row);

/* Whether the runs are too few to show their own noise. */
gboolean fd_lacks_runs (const FdLedger *ledger);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FdChangeTest, fd_change_test_clear)
