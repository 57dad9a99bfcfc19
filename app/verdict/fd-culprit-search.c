/* Picks the set of stacks that best explains a change, strikes it, and looks again, so that each change
 * is named once and not by every frame above and below it. */

#include "verdict/fd-culprit-search.h"

#include "verdict/fd-candidates.h"
#include "verdict/fd-reasons.h"

#include <math.h>

/* On a side with fewer, chance alone decides how wide a finding's interval is. */
#define FEW_SAMPLES 30

typedef struct {
  double first; /* The chance of any finding between sides that do not differ. */
  double later; /* A real change disturbs the code around it, through caches and alignment. */
} AlarmRates;

/* With few runs the noise is assumed, and generously: the rate that then results is about a quarter of the
 * first one here. docs/findings.md has what was measured. */
static const AlarmRates rates_with_runs = { 0.05, 0.0025 };
static const AlarmRates provisional_rates = { 0.2, 0.001 };

/* For sides that ran together, little noise is assumed, so this is near the rate that results. */
static const AlarmRates rates_together = { 0.02, 0.001 };

/* Relative to the function itself, a smaller change is not reported unless the user asks for small ones. */
#define SMALLEST_EFFECT 0.05

/* Sides that ran together show less, but share their caches, which moves unchanged code by up to 2%. */
#define SMALLEST_EFFECT_TOGETHER 0.03

/* Other findings and the common factor may explain some of a function's change, but this part of it must show
 * in the function's raw figures. */
#define LEAST_SHOWN 0.25

/* As shares of the run. */
#define LARGEST_JIT_DRIFT 0.03
#define LARGEST_JIT_LUMP 0.1

/* A suspect falls short of passing by at most so many times the least, and would be notable if it stood
 * alone. */
#define SUSPECT_RANGE 3
#define SUSPECT_P 0.05

/* Code that moved costs the same in its new place, to within this ratio. */
#define MOVED_RATIO 2

/* The scales move as findings are struck. Under the last of them, a finding must still be this sure. */
#define FINAL_P 0.02

typedef struct {
  FdVerdict *verdict;
  FdCostTable *table;
  const FdRunScales *scales;
  FdRunScales *estimate; /* NULL where the scales are given. */
  FdChangeTest test;
  GArray *candidates;
} Search;

/* A large change pulls the estimate its way, so it is made again from what each finding leaves. */
static void
estimate_scales (Search *self)
{
  g_autoptr (FdRunScales) estimate = fd_run_scales_estimate (self->table);

  if (self->estimate && self->estimate->is_estimated && !estimate->is_estimated)
    return;
  g_clear_pointer (&self->estimate, fd_run_scales_free);
  self->scales = self->estimate = g_steal_pointer (&estimate);
}

static void
test_candidates (Search *self)
{
  if (self->scales == self->estimate)
    estimate_scales (self);
  fd_change_test_clear (&self->test);
  fd_change_test_init (&self->test, self->table, self->scales);
  g_clear_pointer (&self->candidates, g_array_unref);
  self->candidates =
      fd_list_candidates (&self->test, fmin (self->verdict->least_change, FD_LEAST_CHANGE), self->verdict);
}

static gboolean
is_named (const Search *self, FdId function)
{
  for (guint i = 0; i < self->verdict->findings->len; i++)
    if (g_array_index (self->verdict->findings, FdFinding, i).function == function)
      return TRUE;
  return FALSE;
}

/* Code that kept its raw cost is unchanged, however far the rest moved; unless the user set the scale. */
static gboolean
shows_in_full_row (const Search *self, FdId function, FdValueKind kind, double size)
{
  const double *row = fd_cost_table_full_row (self->table, function, kind);
  double raw = fd_cost_table_gap (self->table, row);
  double scaled =
      fd_change_test_mean (&self->test, row, FD_AFTER) - fd_change_test_mean (&self->test, row, FD_BEFORE);

  return scaled / size >= LEAST_SHOWN && (self->estimate == NULL || raw / size >= LEAST_SHOWN);
}

