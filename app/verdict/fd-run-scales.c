/* The functions' own costs vote on each run's scale. The sides are then set apart by a common factor only if
 * most of the run agrees on it, and no sizable part kept its raw cost. */

#include "verdict/fd-run-scales.h"

#include "stats/fd-statistics.h"

#include <math.h>

#define FEWEST_WITNESSES 5
#define FEWEST_SAMPLES 5

/* Without samples, a function is taken to be as steady as if the run had so many. */
#define NOTIONAL_SAMPLES 2000

/* Functions follow the machine's speed only to about a tenth, so no size makes one's word count for more. */
#define WITNESS_VARIANCE 0.01

/* A slower machine is not uniformly slower: by so much of its slowdown, functions differ from each other. */
#define UNEVENNESS 0.2

/* In standard deviations: how far a vote may stray, and how far off a difference is sure. */
#define OUTLIER 2
#define SURE 3

/* A median between two groups of votes has moved into one of them after so many counts. */
#define N_RECOUNTS 8

/* A factor whose log has a larger standard error is used only if it clearly differs from 1. */
#define LARGEST_ERROR 0.08

/* The most that two runs are assumed to differ by when no scale could be estimated; and the least, for sides
 * that were recorded apart. */
#define LARGEST_DOUBT 0.15
#define LEAST_DOUBT_APART 0.2

/* A part that stayed as it was must hold this share of the shorter side, and is looked for only beside a gap
 * this large. Its log has about this much noise beyond sampling. */
#define SMALLEST_STILL_PART 0.04
#define SMALLEST_GAP 0.15
#define STILL_NOISE 0.04

/* It moved by at most this part of what the rest did. If the sides differ no more than runs do, only a part
 * that hardly moved at all is no accident of a noisy machine. */
#define STILL_WHERE_SIDES_DIFFER 0.4
#define STILL 0.1

/* There is no common factor if, beyond what noise explains, this share of the run seems to have stayed. */
#define LARGEST_SHARE_LEFT_BEHIND 0.1

/* A function whose self value tells how slow each run was. */
typedef struct {
  const double *row;
  double mean_log;
  double weight;
} Witness;

static FdRunScales *
new_scales (const FdCostTable *table)
{
  FdRunScales *self = g_new0 (FdRunScales, 1);

  self->logs = g_new0 (double, table->n_runs);
  self->divisors = g_new (double, table->n_runs);
  return self;
}

static FdRunScales *
settle (FdRunScales *self, const FdCostTable *table)
{
  double mean = 0;

  for (guint r = 0; r < table->n_runs; r++)
    mean += self->logs[r] / table->n_runs;
  for (guint r = 0; r < table->n_runs; r++) {
    self->logs[r] -= mean;
    self->divisors[r] = exp (self->logs[r]);
  }
  self->gap = fd_cost_table_gap (table, self->logs);
  self->factor = exp (fd_cost_table_log_ratio (table, self->divisors));
  return self;
}

/* Moves the sides apart or together, and leaves the differences within each as they are. */
static void
set_gap (FdRunScales *self, const FdCostTable *table, double gap)
{
  for (guint r = table->n_runs_of[FD_BEFORE]; r < table->n_runs; r++)
    self->logs[r] += gap - self->gap;
  settle (self, table);
}

/* In the mean run of one side. */
static double
count_samples (const FdCostTable *table, const double *row, FdSide side)
{
  if (table->periods[side] > 0)
    return fd_cost_table_count (table, row, side) / table->n_runs_of[side];
  return NOTIONAL_SAMPLES * fd_cost_table_mean (table, row, side) /
         fd_cost_table_mean (table, table->whole, side);
}

static double
count_mean_samples (const FdCostTable *table, const double *row)
{
  return (count_samples (table, row, FD_BEFORE) + count_samples (table, row, FD_AFTER)) / 2;
}

/* The variance that sampling gives the log of the row's After over its Before. */
static double
sampling_variance (const FdCostTable *table, const double *row)
{
  return 1 / (count_samples (table, row, FD_BEFORE) * table->n_runs_of[FD_BEFORE]) +
         1 / (count_samples (table, row, FD_AFTER) * table->n_runs_of[FD_AFTER]);
}

