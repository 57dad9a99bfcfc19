#include "analysis/findings/fd-run-scales.h"

#include "stats/fd-statistics.h"

#include <math.h>

#define FEWEST_WITNESSES 5
#define FEWEST_SAMPLES 5

/* Without samples, a function is taken to be as steady as if the run had so many. */
#define NOTIONAL_SAMPLES 2000

/* Functions follow the machine's speed only to about a tenth, so no size makes one's word count for more. */
#define WITNESS_VARIANCE 0.01

/* In standard deviations from the median. */
#define OUTLIER 2

/* A factor whose log has a larger standard error is used only if it clearly differs from 1. */
#define LARGEST_ERROR 0.08

/* The most that two runs are assumed to differ by when no scale could be estimated. */
#define LARGEST_DOUBT 0.15

/* A function whose self value tells how slow each run was. */
typedef struct {
  const double *row;
  double mean_log;
  double weight;
} Witness;

static FdRunScales *
new_scales (const FdLedger *ledger)
{
  FdRunScales *self = g_new0 (FdRunScales, 1);

  self->logs = g_new0 (double, ledger->n_runs);
  self->divisors = g_new (double, ledger->n_runs);
  return self;
}

static FdRunScales *
settle (FdRunScales *self, const FdLedger *ledger)
{
  double mean = 0;

  for (guint r = 0; r < ledger->n_runs; r++)
    mean += self->logs[r] / ledger->n_runs;
  for (guint r = 0; r < ledger->n_runs; r++) {
    self->logs[r] -= mean;
    self->divisors[r] = exp (self->logs[r]);
  }
  self->gap = fd_ledger_gap (ledger, self->logs);
  return self;
}

static double
count_samples (const FdLedger *ledger, const double *row)
{
  double count = 0;

  for (FdSide side = 0; side < FD_N_SIDES; side++)
    count += ledger->periods[side] > 0 ? fd_ledger_count (ledger, row, side) / ledger->n_runs_of[side]
                                       : NOTIONAL_SAMPLES * fd_ledger_mean (ledger, row, side) /
                                             fd_ledger_mean (ledger, ledger->whole, side);
  return count / FD_N_SIDES;
}

static GArray *
find_witnesses (const FdLedger *ledger)
{
  GArray *witnesses = g_array_new (FALSE, FALSE, sizeof (Witness));

  for (FdId function = 0; function < ledger->n_functions; function++) {
    const double *row = fd_ledger_row (ledger, function, FD_SELF);
    double count = count_samples (ledger, row);
    Witness witness = { row, 0, 1 / (1 / count + WITNESS_VARIANCE) };

    if (!(count >= FEWEST_SAMPLES))
      continue;
    for (guint r = 0; r < ledger->n_runs; r++)
      witness.mean_log += log (row[r]) / ledger->n_runs;
    if (isfinite (witness.mean_log))
      g_array_append_val (witnesses, witness);
  }
  return witnesses;
}

static double
estimate_run (const GArray *witnesses, guint run)
{
  g_autoptr (GArray) votes = g_array_sized_new (FALSE, FALSE, sizeof (FdWeighted), witnesses->len);
  double sum = 0;
  double weight = 0;

  for (guint i = 0; i < witnesses->len; i++) {
    const Witness *witness = &g_array_index (witnesses, Witness, i);
    FdWeighted vote = { log (witness->row[run]) - witness->mean_log, witness->weight };

    g_array_append_val (votes, vote);
  }

  double median = fd_weighted_median (votes);
  for (guint i = 0; i < votes->len; i++) {
    const FdWeighted *vote = &g_array_index (votes, FdWeighted, i);

    if (fabs (vote->value - median) <= OUTLIER / sqrt (vote->weight)) {
      sum += vote->weight * vote->value;
      weight += vote->weight;
    }
  }
  return weight > 0 ? sum / weight : median;
}

/* Whatever moved all functions alike moved them no further than the steadiest one went. */
static double
bound_common_move (const FdLedger *ledger, const GArray *witnesses)
{
  double bound = LARGEST_DOUBT;

  for (guint i = 0; i < witnesses->len; i++) {
    const double *row = g_array_index (witnesses, Witness, i).row;
    double move = log (fd_ledger_mean (ledger, row, FD_AFTER) / fd_ledger_mean (ledger, row, FD_BEFORE));

    bound = fmin (bound, fabs (move));
  }
  return bound;
}

static gboolean
is_worth_using (const FdLedger *ledger, const GArray *witnesses, const double *logs)
{
  double weight = 0;

  for (guint i = 0; i < witnesses->len; i++)
    weight += g_array_index (witnesses, Witness, i).weight;

  double error = sqrt ((1.0 / ledger->n_runs_of[FD_BEFORE] + 1.0 / ledger->n_runs_of[FD_AFTER]) / weight);
  return error <= LARGEST_ERROR || fabs (fd_ledger_gap (ledger, logs)) > OUTLIER * error;
}

FdRunScales *
fd_run_scales_estimate (const FdLedger *ledger)
{
  g_autoptr (GArray) witnesses = find_witnesses (ledger);
  FdRunScales *self = new_scales (ledger);
  gboolean has_witnesses = witnesses->len >= FEWEST_WITNESSES;

  for (guint r = 0; has_witnesses && r < ledger->n_runs; r++)
    self->logs[r] = estimate_run (witnesses, r);
  self->is_estimated = has_witnesses && is_worth_using (ledger, witnesses, self->logs);
  if (!self->is_estimated) {
    memset (self->logs, 0, ledger->n_runs * sizeof *self->logs);
    self->doubt = bound_common_move (ledger, witnesses);
  }
  return settle (self, ledger);
}

FdRunScales *
fd_run_scales_new_fixed (const FdLedger *ledger, double factor)
{
  FdRunScales *self = new_scales (ledger);

  fd_run_scales_set_gap (self, ledger, log (factor));
  return self;
}

FdRunScales *
fd_run_scales_new_from_totals (const FdLedger *ledger, const double *totals)
{
  FdRunScales *self = new_scales (ledger);

  for (guint r = 0; r < ledger->n_runs; r++) {
    double mean = fd_ledger_mean (ledger, totals, fd_ledger_side_of (ledger, r));

    self->logs[r] = log (totals[r] > 0 ? totals[r] : fmax (mean, 1));
  }
  return settle (self, ledger);
}

void
fd_run_scales_free (FdRunScales *self)
{
  g_free (self->logs);
  g_free (self->divisors);
  g_free (self);
}

void
fd_run_scales_set_gap (FdRunScales *self, const FdLedger *ledger, double gap)
{
  for (guint r = ledger->n_runs_of[FD_BEFORE]; r < ledger->n_runs; r++)
    self->logs[r] += gap - self->gap;
  settle (self, ledger);
}

double
fd_run_scales_get_factor (const FdRunScales *self, const FdLedger *ledger)
{
  return fd_ledger_mean (ledger, self->divisors, FD_AFTER) /
         fd_ledger_mean (ledger, self->divisors, FD_BEFORE);
}