/* Samples are lost in bursts, so all that one side lost beyond the other may be a single function's. */
static gboolean
may_be_lost_samples (const Search *self, double size)
{
  double hidden = self->table->hidden_effect;

  return size * hidden < 0 && fabs (size) <= expm1 (fabs (hidden)) * self->test.run_size;
}

/* Whether the change would be worth reporting if it were certain. */
static gboolean
matters (const Search *self, FdId function, FdValueKind kind, const FdMeasuredChange *change)
{
  double size = change->means[FD_AFTER] - change->means[FD_BEFORE];
  double least_share = self->verdict->least_change;
  double least_noisy = self->table->is_together ? SMALLEST_EFFECT_TOGETHER : SMALLEST_EFFECT;
  double least = self->table->measure == FD_MEASURE_EXACT ? FD_SMALLEST_EXACT_EFFECT : least_noisy;

  return fabs (size) >= least_share * self->test.run_size &&
         fabs (change->effect) >= log1p (least * fmin (1, least_share / FD_LEAST_CHANGE)) &&
         size * change->effect > 0 && !may_be_lost_samples (self, size) &&
         shows_in_full_row (self, function, kind, size);
}

static gboolean
could_be_named (const Search *self, const FdCandidate *candidate)
{
  return matters (self, candidate->function, candidate->kind, &candidate->change) &&
         !is_named (self, candidate->function);
}

/* A JIT compiler moves cost between frames from run to run, and its runtime starts, compiles and collects
 * in lumps. Few runs cannot tell that from a change. */
static gboolean
may_be_jit_lump (const Search *self, const FdCandidate *candidate)
{
  const guint8 *is_jit_code = self->table->evidence->is_jit_code;
  const double *means = candidate->change.means;

  if (is_jit_code == NULL || !fd_cost_table_lacks_runs (self->table))
    return FALSE;

  gboolean is_steady = is_jit_code[candidate->function] && fmin (means[FD_BEFORE], means[FD_AFTER]) > 0;
  return fabs (fd_candidate_size (candidate)) <
         (is_steady ? LARGEST_JIT_DRIFT : LARGEST_JIT_LUMP) * self->test.run_size;
}

/* NULL if no candidate passes. */
static const FdCandidate *
pick_culprit (const Search *self, double alarm_rate)
{
  g_autoptr (GPtrArray) choices = g_ptr_array_new ();

  for (guint i = 0; i < self->candidates->len; i++) {
    FdCandidate *candidate = &g_array_index (self->candidates, FdCandidate, i);

    if (candidate->change.p <= alarm_rate * candidate->allowance && could_be_named (self, candidate) &&
        !may_be_jit_lump (self, candidate))
      g_ptr_array_add (choices, candidate);
  }
  return fd_choose_culprit (choices, &self->test);
}

/* Where part of the run moved and part stayed, the gap lies between them and is true of neither. */
static gboolean
rests_on_disputed_gap (const Search *self, const FdMeasuredChange *change)
{
  double unscaled = (change->effect + self->scales->gap) * copysign (1, change->effect);

  return self->scales->is_estimated && !self->scales->is_agreed &&
         unscaled < fmin (fabs (change->effect), fd_change_margin (change));
}

/* How far a candidate is from passing; infinite if it is not even suspect. */
static double
find_shortfall (const Search *self, const FdCandidate *candidate)
{
  gboolean is_suspect = candidate->change.p <= SUSPECT_P && could_be_named (self, candidate) &&
                        !rests_on_disputed_gap (self, &candidate->change);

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
  return fd_choose_culprit (choices, &self->test);
}

/* The furthest that it may have moved beside the rest, as a share of the run. */
static double
bound_change (const Search *self, const FdMeasuredChange *change)
{
  const double *means = change->means;
  double margin = fd_change_margin (change) * (means[FD_BEFORE] + means[FD_AFTER]) / 2;

  return (fabs (means[FD_AFTER] - means[FD_BEFORE]) + margin) / self->test.run_size;
}

static double
bound_candidates (const Search *self)
{
  double bound = self->verdict->least_change;

  for (guint i = 0; i < self->candidates->len; i++) {
    const FdCandidate *candidate = &g_array_index (self->candidates, FdCandidate, i);
    const double *means = candidate->change.means;

    if (candidate->kind == FD_SELF || means[FD_BEFORE] + means[FD_AFTER] < self->test.run_size)
      bound = fmax (bound, bound_change (self, &candidate->change));
  }
  return fmax (bound, fabs (self->table->hidden_effect));
}