static double
share_of (const FdCostTable *table, const double *row, FdSide side)
{
  return fd_cost_table_mean (table, row, side) / fd_cost_table_mean (table, table->whole, side);
}

static GArray *
find_witnesses (const FdCostTable *table)
{
  GArray *witnesses = g_array_new (FALSE, FALSE, sizeof (Witness));

  for (FdId i = 0; i < table->n_rows; i++) {
    const double *row = fd_cost_table_row (table, i, FD_SELF);
    double count = count_mean_samples (table, row);
    Witness witness = { row, 0, 1 / (1 / count + WITNESS_VARIANCE) };

    if (!(count >= FEWEST_SAMPLES))
      continue;
    for (guint r = 0; r < table->n_runs; r++)
      witness.mean_log += log (row[r]) / table->n_runs;
    if (isfinite (witness.mean_log))
      g_array_append_val (witnesses, witness);
  }
  return witnesses;
}

/* The mean of the votes that lie near `middle`. A vote's variance is the inverse of its weight. */
static double
count_votes (const GArray *votes, double middle)
{
  double sum = 0;
  double weight = 0;

  for (guint i = 0; i < votes->len; i++) {
    const FdWeighted *vote = &g_array_index (votes, FdWeighted, i);

    if (fabs (vote->value - middle) <= OUTLIER / sqrt (vote->weight)) {
      sum += vote->weight * vote->value;
      weight += vote->weight;
    }
  }
  return weight > 0 ? sum / weight : middle;
}

static double
estimate_run (const GArray *witnesses, guint run)
{
  g_autoptr (GArray) votes = g_array_sized_new (FALSE, FALSE, sizeof (FdWeighted), witnesses->len);

  for (guint i = 0; i < witnesses->len; i++) {
    const Witness *witness = &g_array_index (witnesses, Witness, i);
    FdWeighted vote = { log (witness->row[run]) - witness->mean_log, witness->weight };

    g_array_append_val (votes, vote);
  }
  return count_votes (votes, fd_weighted_median (votes));
}

/* The standard error of the gap. */
static double
find_error (const FdCostTable *table, const GArray *witnesses)
{
  double weight = 0;

  for (guint i = 0; i < witnesses->len; i++)
    weight += g_array_index (witnesses, Witness, i).weight;
  return sqrt (fd_cost_table_gap_variance (table) / weight);
}

/* In each run's votes, a function that changed strays by only half of its change. So many that changed alike
 * can pull the scales their way, which they cannot do to a vote on the whole changes. */
static void
undo_pull (FdRunScales *self, const FdCostTable *table, const GArray *witnesses)
{
  g_autoptr (GArray) gaps = g_array_sized_new (FALSE, FALSE, sizeof (FdWeighted), witnesses->len);

  for (guint i = 0; i < witnesses->len; i++) {
    const Witness *witness = &g_array_index (witnesses, Witness, i);

    g_array_append_vals (gaps,
                         &(FdWeighted){ fd_cost_table_log_ratio (table, witness->row), witness->weight }, 1);
  }

  double gap = fd_weighted_median (gaps);
  for (guint i = 0; i < N_RECOUNTS; i++)
    gap = count_votes (gaps, gap);
  if (fabs (self->gap) - fabs (gap) > SURE * find_error (table, witnesses))
    set_gap (self, table, gap);
}

/* Of the own costs that are left and large enough to tell, the part that moved by the gap. It is measured on
 * the side where it is larger, so that one function that swamps the other side does not outvote the rest. */
