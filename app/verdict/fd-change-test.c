/* Tells a row's change from its noise. Rows are compared by the logs of their values, so a standard deviation
 * here is a relative one. docs/findings.md explains the method. */

#include "verdict/fd-change-test.h"

#include "stats/fd-statistics.h"

#include <math.h>

/* How much a function varies between runs at the least, beyond sampling and the run's scale. */
#define STEADIEST 0.03

/* The same for a whole run, beside the other run of its round. */
#define STEADIEST_ROUND 0.005

/* The same for a function whose sides ran together. A timer then also hits it more evenly than chance would,
 * so only this part of the variance of chance is assumed. */
#define STEADIEST_TOGETHER 0.007
#define LEAST_OF_CHANCE 0.5

/* A timed slice takes the whole of any stall, and a single run cannot show that. */
#define LONE_TIMED_NOISE 0.08
#define LONE_TIMED_GRAIN 0.001

/* Nor can it show that page faults cost several times as much in one run as in the next. */
#define LONE_PAGE_FAULT_NOISE 2.0

/* Or that a stall puts about so many samples in a row on one stack. */
#define LONE_BURST 3

/* A slower machine is not uniformly slower: by so much of its slowdown, functions differ from each other. */
#define UNEVENNESS 0.4
#define SLOPE_SPREAD 0.7

/* Between sides that were recorded apart, functions differ a little even where the machine's speed is the
 * same. */
#define NOISE_APART 0.08

/* What is assumed about the noise counts as so many runs. */
#define PRIOR_DEGREES 4

/* The share of a run that is added to a value before its log is taken, where no sample gives a grain. */
#define FINEST_GRAIN 1e-4

/* Rows that scatter by more than this, as a ratio of variances, have changed. */
#define LARGEST_EXCESS 16

/* The median of a few selves is itself uncertain by about this factor. */
#define SELVES_MARGIN 1.5

#define FEWEST_ROWS_TO_CALIBRATE 5
#define FEWEST_SAMPLES_TO_CALIBRATE 10
#define DEGREES_IN_A_ROW 2 /* One from each side. */
#define MEDIAN_OF_SQUARED_NORMAL 0.455
#define KNOWN_NOISE G_MAXUINT

double
fd_change_test_mean (const FdChangeTest *self, const double *row, FdSide side)
{
  return fd_cost_table_mean (self->table, row, side) /
         fd_cost_table_mean (self->table, self->scales->divisors, side);
}

void
fd_change_test_init (FdChangeTest *self, const FdCostTable *table, const FdRunScales *scales)
{
  *self = (FdChangeTest){ table, scales, 0, 1, KNOWN_NOISE, g_new (double, table->n_runs) };
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    self->run_size += fd_change_test_mean (self, table->whole, side) / (double) FD_N_SIDES;
}

void
fd_change_test_clear (FdChangeTest *self)
{
  g_clear_pointer (&self->logs, g_free);
}

static gboolean
is_lone_timing (const FdCostTable *table)
{
  return table->measure == FD_MEASURE_TIMED && fd_cost_table_lacks_runs (table);
}

/* The scaled weight of one of the row's samples. */
static double
find_grain (const FdChangeTest *self, const double *row)
{
  const FdCostTable *table = self->table;
  double grain = 0;

  if (is_lone_timing (table))
    return LONE_TIMED_GRAIN * self->run_size + table->stall;
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    grain += fd_cost_table_period (table, row, side) /
             fd_cost_table_mean (table, self->scales->divisors, side) / table->n_runs_of[side];
  return grain / fd_cost_table_gap_variance (table) + table->stall;
}

/* The variance of one run's log at the least. */
static double
least_variance (const FdChangeTest *self, double grain, double size)
{
  if (self->table->measure == FD_MEASURE_EXACT)
    return (double) G_MINFLOAT;
  if (self->table->is_together)
    return LEAST_OF_CHANCE * grain / size + fd_square (STEADIEST_TOGETHER);
  return grain / size + fd_square (is_lone_timing (self->table) ? LONE_TIMED_NOISE : STEADIEST);
}

/* The size at which a test of logs agrees with one of square roots, which holds for small counts too. */
static double
middle_size (double first, double second)
{
  double log_ratio = log (second / first) / 2;

  return fabs (log_ratio) < 1e-6 ? first : fd_square ((sqrt (second) - sqrt (first)) / log_ratio);
}

static double
moderate (const FdChangeTest *self, double floor, double squares, guint degrees)
{
  return fmax (floor, (squares + PRIOR_DEGREES * self->excess * floor) / (degrees + PRIOR_DEGREES));
}

static void
conclude (FdMeasuredChange *change, double variance, guint degrees_of_freedom)
{
  change->error = sqrt (variance);
  change->degrees_of_freedom = degrees_of_freedom;
  change->p = fd_student_p (change->effect / change->error, degrees_of_freedom);
}

