/* Picks the set of stacks that best explains a change, strikes it, and looks again, so that each change
 * is named once and not by every frame above and below it. */

#include "analysis/findings/fd-culprit-search.h"

#include "analysis/findings/fd-anchor.h"
#include "analysis/findings/fd-candidates.h"
#include "stats/fd-statistics.h"

#include <math.h>

typedef struct {
  double first; /* The chance of any finding between sides that do not differ. */
  double later; /* A real change disturbs the code around it, through caches and alignment. */
} AlarmRates;

/* Noise that is only assumed has longer tails than noise that was seen. */
static const AlarmRates rates_with_runs = { 0.05, 0.0025 };
static const AlarmRates provisional_rates = { 0.03, 0.0002 };

/* As shares of the run. */
#define LARGEST_JIT_DRIFT 0.03
#define LARGEST_JIT_LUMP 0.1

#define INTERVAL_P 0.05

/* A suspect falls short of passing by at most so many times the least, and would be notable if it stood
 * alone. */
#define SUSPECT_RANGE 3
#define SUSPECT_P 0.05

typedef struct {
  FdLedger *ledger;
  const FdRunScales *scales;
  FdRunScales *estimate; /* NULL where the scales are given. */
  FdChangeTest test;
  GArray *candidates;
  GArray *found;
  gboolean prefers_names;
} Search;

/* A large change pulls the estimate its way, so it is made again from what each finding leaves. */
static void
estimate_scales (Search *self)
{
  g_autoptr (FdRunScales) estimate = fd_run_scales_estimate (self->ledger);

  if (self->estimate && !estimate->is_estimated)
    return;
  fd_anchor_scales (estimate, self->ledger);
  g_clear_pointer (&self->estimate, fd_run_scales_free);
  self->scales = self->estimate = g_steal_pointer (&estimate);
}

static void
test_candidates (Search *self)
{
  if (self->scales == self->estimate)
    estimate_scales (self);
  fd_change_test_clear (&self->test);
  fd_change_test_init (&self->test, self->ledger, self->scales);
  g_clear_pointer (&self->candidates, g_array_unref);
  self->candidates = fd_list_candidates (&self->test);
}

static gboolean
is_named (const Search *self, FdId function)
{
  for (guint i = 0; i < self->found->len; i++)
    if (g_array_index (self->found, FdFinding, i).function == function)
      return TRUE;
  return FALSE;
}

/* A JIT compiler moves cost between frames from run to run, and its runtime starts, compiles and collects
 * in lumps. Few runs cannot tell that from a change. */
static gboolean
may_be_jit_lump (const Search *self, const FdCandidate *candidate)
{
  const FdLedger *ledger = self->ledger;
  const double *means = candidate->change.means;

  if (ledger->is_jit_code == NULL || !fd_lacks_runs (ledger))
    return FALSE;

  gboolean is_steady =
      ledger->is_jit_code[candidate->function] && fmin (means[FD_BEFORE], means[FD_AFTER]) > 0;
  return fabs (fd_candidate_size (candidate)) <
         (is_steady ? LARGEST_JIT_DRIFT : LARGEST_JIT_LUMP) * self->test.run_size;
}

static const FdCandidate *
choose (const Search *self, const GPtrArray *choices)
{
  if (choices->len == 0)
    return NULL;
  return (self->prefers_names ? fd_choose_named_culprit : fd_choose_culprit) (choices, &self->test);
}

/* NULL if no candidate passes. */
static const FdCandidate *
pick_culprit (const Search *self, double alarm_rate)
{
  g_autoptr (GPtrArray) choices = g_ptr_array_new ();

  for (guint i = 0; i < self->candidates->len; i++) {
    FdCandidate *candidate = &g_array_index (self->candidates, FdCandidate, i);

    if (candidate->change.p <= alarm_rate * candidate->allowance &&
        fd_change_matters (&candidate->change, &self->test) && !is_named (self, candidate->function) &&
        !may_be_jit_lump (self, candidate))
      g_ptr_array_add (choices, candidate);
  }
  return choose (self, choices);
}

/* How far a candidate is from passing; infinite if it is not even suspect. */
static double
find_shortfall (const Search *self, const FdCandidate *candidate)
{
  gboolean is_suspect =
      candidate->change.p <= SUSPECT_P && fd_change_matters (&candidate->change, &self->test);

  return is_suspect ? candidate->change.p / candidate->allowance : HUGE_VAL;
}