/* Until it is measured, its raw runs are those of the stacks that it accounts for. */
static void
add_finding (const Search *self, GArray *findings, const FdCandidate *culprit)
{
  FdFinding finding = {
    .function = culprit->function,
    .name = self->table->evidence->functions[culprit->function].name,
    .kind = culprit->kind,
    .is_slower = fd_candidate_size (culprit) > 0,
    .is_certain =
        fabs (culprit->change.effect) >
        fd_change_lasting_margin (&culprit->change, self->table, FD_EARLY_ALARM_RATE * culprit->allowance),
    .raw_runs = g_memdup2 (culprit->row, self->table->n_columns * sizeof (double)),
  };

  fd_explain_finding (&finding, &self->test);
  g_array_append_val (findings, finding);
}

static double
shown_change (const Search *self, const double *row)
{
  return fd_cost_table_mean (self->table, row, FD_AFTER) / self->scales->factor -
         fd_cost_table_mean (self->table, row, FD_BEFORE);
}

/* The function's callers, and all that they call. */
static guint8 *
mark_surroundings (const FdEvidence *evidence, FdId function)
{
  g_autofree guint8 *is_within = g_new0 (guint8, evidence->stacks.n);
  guint8 *is_marked = g_new0 (guint8, evidence->n_functions);

  for (FdId stack = 1; stack < evidence->stacks.n; stack++)
    is_within[evidence->stacks.parent[stack]] |= evidence->stacks.function[stack] == function;
  for (FdId stack = 1; stack < evidence->stacks.n; stack++) {
    is_within[stack] |= is_within[evidence->stacks.parent[stack]];
    is_marked[evidence->stacks.function[stack]] |= is_within[stack];
  }
  return is_marked;
}

static double
add_up_findings (const Search *self)
{
  double net = 0;

  for (guint i = 0; i < self->verdict->findings->len; i++)
    net += shown_change (self, g_array_index (self->verdict->findings, FdFinding, i).raw_runs);
  return net;
}

/* New or removed code may only have moved. It is far easier to prove than the opposite change in its other
 * place, so alone it would pass for growth. That change has a known size and place, which chance seldom fits.
 */
static const FdCandidate *
pick_counterpart (const Search *self, const FdFinding *finding)
{
  double size = shown_change (self, finding->raw_runs);

  if (!finding->is_one_sided || add_up_findings (self) / size * MOVED_RATIO < 1)
    return NULL;

  g_autofree guint8 *is_near = mark_surroundings (self->table->evidence, finding->function);
  g_autoptr (GPtrArray) choices = g_ptr_array_new ();
  for (guint i = 0; i < self->candidates->len; i++) {
    FdCandidate *candidate = &g_array_index (self->candidates, FdCandidate, i);

    if (is_near[candidate->function] && candidate->change.p <= FINAL_P &&
        fabs (log (fd_candidate_size (candidate) / -size)) <= log (MOVED_RATIO) &&
        could_be_named (self, candidate) && !may_be_jit_lump (self, candidate))
      g_ptr_array_add (choices, candidate);
  }
  return fd_choose_culprit (choices, &self->test);
}

/* FALSE if there is no culprit, or no room for it. */
static gboolean
name_culprit (Search *self, const FdCandidate *culprit)
{
  if (culprit == NULL || self->verdict->findings->len >= FD_MOST_FINDINGS)
    return FALSE;
  add_finding (self, self->verdict->findings, culprit);
  fd_cost_table_strike (self->table, culprit->function, culprit->kind);
  test_candidates (self);
  return TRUE;
}

