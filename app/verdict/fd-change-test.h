#pragma once

#include "stats/fd-statistics.h"
#include "verdict/fd-run-scales.h"

/* How one row of a table differs between the sides. */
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
  const FdCostTable *table;
  const FdRunScales *scales;
  double run_size; /* The mean scaled total of all runs. */
  double excess;   /* The typical row's surprise, and at least 1. */
  guint degrees;   /* How well that is known, as degrees of freedom, where the runs are too few to show it. */
  double *logs;    /* Room for a value of each run. */
} FdChangeTest;

void fd_change_test_init (FdChangeTest *self, const FdCostTable *table, const FdRunScales *scales);
void fd_change_test_clear (FdChangeTest *self);

/* Most rows are unchanged, so together they show how noisy these recordings are. */
void fd_change_test_calibrate (FdChangeTest *self, const GPtrArray *rows, const GPtrArray *selves);

double fd_change_test_mean (const FdChangeTest *self, const double *row, FdSide side);
FdMeasuredChange fd_change_test_run (const FdChangeTest *self, const double *row);

/* Tests the gap in a value for each run. `floor` is the least variance of one run, and `unseen` a further one
 * of the gap, which no run shows. */
FdMeasuredChange fd_test_gap (const FdCostTable *table, const double *values, double floor, double unseen);

/* Tests the raw totals. `drift` is a further standard deviation, which no run shows. */
FdMeasuredChange fd_test_total (const FdCostTable *table, double drift);

/* How far off the change's effect may be, with 95% confidence. */
static inline double
fd_change_margin (const FdMeasuredChange *change)
{
  return fd_student_bound (0.05, change->degrees_of_freedom) * change->error;
}

/* The same, so widely that the chance of its ever being exceeded, if it is worked out anew after every round,
 * is `alarm_rate`. */
static inline double
fd_change_lasting_margin (const FdMeasuredChange *change, const FdCostTable *table, double alarm_rate)
{
  return fd_anytime_bound (alarm_rate, change->degrees_of_freedom, table->n_runs_of[FD_AFTER]) *
         change->error;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FdChangeTest, fd_change_test_clear)