static const FdCandidate *
pick_suspect (const Search *self)
{
  g_autoptr (GPtrArray) choices = g_ptr_array_new ();
  double least = HUGE_VAL;

  for (guint i = 0; i < self->candidates->len; i++)
    least = fmin (least, find_shortfall (self, &g_array_index (self->candidates, FdCandidate, i)));
  for (guint i = 0; isfinite (least) && i < self->candidates->len; i++)
    if (find_shortfall (self, &g_array_index (self->candidates, FdCandidate, i)) <= SUSPECT_RANGE * least)
      g_ptr_array_add (choices, &g_array_index (self->candidates, FdCandidate, i));
  return choose (self, choices);
}

/* The allowance that the largest candidates have; all of it, if the findings left none. */
static double
find_largest_allowance (const Search *self)
{
  double largest = self->candidates->len > 0 ? 0 : 1;

  for (guint i = 0; i < self->candidates->len; i++)
    largest = fmax (largest, g_array_index (self->candidates, FdCandidate, i).allowance);
  return largest;
}

static void
add_finding (GArray *findings, const FdCandidate *culprit, const FdLedger *ledger)
{
  FdFinding finding = {
    .function = culprit->function,
    .name = fd_function_index_get_name (ledger->shape->index, culprit->function),
    .kind = culprit->kind,
    .is_slower = fd_candidate_size (culprit) > 0,
    .raw_runs = g_memdup2 (culprit->row, ledger->n_columns * sizeof (double)),
  };

  g_array_append_val (findings, finding);
}

/* FALSE if the final scales leave too little of the change. */
static gboolean
measure (FdFinding *finding, const FdChangeTest *test)
{
  const FdLedger *ledger = test->ledger;
  FdMeasuredChange change = fd_change_test_run (test, finding->raw_runs);
  double length = fd_ledger_mean (ledger, test->scales->divisors, FD_BEFORE);
  double margin = exp (fd_student_bound (INTERVAL_P, change.degrees_of_freedom) * change.error);

  finding->scaled_runs = g_new (double, ledger->n_runs);
  for (guint r = 0; r < ledger->n_runs; r++)
    finding->scaled_runs[r] = finding->raw_runs[r] / test->scales->divisors[r] * length;
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    finding->samples[side] = round (fd_ledger_count (ledger, finding->raw_runs, side));

  finding->values[FD_BEFORE] = fd_ledger_mean (ledger, finding->raw_runs, FD_BEFORE);
  finding->values[FD_AFTER] =
      fd_ledger_mean (ledger, finding->raw_runs, FD_AFTER) / fd_run_scales_get_factor (test->scales, ledger);
  finding->accounted = fd_finding_change (finding);
  finding->low = finding->values[FD_AFTER] / finding->values[FD_BEFORE] / margin;
  finding->high = finding->low * margin * margin;
  finding->p = change.p;
  return fd_change_matters (&change, test) && change.p <= SUSPECT_P &&
         (change.effect > 0) == finding->is_slower;
}

static void
measure_all (GArray *findings, const FdChangeTest *test)
{
  for (guint i = findings->len; i > 0; i--)
    if (!measure (&g_array_index (findings, FdFinding, i - 1), test))
      g_array_remove_index (findings, i - 1);
}

void
fd_search_culprits (FdVerdict *verdict, FdLedger *ledger, const FdRunScales *scales, gboolean prefers_names)
{
  Search self = {
    .ledger = ledger, .scales = scales, .found = verdict->findings, .prefers_names = prefers_names
  };
  const AlarmRates *rates = fd_lacks_runs (ledger) ? &provisional_rates : &rates_with_runs;
  const FdCandidate *culprit = NULL;

  test_candidates (&self);
  while (self.found->len < FD_MOST_FINDINGS &&
         (culprit = pick_culprit (&self, self.found->len == 0 ? rates->first : rates->later))) {
    add_finding (self.found, culprit, ledger);
    fd_ledger_strike (ledger, culprit->function, culprit->kind);
    test_candidates (&self);
  }
  measure_all (verdict->findings, &self.test);

  culprit = self.found->len == 0 ? pick_suspect (&self) : pick_culprit (&self, rates->first);
  if (culprit && self.found->len < FD_MOST_FINDINGS)
    add_finding (verdict->suspects, culprit, ledger);
  measure_all (verdict->suspects, &self.test);

  verdict->factor = fd_run_scales_get_factor (self.scales, ledger);
  verdict->is_estimated = self.scales->is_estimated;
  verdict->resolution = expm1 (fd_change_test_resolve (&self.test, FD_RESOLUTION_SHARE,
                                                       rates->first * find_largest_allowance (&self)));

  g_array_unref (self.candidates);
  fd_change_test_clear (&self.test);
  g_clear_pointer (&self.estimate, fd_run_scales_free);
}