static double
measure_agreement (const FdCostTable *table, double gap)
{
  double agreed[FD_N_SIDES] = { 0 };
  double all[FD_N_SIDES] = { 0 };

  for (FdId i = 0; i < table->n_rows; i++) {
    const double *row = fd_cost_table_row (table, i, FD_SELF);
    double variance = sampling_variance (table, row) + WITNESS_VARIANCE + fd_square (UNEVENNESS * gap);
    double straying = fabs (fd_cost_table_log_ratio (table, row) - gap);

    for (FdSide side = 0; count_mean_samples (table, row) >= FEWEST_SAMPLES && side < FD_N_SIDES; side++) {
      all[side] += fd_cost_table_mean (table, row, side);
      if (isfinite (straying) && straying <= OUTLIER * sqrt (variance))
        agreed[side] += fd_cost_table_mean (table, row, side);
    }
  }
  return fmax (agreed[FD_BEFORE] / all[FD_BEFORE], agreed[FD_AFTER] / all[FD_AFTER]);
}

/* A gap halfway between a part that moved and one that stayed is near enough to both to be agreed on. */
static gboolean
leaves_much_behind (const FdCostTable *table, const GArray *witnesses, double gap)
{
  double surplus = 0;

  for (guint i = 0; fabs (gap) >= SMALLEST_GAP && i < witnesses->len; i++) {
    const double *row = g_array_index (witnesses, Witness, i).row;
    double deviation = sqrt (sampling_variance (table, row) + WITNESS_VARIANCE);
    double by_chance = erfc (fabs (gap) / 2 / deviation / G_SQRT2) / 2;
    gboolean seems_still = fd_cost_table_log_ratio (table, row) / gap < 0.5;

    surplus += share_of (table, row, gap > 0 ? FD_BEFORE : FD_AFTER) * (seems_still - by_chance);
  }
  return surplus > LARGEST_SHARE_LEFT_BEHIND;
}

typedef struct {
  const FdCostTable *table;
  double gap;
  double largest_move;
  double contrast; /* Of the best part so far, whose own gap follows. */
  double still_gap;
} StillSearch;

static gboolean
surely_lags (const FdCostTable *table, const double *row, double gap, double deviations)
{
  double lag = (gap - fd_cost_table_log_ratio (table, row)) * copysign (1, gap);

  return lag > deviations * sqrt (sampling_variance (table, row) + fd_square (STILL_NOISE));
}

static void
consider_part (StillSearch *self, const double *row)
{
  double share = share_of (self->table, row, self->gap > 0 ? FD_BEFORE : FD_AFTER);
  double gap = fd_cost_table_log_ratio (self->table, row);

  /* As with culprits, the best is the one in which the contrast is most concentrated. */
  double contrast = fabs (self->gap - gap) * sqrt (share);
  if (share >= SMALLEST_STILL_PART && fabs (gap) <= self->largest_move && contrast > self->contrast &&
      surely_lags (self->table, row, self->gap, SURE + 1)) {
    self->contrast = contrast;
    self->still_gap = gap;
  }
}

/* Functions that stayed behind may have no caller in common. */
static double *
add_up_laggards (const FdCostTable *table, const GArray *witnesses, double gap)
{
  double *sum = g_new0 (double, table->n_columns);

  for (guint i = 0; i < witnesses->len; i++) {
    const double *row = g_array_index (witnesses, Witness, i).row;

    for (guint c = 0; surely_lags (table, row, gap, OUTLIER) && c < table->n_columns; c++)
      sum[c] += row[c];
  }
  return sum;
}

static gboolean
sides_differ (const FdRunScales *self, const FdCostTable *table)
{
  double variance = fd_cost_table_lacks_runs (table) ? fd_square (FD_RUN_NOISE)
                                                     : fd_cost_table_covary (table, self->logs, self->logs) /
                                                           fd_cost_table_degrees (table);

  return fabs (self->gap) > SURE * sqrt (variance * fd_cost_table_gap_variance (table));
}

/* Scales that follow most of the run would hide a regression in most of the run. But a machine that drifts
 * can leave alone the code that waits on its own results, so there a still part proves nothing. */
