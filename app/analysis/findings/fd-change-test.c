/* Rows are compared by the logs of their values, so a standard deviation here is a relative one.
 * docs/findings.md explains the method. */

#include "analysis/findings/fd-change-test.h"

#include "stats/fd-statistics.h"

#include <math.h>

/* How much a function varies between runs at the least, beyond sampling and the run's scale. */
#define STEADIEST 0.03

/* A timed slice takes the whole of any stall, and a single run cannot show that. */
#define LONE_TIMED_NOISE 0.08
#define LONE_TIMED_GRAIN 0.001

/* Nor can it show that page faults cost several times as much in one run as in the next. */
#define LONE_PAGE_FAULT_NOISE 1.0

/* Or that a stall puts about so many samples in a row on one stack. */
#define LONE_BURST 4

/* A slower machine is not uniformly slower: by so much of its slowdown, functions differ from each other. */
#define UNEVENNESS 0.2
#define SLOPE_SPREAD 0.7

/* What is assumed about the noise counts as so many runs. */
#define PRIOR_DEGREES 4

/* How much whole runs of one build differ on a busy machine, and the chance of calling that a change. */
#define RUN_NOISE 0.11
#define RUN_ALARM_RATE 0.01

/* The share of a run that is added to a value before its log is taken, where no sample gives a grain. */
#define FINEST_GRAIN 1e-4

/* Rows that scatter by more than this, as a ratio of variances, have changed. */
#define LARGEST_EXCESS 16

/* The median of a few selves is itself uncertain by about this factor. */
#define SELVES_MARGIN 1.5

#define FEWEST_ROWS_TO_CALIBRATE 5
#define FEWEST_SAMPLES_TO_CALIBRATE 10
#define MEDIAN_OF_SQUARED_NORMAL 0.455
#define KNOWN_NOISE G_MAXUINT

gboolean
fd_lacks_runs (const FdLedger *ledger)
{
  return ledger->measure != FD_MEASURE_EXACT &&
         MIN (ledger->n_runs_of[FD_BEFORE], ledger->n_runs_of[FD_AFTER]) < FD_ENOUGH_RUNS;
}

/* The variance of a gap between the sides' means, for a variance of 1 in each run. */
static double
gap_variance (const FdLedger *ledger)
{
  return 1.0 / ledger->n_runs_of[FD_BEFORE] + 1.0 / ledger->n_runs_of[FD_AFTER];
}

/* The sum of products of the two, each measured from the mean of its run's side. */
static double
covary (const FdLedger *ledger, const double *first, const double *second)
{
  double first_means[] = { fd_ledger_mean (ledger, first, FD_BEFORE),
                           fd_ledger_mean (ledger, first, FD_AFTER) };
  double second_means[] = { fd_ledger_mean (ledger, second, FD_BEFORE),
                            fd_ledger_mean (ledger, second, FD_AFTER) };
  double sum = 0;

  for (guint r = 0; r < ledger->n_runs; r++) {
    FdSide side = fd_ledger_side_of (ledger, r);

    sum += (first[r] - first_means[side]) * (second[r] - second_means[side]);
  }
  return sum;
}

double
fd_change_test_mean (const FdChangeTest *self, const double *row, FdSide side)
{
  return fd_ledger_mean (self->ledger, row, side) /
         fd_ledger_mean (self->ledger, self->scales->divisors, side);
}

void
fd_change_test_init (FdChangeTest *self, const FdLedger *ledger, const FdRunScales *scales)
{
  *self = (FdChangeTest){ ledger, scales, 0, 1, g_new (double, ledger->n_runs) };
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    self->run_size += fd_change_test_mean (self, ledger->whole, side) / FD_N_SIDES;
}

void
fd_change_test_clear (FdChangeTest *self)
{
  g_clear_pointer (&self->logs, g_free);
}

static gboolean
is_lone_timing (const FdLedger *ledger)
{
  return ledger->measure == FD_MEASURE_TIMED && fd_lacks_runs (ledger);
}

/* The scaled weight of one of the row's samples. */
static double
find_grain (const FdChangeTest *self, const double *row)
{
  const FdLedger *ledger = self->ledger;
  double grain = 0;

  if (is_lone_timing (ledger))
    return LONE_TIMED_GRAIN * self->run_size;
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    grain += fd_ledger_period (ledger, row, side) / fd_ledger_mean (ledger, self->scales->divisors, side) /
             ledger->n_runs_of[side];
  return grain / gap_variance (ledger);
}