/* The part of a gap's variance that the scale's own faults cause, where runs cannot show it. */
static double
scale_variance (const FdChangeTest *self)
{
  const FdRunScales *scales = self->scales;
  double slowdown = scales->is_estimated ? fmin (fabs (scales->gap), G_LN2) : 0;
  gboolean is_apart = scales->is_estimated && fd_cost_table_may_drift (self->table);
  gboolean is_uneven = is_apart || fd_cost_table_lacks_runs (self->table);

  return fd_square (scales->doubt) + (is_uneven ? fd_square (UNEVENNESS * slowdown) : 0) +
         (is_apart ? fd_square (NOISE_APART) : 0);
}

/* Learns how the row follows the machine's speed, and takes that out. */
static FdMeasuredChange
adjust_for_speed (const FdChangeTest *self, FdMeasuredChange change, double floor, double squares)
{
  const FdCostTable *table = self->table;
  const FdRunScales *scales = self->scales;
  double spread = fd_cost_table_covary (table, scales->logs, scales->logs);
  double damped_spread = spread + floor / fd_square (SLOPE_SPREAD);
  double product = fd_cost_table_covary (table, scales->logs, self->logs);
  double slope = product / damped_spread;
  double left = squares - 2 * slope * product + fd_square (slope) * spread;
  guint degrees = fd_cost_table_degrees (table) - 1;

  change.effect -= slope * scales->gap;
  change.surprise = left / degrees / floor;
  conclude (&change,
            moderate (self, floor, left, degrees) *
                    (fd_cost_table_gap_variance (table) + fd_square (scales->gap) / damped_spread) +
                scale_variance (self),
            degrees + PRIOR_DEGREES);
  return change;
}

/* Whether the sides differ in speed by no more than the runs of one side do. */
static gboolean
sides_overlap (const FdChangeTest *self)
{
  const FdCostTable *table = self->table;
  double spread =
      fd_cost_table_covary (table, self->scales->logs, self->scales->logs) / fd_cost_table_degrees (table);

  return fd_square (self->scales->gap / 2) <= fd_cost_table_gap_variance (table) * spread;
}

static FdMeasuredChange
test_by_runs (const FdChangeTest *self, FdMeasuredChange plain, double floor, double squares)
{
  guint degrees = fd_cost_table_degrees (self->table);

  plain.surprise = squares / degrees / floor;
  conclude (&plain,
            moderate (self, floor, squares, degrees) * fd_cost_table_gap_variance (self->table) +
                scale_variance (self),
            degrees + PRIOR_DEGREES);
  if (!self->scales->is_estimated || self->table->is_together)
    return plain;

  FdMeasuredChange adjusted = adjust_for_speed (self, plain, floor, squares);
  if (sides_overlap (self))
    return adjusted;

  /* A longer run cannot be told from a slower machine, so the change must hold for both. */
  FdMeasuredChange weaker = adjusted.p > plain.p ? adjusted : plain;
  if (adjusted.effect * plain.effect < 0)
    weaker.p = 1;
  return weaker;
}

static FdMeasuredChange
test_by_other_rows (const FdChangeTest *self, FdMeasuredChange change, double floor, double squares)
{
  const FdCostTable *table = self->table;
  double expected = floor * fd_cost_table_gap_variance (table) + scale_variance (self);
  double seen =
      table->n_runs > 2 ? squares / fd_cost_table_degrees (table) * fd_cost_table_gap_variance (table) : 0;
  double straying = fmin (fabs (change.effect), fabs (change.effect - self->scales->bulk_effect));

  change.surprise = fd_square (straying) / expected / MEDIAN_OF_SQUARED_NORMAL;
  conclude (&change, fmax (self->excess * expected, seen), self->degrees);
  return change;
}

/* Even exact counts vary where the program does not do the same each time. */
static FdMeasuredChange
test_exact (const FdChangeTest *self, FdMeasuredChange change, double floor, double squares)
{
  guint degrees = fd_cost_table_degrees (self->table);

  conclude (&change, fmax (floor, squares / MAX (degrees, 1)) * fd_cost_table_gap_variance (self->table),
            degrees > 0 ? degrees : KNOWN_NOISE);
  return change;
}

FdMeasuredChange
fd_change_test_run (const FdChangeTest *self, const double *row)
{
  const FdCostTable *table = self->table;
  double grain = find_grain (self, row);
  double offset = grain > 0 ? grain : FINEST_GRAIN * self->run_size;
  FdMeasuredChange change = { .means = { fd_change_test_mean (self, row, FD_BEFORE),
                                         fd_change_test_mean (self, row, FD_AFTER) } };

  for (guint r = 0; r < table->n_runs; r++)
    self->logs[r] = log (fmax (row[r], 0) / self->scales->divisors[r] + offset);
  change.effect = fd_cost_table_gap (table, self->logs);

  double size =
      middle_size (fmax (change.means[FD_BEFORE], 0) + offset, fmax (change.means[FD_AFTER], 0) + offset);
  double floor = least_variance (self, grain, size);
  double squares = fd_cost_table_covary (table, self->logs, self->logs);

  if (table->measure == FD_MEASURE_EXACT)
    return test_exact (self, change, floor, squares);
  if (!fd_cost_table_lacks_runs (table))
    return test_by_runs (self, change, floor, squares);
  floor += fd_square (LONE_PAGE_FAULT_NOISE * fd_cost_table_page_fault_share (table, row)) +
           fd_square (table->measure == FD_MEASURE_TIMED ? 0 : LONE_BURST * grain / size);
  return test_by_other_rows (self, change, floor, squares);
}