static gboolean
find_still_part (const FdRunScales *self, const FdCostTable *table, const GArray *witnesses, double *gap)
{
  double part = sides_differ (self, table) ? STILL_WHERE_SIDES_DIFFER : STILL;
  StillSearch search = { table, self->gap, part * fabs (self->gap), 0, 0 };

  if (fabs (self->gap) < (fd_cost_table_may_drift (table) ? OUTLIER * FD_DRIFT : SMALLEST_GAP))
    return FALSE;

  g_autofree double *laggards = add_up_laggards (table, witnesses, self->gap);
  consider_part (&search, laggards);
  for (FdId i = 0; i < table->n_rows; i++) {
    for (FdValueKind kind = 0; kind < FD_N_VALUE_KINDS; kind++) {
      g_autofree double *outside =
          fd_cost_table_subtract (table, table->rest, fd_cost_table_row (table, i, kind));

      consider_part (&search, fd_cost_table_row (table, i, kind));
      consider_part (&search, outside);
    }
  }
  *gap = search.still_gap;
  return search.contrast > 0;
}

/* Whatever moved all functions alike moved them no further than the steadiest one went. */
static double
bound_common_move (const FdCostTable *table, const GArray *witnesses)
{
  gboolean may_drift = fd_cost_table_may_drift (table);
  double bound = may_drift ? FD_DRIFT : LARGEST_DOUBT;

  for (guint i = 0; i < witnesses->len; i++)
    bound = fmin (bound, fabs (fd_cost_table_log_ratio (table, g_array_index (witnesses, Witness, i).row)));
  if (may_drift)
    return fmax (bound, LEAST_DOUBT_APART);
  return fd_cost_table_lacks_runs (table) ? bound : 0;
}

static FdRunScales *
new_unscaled (const FdCostTable *table, const GArray *witnesses)
{
  FdRunScales *self = settle (new_scales (table), table);

  self->doubt = bound_common_move (table, witnesses);
  return self;
}

FdRunScales *
fd_run_scales_estimate (const FdCostTable *table)
{
  g_autoptr (GArray) witnesses = find_witnesses (table);
  g_autoptr (FdRunScales) self = new_scales (table);
  double still_gap = 0;

  if (witnesses->len < FEWEST_WITNESSES)
    return new_unscaled (table, witnesses);

  for (guint r = 0; r < table->n_runs; r++)
    self->logs[r] = estimate_run (witnesses, r);
  settle (self, table)->is_estimated = TRUE;
  undo_pull (self, table, witnesses);
  if (find_still_part (self, table, witnesses, &still_gap)) {
    self->bulk_effect = self->gap - still_gap;
    set_gap (self, table, still_gap);
    self->factor = 1;
    return g_steal_pointer (&self);
  }

  double error = find_error (table, witnesses);
  double agreement = measure_agreement (table, self->gap);
  gboolean is_clear = fabs (self->gap) > OUTLIER * error;
  if (!(agreement > 0.5) || (!is_clear && error > LARGEST_ERROR))
    return new_unscaled (table, witnesses);

  double rest = fmax (share_of (table, table->rest, FD_BEFORE), share_of (table, table->rest, FD_AFTER));
  self->is_agreed = agreement * rest > 0.5 && !leaves_much_behind (table, witnesses, self->gap);
  if (!is_clear || !self->is_agreed)
    self->factor = 1;
  return g_steal_pointer (&self);
}

FdRunScales *
fd_run_scales_new_fixed (const FdCostTable *table, double factor)
{
  FdRunScales *self = new_scales (table);

  set_gap (self, table, log (factor));
  self->factor = factor;
  return self;
}

FdRunScales *
fd_run_scales_new_from_totals (const FdCostTable *table)
{
  FdRunScales *self = new_scales (table);

  for (guint r = 0; r < table->n_runs; r++) {
    double mean = fd_cost_table_mean (table, table->whole, fd_cost_table_side_of (table, r));

    self->logs[r] = log (table->whole[r] > 0 ? table->whole[r] : mean);
  }
  settle (self, table)->factor = fd_cost_table_mean (table, table->whole, FD_AFTER) /
                                 fd_cost_table_mean (table, table->whole, FD_BEFORE);
  return self;
}

void
fd_run_scales_free (FdRunScales *self)
{
  g_free (self->logs);
  g_free (self->divisors);
  g_free (self);
}
