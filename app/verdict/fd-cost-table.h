/* The cost of every sizable function in every run that is used. Stacks can be struck from it once a finding
 * accounts for them. Time in interrupts is struck from the start, since it lands on whichever stack runs. */

#pragma once

#include "verdict/fd-evidence.h"

typedef struct FdStackCost FdStackCost;

/* A row has a value for each run, Before's first. Then comes the variance that sampling gives the sum of
 * each side's values, and last the cost of page faults in all runs. */
typedef struct {
  const FdEvidence *evidence;
  guint n_runs;
  guint n_runs_of[FD_N_SIDES];
  guint n_columns;
  gboolean is_paired;         /* Column N of Before was recorded in one round with column N of After. */
  gboolean is_together;       /* And they ran at once on one processor. */
  FdMeasure measure;          /* The noisier side's. */
  double periods[FD_N_SIDES]; /* What a sample typically weighs; 0 where there are none. */
  double stall; /* For times on the clock: how much a typical turn of other programs adds, in nanoseconds. */
  double interrupts[FD_N_SIDES]; /* In the mean run. */
  double hidden_effect;          /* What the lost samples would add to the log of After over Before. */

  guint n_rows;
  FdId *functions; /* Of each row. */
  FdId *row_of;    /* For each function; FD_NONE if it is too small to have a row. */

  double *whole;                       /* The row of all stacks, with nothing struck. */
  double *rest;                        /* The row of the stacks that are left. */
  double *rows[FD_N_VALUE_KINDS];      /* Of the stacks that are left. */
  double *full_rows[FD_N_VALUE_KINDS]; /* With nothing struck, as in the function table. */

  /* The costs are in the order of their stacks, so running sums give any subtree's in one subtraction. */
  FdStackCost *costs;
  guint32 *costs_before; /* For each stack, and one past the last. */
  double *sums[FD_N_SIDES];
} FdCostTable;

/* A function gets a row if it has at least `least_share` of a side. */
FdCostTable *fd_cost_table_new (const FdEvidence *evidence, double least_share);
void fd_cost_table_free (FdCostTable *self);

/* Strikes the stacks that end in the function, or those that hold it anywhere. */
void fd_cost_table_strike (FdCostTable *self, FdId function, FdValueKind kind);
void fd_cost_table_strike_marked (FdCostTable *self, const guint8 *is_marked, FdValueKind kind);

static inline const double *
fd_cost_table_row (const FdCostTable *self, FdId row, FdValueKind kind)
{
  return self->rows[kind] + (gsize) row * self->n_columns;
}

static inline const double *
fd_cost_table_full_row (const FdCostTable *self, FdId function, FdValueKind kind)
{
  return self->full_rows[kind] + (gsize) self->row_of[function] * self->n_columns;
}

/* What is left of a stack's cost in the side's mean run. */
static inline double
fd_cost_table_stack (const FdCostTable *self, FdId stack, FdValueKind kind, FdSide side)
{
  FdId end = kind == FD_SELF ? stack + 1 : self->evidence->stacks.end[stack];

  return (self->sums[side][self->costs_before[end]] - self->sums[side][self->costs_before[stack]]) /
         self->n_runs_of[side];
}

static inline FdSide
fd_cost_table_side_of (const FdCostTable *self, guint run)
{
  return run < self->n_runs_of[FD_BEFORE] ? FD_BEFORE : FD_AFTER;
}

/* The mean of a value for each run, over one side's runs. */
double fd_cost_table_mean (const FdCostTable *self, const double *values, FdSide side);

/* After's mean less Before's, and the log of the one over the other. */
double fd_cost_table_gap (const FdCostTable *self, const double *values);
double fd_cost_table_log_ratio (const FdCostTable *self, const double *values);

/* The variance of such a gap, for a variance of 1 in each run. */
double fd_cost_table_gap_variance (const FdCostTable *self);

/* How two values for each run vary together, apart from what sides and rounds explain: a sum of products
 * that has fd_cost_table_degrees() degrees of freedom. */
double fd_cost_table_covary (const FdCostTable *self, const double *first, const double *second);
guint fd_cost_table_degrees (const FdCostTable *self);

/* Whether the runs are too few to show their own noise. */
gboolean fd_cost_table_lacks_runs (const FdCostTable *self);

/* Whether the machine may have been slower for one side than for the other, unseen by either's runs. */
gboolean fd_cost_table_may_drift (const FdCostTable *self);

/* What a sample of the row weighs, where heavy ones count for more. */
double fd_cost_table_period (const FdCostTable *self, const double *row, FdSide side);

/* The number of samples behind the row in all of a side's runs; 0 if the side is not sampled. */
double fd_cost_table_count (const FdCostTable *self, const double *row, FdSide side);

double fd_cost_table_page_fault_share (const FdCostTable *self, const double *row);

/* A new row: the first less the second. */
double *fd_cost_table_subtract (const FdCostTable *self, const double *row, const double *part);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdCostTable, fd_cost_table_free)