/* The variance of one run's log at the least. */
static double
least_variance (const FdChangeTest *self, double grain, double size)
{
  if (self->ledger->measure == FD_MEASURE_EXACT)
    return (double) G_MINFLOAT;
  return grain / size + fd_square (is_lone_timing (self->ledger) ? LONE_TIMED_NOISE : STEADIEST);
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

/* Learns how the row follows the machine's speed, and takes that out. */
static FdMeasuredChange
adjust_for_speed (const FdChangeTest *self, FdMeasuredChange change, double floor, double squares)
{
  const FdLedger *ledger = self->ledger;
  const FdRunScales *scales = self->scales;
  double spread = covary (ledger, scales->logs, scales->logs);
  double damped_spread = spread + floor / fd_square (SLOPE_SPREAD);
  double product = covary (ledger, scales->logs, self->logs);
  double slope = product / damped_spread;
  double left = squares - 2 * slope * product + fd_square (slope) * spread;
  guint degrees = ledger->n_runs - 3;

  change.effect -= slope * scales->gap;
  change.surprise = left / degrees / floor;
  conclude (&change,
            moderate (self, floor, left, degrees) *
                (gap_variance (ledger) + fd_square (scales->gap) / damped_spread),
            degrees + PRIOR_DEGREES);
  return change;
}

/* Whether the sides differ in speed by no more than the runs of one side do. */
static gboolean
sides_overlap (const FdChangeTest *self)
{
  const FdLedger *ledger = self->ledger;
  double spread = covary (ledger, self->scales->logs, self->scales->logs) / (ledger->n_runs - 2);

  return fd_square (self->scales->gap / 2) <= gap_variance (ledger) * spread;
}

static FdMeasuredChange
test_by_runs (const FdChangeTest *self, FdMeasuredChange plain, double floor, double squares)
{
  guint degrees = self->ledger->n_runs - 2;

  plain.surprise = squares / degrees / floor;
  conclude (&plain, moderate (self, floor, squares, degrees) * gap_variance (self->ledger),
            degrees + PRIOR_DEGREES);
  if (!self->scales->is_estimated)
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

/* The part of a gap's variance that the scale's own faults cause, where runs cannot show it. */
static double
scale_variance (const FdChangeTest *self)
{
  const FdRunScales *scales = self->scales;
  double slowdown = scales->is_estimated ? fmin (fabs (scales->gap), G_LN2) : 0;

  return fd_square (UNEVENNESS * slowdown) + fd_square (scales->doubt);
}

static FdMeasuredChange
test_by_other_rows (const FdChangeTest *self, FdMeasuredChange change, double floor, double squares)
{
  const FdLedger *ledger = self->ledger;
  double expected = floor * gap_variance (ledger) + scale_variance (self);
  double seen = ledger->n_runs > 2 ? squares / (ledger->n_runs - 2) * gap_variance (ledger) : 0;
  double straying = fmin (fabs (change.effect), fabs (change.effect - self->scales->bulk_effect));

  change.surprise = fd_square (straying) / expected / MEDIAN_OF_SQUARED_NORMAL;
  conclude (&change, fmax (self->excess * expected, seen), KNOWN_NOISE);
  return change;
}

/* Even exact counts vary where the program does not do the same each time. */
static FdMeasuredChange
test_exact (const FdChangeTest *self, FdMeasuredChange change, double floor, double squares)
{
  guint degrees = self->ledger->n_runs - 2;

  conclude (&change, fmax (floor, squares / MAX (degrees, 1)) * gap_variance (self->ledger),
            degrees > 0 ? degrees : KNOWN_NOISE);
  return change;
}

FdMeasuredChange
fd_change_test_run (const FdChangeTest *self, const double *row)
{
  const FdLedger *ledger = self->ledger;
  double grain = find_grain (self, row);
  double offset = grain > 0 ? grain : FINEST_GRAIN * self->run_size;
  FdMeasuredChange change = { .means = { fd_change_test_mean (self, row, FD_BEFORE),
                                         fd_change_test_mean (self, row, FD_AFTER) } };

  for (guint r = 0; r < ledger->n_runs; r++)
    self->logs[r] = log (fmax (row[r], 0) / self->scales->divisors[r] + offset);
  change.effect = fd_ledger_gap (ledger, self->logs);

  double size =
      middle_size (fmax (change.means[FD_BEFORE], 0) + offset, fmax (change.means[FD_AFTER], 0) + offset);
  double floor = least_variance (self, grain, size);
  double squares = covary (ledger, self->logs, self->logs);

  if (ledger->measure == FD_MEASURE_EXACT)
    return test_exact (self, change, floor, squares);
  if (!fd_lacks_runs (ledger))
    return test_by_runs (self, change, floor, squares);
  floor += fd_square (LONE_PAGE_FAULT_NOISE * fd_ledger_page_fault_share (ledger, row)) +
           fd_square (ledger->measure == FD_MEASURE_TIMED ? 0 : LONE_BURST * grain / size);
  return test_by_other_rows (self, change, floor, squares);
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
    double size = (change.means[FD_BEFORE] + change.means[FD_AFTER]) / 2;

    if (size >= FEWEST_SAMPLES_TO_CALIBRATE * find_grain (self, row) && change.means[FD_BEFORE] > 0 &&
        change.means[FD_AFTER] > 0)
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
}

double
fd_change_test_resolve (const FdChangeTest *self, double share, double p)
{
  const FdLedger *ledger = self->ledger;
  double floor = least_variance (self, find_grain (self, ledger->whole), share * self->run_size);
  double variance = floor * gap_variance (ledger) + (fd_lacks_runs (ledger) ? scale_variance (self) : 0);
  guint degrees = fd_lacks_runs (ledger) ? KNOWN_NOISE : ledger->n_runs - 2 + PRIOR_DEGREES;

  return fd_student_bound (p, degrees) * sqrt (self->excess * variance);
}

gboolean
fd_moved_beyond_run_noise (const FdLedger *ledger, const double *row)
{
  g_autoptr (FdRunScales) unscaled = fd_run_scales_new_fixed (ledger, 1);
  g_auto (FdChangeTest) test = { 0 };

  fd_change_test_init (&test, ledger, unscaled);
  if (fd_lacks_runs (ledger))
    unscaled->doubt = RUN_NOISE * sqrt (gap_variance (ledger));
  return fd_change_test_run (&test, row).p < RUN_ALARM_RATE;
}