static void
take_figures (const Search *self, FdFinding *finding)
{
  const FdCostTable *table = self->table;
  const double *row = fd_cost_table_full_row (table, finding->function, finding->kind);
  double lengths[] = { fd_cost_table_mean (table, self->scales->divisors, FD_BEFORE),
                       fd_cost_table_mean (table, self->scales->divisors, FD_AFTER) / self->scales->factor };
  FdMeasuredChange change = fd_change_test_run (&self->test, row);
  double margin = exp (fd_change_margin (&change));

  finding->accounted = shown_change (self, finding->raw_runs);
  finding->subtree_change = shown_change (self, fd_cost_table_full_row (table, finding->function, FD_TOTAL));
  finding->scaled_runs = g_new (double, table->n_runs);
  for (guint r = 0; r < table->n_runs; r++) {
    finding->raw_runs[r] = row[r];
    finding->scaled_runs[r] = row[r] / self->scales->divisors[r] * lengths[fd_cost_table_side_of (table, r)];
  }
  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    finding->samples[side] = round (fd_cost_table_count (table, row, side));
    finding->values[side] =
        fd_cost_table_mean (table, row, side) / (side == FD_AFTER ? self->scales->factor : 1);
  }

  /* The test adds a sample to each run, so its margin is too narrow for the plain ratio of a few samples. */
  double fewest = fmin (finding->samples[FD_BEFORE], finding->samples[FD_AFTER]);
  if (fewest > 0 && fewest < FEW_SAMPLES)
    margin = fmax (margin, exp (2 * sqrt (1 / finding->samples[FD_BEFORE] + 1 / finding->samples[FD_AFTER])));
  finding->low = finding->values[FD_AFTER] / finding->values[FD_BEFORE] / margin;
  finding->high = finding->low * margin * margin;
}

/* Takes out those of which the final scales leave too little. They are struck, so they join the bound here.
 * The first of them becomes the suspect, unless `suspects` is NULL. */
static void
measure_all (const Search *self, GArray *findings, double largest_p, GArray *suspects)
{
  for (guint i = findings->len; i > 0; i--) {
    FdFinding *finding = &g_array_index (findings, FdFinding, i - 1);
    FdMeasuredChange change = fd_change_test_run (&self->test, finding->raw_runs);

    finding->p = change.p;
    if (change.p <= largest_p && (change.effect > 0) == finding->is_slower &&
        matters (self, finding->function, finding->kind, &change)) {
      take_figures (self, finding);
      continue;
    }
    self->verdict->functions.bound = fmax (self->verdict->functions.bound, bound_change (self, &change));
    if (suspects && i == 1) {
      g_array_append_val (suspects, *finding);
      *finding = (FdFinding){ 0 };
    }
    g_array_remove_index (findings, i - 1);
  }
}

void
fd_search_culprits (FdVerdict *verdict, FdCostTable *table, const FdRunScales *scales)
{
  Search self = { .verdict = verdict, .table = table, .scales = scales };
  const AlarmRates *with_runs = table->is_together ? &rates_together : &rates_with_runs;
  const AlarmRates *rates = fd_cost_table_lacks_runs (table) ? &provisional_rates : with_runs;
  GArray *found = verdict->findings;

  test_candidates (&self);
  for (double rate = rates->first; name_culprit (&self, pick_culprit (&self, rate));)
    rate = rates->later;
  for (guint i = 0, n = found->len; i < n; i++)
    name_culprit (&self, pick_counterpart (&self, &g_array_index (found, FdFinding, i)));
  verdict->functions.bound = bound_candidates (&self);
  measure_all (&self, found, FINAL_P, verdict->suspects);

  const FdCandidate *culprit = found->len == 0 ? pick_suspect (&self) : pick_culprit (&self, rates->first);
  if (culprit && verdict->suspects->len == 0 && found->len < FD_MOST_FINDINGS)
    add_finding (&self, verdict->suspects, culprit);
  measure_all (&self, verdict->suspects, SUSPECT_P, NULL);

  /* So far it is a share of both sides' mean, but a finding's share is of Before. */
  verdict->functions.bound *=
      fmax (1, self.test.run_size / fd_change_test_mean (&self.test, table->whole, FD_BEFORE));
  verdict->factor = self.scales->factor;
  verdict->is_estimated = self.scales->is_agreed;

  g_array_unref (self.candidates);
  fd_change_test_clear (&self.test);
  g_clear_pointer (&self.estimate, fd_run_scales_free);
}