static gboolean
tells_noise (const FdChangeTest *self, const double *row)
{
  double size = (fd_change_test_mean (self, row, FD_BEFORE) + fd_change_test_mean (self, row, FD_AFTER)) / 2;

  return size >= FEWEST_SAMPLES_TO_CALIBRATE * find_grain (self, row);
}

/* New and removed code says nothing about noise. What is assumed counts as `n_assumed` rows. */
static double
find_typical_surprise (const FdChangeTest *self, const GPtrArray *rows, guint n_assumed)
{
  g_autoptr (GArray) surprises = g_array_new (FALSE, FALSE, sizeof (FdWeighted));

  for (guint i = 0; i < rows->len; i++) {
    const double *row = g_ptr_array_index (rows, i);
    FdMeasuredChange change = fd_change_test_run (self, row);
    FdWeighted surprise = { change.surprise, 1 };

    if (tells_noise (self, row) && change.means[FD_BEFORE] > 0 && change.means[FD_AFTER] > 0)
      g_array_append_val (surprises, surprise);
  }
  if (surprises->len < FEWEST_ROWS_TO_CALIBRATE)
    return 1;
  g_array_append_vals (surprises, &(FdWeighted){ 1, n_assumed }, 1);
  return fd_weighted_median (surprises);
}

/* One change moves every caller above it, and those can be most of the rows. So the selves, which share no
 * stack, must bear the noise out. */
void
fd_change_test_calibrate (FdChangeTest *self, const GPtrArray *rows, const GPtrArray *selves)
{
  double surprise = fmin (find_typical_surprise (self, rows, 0),
                          SELVES_MARGIN * find_typical_surprise (self, selves, PRIOR_DEGREES));

  self->excess = CLAMP (surprise, 1, LARGEST_EXCESS);
  self->degrees = PRIOR_DEGREES;
  for (guint i = 0; i < selves->len; i++)
    self->degrees += tells_noise (self, g_ptr_array_index (selves, i)) ? DEGREES_IN_A_ROW : 0;
}

/* The variance of one run's log total at the least. */
static double
least_variance_of_total (const FdCostTable *table)
{
  double noise = table->is_paired ? STEADIEST_ROUND : STEADIEST;
  double variance = 0;

  if (table->measure == FD_MEASURE_EXACT)
    return (double) G_MINFLOAT;
  if (table->evidence->run_noise > 0)
    return fd_square (fmax (table->evidence->run_noise, STEADIEST));
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    if (table->periods[side] > 0)
      variance +=
          table->n_runs_of[side] / fd_cost_table_count (table, table->whole, side) / (double) FD_N_SIDES;

  /* A timer counts a whole run to within a sample; but only runs that ran together can show that. */
  return (table->is_together ? fd_square (variance) : variance) +
         fd_square (fd_cost_table_lacks_runs (table) ? FD_RUN_NOISE : noise);
}

/* Whole runs are far noisier than functions are beside each other, so nothing assumed may lower what the runs
 * show. */
static void
conclude_for_runs (FdMeasuredChange *change, const FdCostTable *table, const double *values, double floor,
                   double unseen)
{
  guint degrees = fd_cost_table_degrees (table);
  double seen = degrees > 0 ? fd_cost_table_covary (table, values, values) / degrees : 0;
  double variance = fmax (seen, floor) * fd_cost_table_gap_variance (table) + unseen;

  if (degrees == 0 || unseen > 0 || fd_cost_table_lacks_runs (table))
    conclude (change, variance, KNOWN_NOISE);
  else
    conclude (change, variance, seen < floor ? degrees + PRIOR_DEGREES : degrees);
}

FdMeasuredChange
fd_test_gap (const FdCostTable *table, const double *values, double floor, double unseen)
{
  FdMeasuredChange change = { .effect = fd_cost_table_gap (table, values) };

  conclude_for_runs (&change, table, values, floor, unseen);
  return change;
}

FdMeasuredChange
fd_test_total (const FdCostTable *table, double drift)
{
  g_autofree double *logs = g_new (double, table->n_runs);
  FdMeasuredChange change = { .effect = fd_cost_table_log_ratio (table, table->whole) };

  for (FdSide side = 0; side < FD_N_SIDES; side++)
    change.means[side] = fd_cost_table_mean (table, table->whole, side);
  for (guint r = 0; r < table->n_runs; r++)
    logs[r] = log (fmax (table->whole[r], FINEST_GRAIN * change.means[fd_cost_table_side_of (table, r)]));
  conclude_for_runs (&change, table, logs, least_variance_of_total (table), fd_square (drift));
  return change;
}
