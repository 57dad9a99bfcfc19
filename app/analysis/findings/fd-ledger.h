#pragma once

#include "analysis/fd-analysis.h"

/* Every function's raw values in every run, from which stacks can be struck once they are accounted for.
 * Time in interrupts is struck from the start, since it lands on whichever stack happens to run.
 *
 * A row has a value for each run, Before's first. Then comes the variance that sampling gives the sum of
 * each side's values, and last the weight of page faults in all runs. */
typedef struct {
  const FdTreeShape *shape; /* Top-down and not grouped. */
  guint n_functions;
  guint n_runs;
  guint n_runs_of[FD_N_SIDES];
  guint n_columns;
  guint8 *is_jit_code;           /* For each function; NULL if none is. */
  FdMeasure measure;             /* The noisier side's. */
  double periods[FD_N_SIDES];    /* What a sample typically weighs; 0 where there are none. */
  double interrupts[FD_N_SIDES]; /* In the mean run. */

  double *whole; /* The row of all stacks, before any but interrupts were struck. */
  double *rows[FD_N_VALUE_KINDS];

  /* The stacks are the nodes in which samples end, in the tree's order. Keeping running sums of their rows
   * makes any subtree's row one subtraction. */
  guint n_stacks;
  guint32 *stacks_before; /* For each node, and one past the last. */
  double *sums;
} FdLedger;

FdLedger *fd_ledger_new (const FdCallTree *tree);
void fd_ledger_free (FdLedger *self);

/* Strikes the stacks that end in the function, or those that hold it anywhere. */
void fd_ledger_strike (FdLedger *self, FdId function, FdValueKind kind);

/* For each function, the mean depth of its outermost frames in the stacks that are left. */
double *fd_ledger_find_depths (const FdLedger *self);

static inline const double *
fd_ledger_row (const FdLedger *self, FdId function, FdValueKind kind)
{
  return self->rows[kind] + (gsize) function * self->n_columns;
}

/* The row of all stacks that are left. */
static inline const double *
fd_ledger_rest (const FdLedger *self)
{
  return self->sums + (gsize) self->n_stacks * self->n_columns;
}

static inline FdSide
fd_ledger_side_of (const FdLedger *self, guint run)
{
  return run < self->n_runs_of[FD_BEFORE] ? FD_BEFORE : FD_AFTER;
}

/* The mean of a value for each run, over one side's runs. */
double fd_ledger_mean (const FdLedger *self, const double *values, FdSide side);

/* After's mean less Before's. */
double fd_ledger_gap (const FdLedger *self, const double *values);

/* What a sample of the row weighs, where heavy ones count for more. */
double fd_ledger_period (const FdLedger *self, const double *row, FdSide side);

/* The number of samples behind the row in all of a side's runs; 0 if the side is not sampled. */
double fd_ledger_count (const FdLedger *self, const double *row, FdSide side);

double fd_ledger_page_fault_share (const FdLedger *self, const double *row);

/* A new row: the first less the second. */
double *fd_ledger_subtract (const FdLedger *self, const double *row, const double *part);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdLedger, fd_ledger_free)
