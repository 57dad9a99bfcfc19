/* Answers the two questions of a comparison: did the whole change, and where? */

#include "verdict/fd-verdict.h"

#include "verdict/fd-call-blame.h"
#include "verdict/fd-candidates.h"
#include "verdict/fd-comparability.h"
#include "verdict/fd-culprit-search.h"
#include "verdict/fd-waiting.h"

#include <math.h>

/* In all runs of a side. */
#define FEWEST_SAMPLES 50

/* To say that nothing changed by more than this would say nothing. */
#define WIDEST_BOUND 0.5

/* A suspect with this share of the total is too large to say that nothing changed. */
#define LARGE_SUSPECT 0.1

/* A change of the total stands only if this much of it is left once the lost samples are counted. */
#define LEAST_LEFT 0.5

/* Functions smaller than the least change still vote on the scale, down to this part of it. */
#define SMALLEST_VOTER 0.1

static FdVerdict *
begin (const FdCostTable *table)
{
  const FdEvidence *evidence = table->evidence;
  FdVerdict *self = g_new0 (FdVerdict, 1);

  self->findings = fd_finding_array_new ();
  self->suspects = fd_finding_array_new ();
  self->bypassed = g_array_new (FALSE, FALSE, sizeof (FdBypassedCaller));
  self->runs = g_array_new (FALSE, FALSE, sizeof (FdVerdictRun));
  for (const FdRunSummary *run = evidence->runs; run < evidence->runs + evidence->n_runs; run++)
    g_array_append_vals (
        self->runs, &(FdVerdictRun){ run->side, run->number, run->use, run->total, run->is_cut_short }, 1);
  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    self->n_used[side] = table->n_runs_of[side];
    self->totals[side] = fd_cost_table_mean (table, table->whole, side);
    self->samples[side] = fd_cost_table_count (table, table->whole, side);
    self->interrupts[side] = table->interrupts[side];
    self->units[side] = evidence->units[side];
    self->benchmarks[side] = evidence->benchmarks[side];
  }
  self->factor = 1;
  self->is_provisional = fd_cost_table_lacks_runs (table);
  self->is_exact = table->measure == FD_MEASURE_EXACT;
  self->is_paired = table->is_paired;
  self->is_together = table->evidence->recorded == FD_RECORDED_TOGETHER;
  self->least_change = evidence->least_change > 0 ? evidence->least_change : FD_LEAST_CHANGE;
  self->code = evidence->functions;
  self->is_time = evidence->is_time && !evidence->is_loose;
  self->is_loose = evidence->is_loose;
  self->metrics = evidence->metrics;
  self->subject = evidence->subject;
  self->scaling = evidence->scaling;
  return self;
}

static gboolean
uses_a_cut_run (const FdEvidence *evidence)
{
  for (guint r = 0; r < evidence->n_runs; r++)
    if (evidence->runs[r].use == FD_RUN_USED && evidence->runs[r].is_cut_short)
      return TRUE;
  return FALSE;
}

/* A side with few samples is no reason for doubt if that is because it is so much shorter. */
static gboolean
lacks_samples (const FdCostTable *table)
{
  guint n_sparse = 0;

  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    if (!(fd_cost_table_mean (table, table->whole, side) > 0))
      return TRUE;
    n_sparse += table->periods[side] > 0 && fd_cost_table_count (table, table->whole, side) < FEWEST_SAMPLES;
  }
  return n_sparse == FD_N_SIDES || (n_sparse == 1 && (table->evidence->metrics != FD_METRICS_SAME ||
                                                      fd_test_total (table, 0).p > FD_WHOLE_ALARM_RATE));
}

static FdDoubt
find_obstacle (const FdCostTable *table)
{
  if (table->evidence->benchmarks[FD_BEFORE])
    return FD_DOUBT_BENCHMARKS_DIFFER;
  if (uses_a_cut_run (table->evidence))
    return FD_DOUBT_CUT_SHORT;
  if (lacks_samples (table))
    return FD_DOUBT_TOO_FEW_SAMPLES;
  if (fd_programs_differ (table))
    return FD_DOUBT_PROGRAMS_DIFFER;
  if (table->evidence->metrics != FD_METRICS_SAME)
    return FD_DOUBT_EVENTS_DIFFER;
  return table->evidence->subject == FD_COSTS_OF_FIXED_TIME ? FD_DOUBT_FIXED_TIME : FD_DOUBT_NONE;
}

/* No two recordings agree in every function, so these are one, which has no noise against itself. */
static gboolean
are_one_recording (const FdCostTable *table)
{
  for (FdId row = 0; row < table->n_rows; row++)
    for (FdValueKind kind = 0; kind < FD_N_VALUE_KINDS; kind++)
      if (fd_cost_table_gap (table, fd_cost_table_row (table, row, kind)) != 0)
        return FALSE;
  return fd_cost_table_gap (table, table->whole) == 0 && table->hidden_effect == 0;
}

/* NULL where the scales are to be estimated. */
static FdRunScales *
choose_scales (const FdVerdict *self, const FdCostTable *table)
{
  if (self->scaling == FD_SCALE_NUMBER)
    return fd_run_scales_new_fixed (table, table->evidence->factor);
  if ((self->scaling == FD_SCALE_TOTAL || self->metrics >= FD_METRICS_DIFFERENT) &&
      self->totals[FD_BEFORE] > 0 && self->totals[FD_AFTER] > 0)
    return fd_run_scales_new_from_totals (table);
  if (self->scaling == FD_SCALE_AUTO && fd_verdict_is_judged (self) && !self->is_exact)
    return NULL;
  return fd_run_scales_new_fixed (table, 1);
}

static void
complete_findings (const FdVerdict *self, GArray *findings)
{
  fd_finding_array_sort (findings);
  g_array_set_size (findings, MIN (findings->len, FD_MOST_FINDINGS));
  for (guint i = 0; i < findings->len; i++) {
    FdFinding *finding = &g_array_index (findings, FdFinding, i);

    finding->share = fd_finding_change (finding) / self->totals[FD_BEFORE];
  }
}

static void
find_changes (FdVerdict *self, FdCostTable *table, gboolean is_one_recording)
{
  g_autoptr (FdRunScales) scales = choose_scales (self, table);

  self->factor = scales ? scales->factor : 1;
  if (!fd_verdict_is_judged (self) || (is_one_recording && self->factor == 1))
    return;

  if (fd_can_blame_calls (table->evidence)) {
    fd_blame_calls (self, table->evidence);
  } else {
    self->own_costs_only = fd_stacks_are_broken_differently (table);
    if (!self->own_costs_only)
      fd_find_bypassed_callers (table, self->bypassed);
    fd_search_culprits (self, table, scales);
    self->functions.bound =
        fmax (self->functions.bound, fd_bound_bypassed_callers (table, self->bypassed, self->factor));
  }
  complete_findings (self, self->findings);
  complete_findings (self, self->suspects);
}

static FdAnswer
doubt (FdVerdict *self, FdDoubt reason)
{
  self->doubt = self->doubt == FD_DOUBT_NONE ? reason : self->doubt;
  return FD_CANNOT_TELL;
}

static FdAnswer
judge_functions (FdVerdict *self)
{
  if (self->findings->len > 0)
    return FD_CHANGED;
  if (!fd_verdict_is_judged (self))
    return FD_CANNOT_TELL;
  if (self->suspects->len > 0 && fabs (g_array_index (self->suspects, FdFinding, 0).share) >= LARGE_SUSPECT)
    return doubt (self, FD_DOUBT_SUSPECT);
  if (self->functions.bound > WIDEST_BOUND)
    return doubt (self, self->is_provisional ? FD_DOUBT_TOO_FEW_RUNS : FD_DOUBT_NOISE);
  return FD_UNCHANGED;
}

static void
bound_whole (FdVerdict *self, const FdCostTable *table, const FdMeasuredChange *change)
{
  double margin = fd_change_margin (change);
  double lasting = fd_change_lasting_margin (change, table, FD_EARLY_ALARM_RATE);
  double least = change->effect + fmin (table->hidden_effect, 0);
  double most = change->effect + fmax (table->hidden_effect, 0);

  self->whole.low = expm1 (least - margin);
  self->whole.high = expm1 (most + margin);
  self->whole.lasting = (FdLastingBounds){ expm1 (least - lasting), expm1 (most + lasting) };
  self->whole.may_be_drift =
      fd_cost_table_may_drift (table) && fd_test_total (table, FD_DRIFT).p > FD_WHOLE_ALARM_RATE;
}

/* Whether the lost samples would undo most of a change, or make one, or matter more than the noise. */
static gboolean
depends_on_lost_samples (const FdCostTable *table, const FdMeasuredChange *change, gboolean has_changed)
{
  double hidden = table->hidden_effect;
  double effect = change->effect + hidden;

  return has_changed ? effect / change->effect < LEAST_LEFT
                     : fabs (hidden) >= FD_LEAST_CHANGE &&
                           fmax (fabs (effect), fabs (hidden)) > fd_change_margin (change);
}

static FdAnswer
judge_whole (FdVerdict *self, const FdCostTable *table, gboolean is_one_recording)
{
  if (self->doubt >= FD_DOUBT_EVENTS_DIFFER)
    return FD_CANNOT_TELL;
  if (is_one_recording)
    return FD_UNCHANGED;

  FdMeasuredChange change = fd_test_total (table, 0);
  double margin = fd_change_margin (&change);
  gboolean is_large = fabs (self->whole.growth) >= fmin (self->least_change, FD_LEAST_CHANGE);
  gboolean has_changed = change.p <= FD_WHOLE_ALARM_RATE && is_large;

  bound_whole (self, table, &change);
  if (depends_on_lost_samples (table, &change, has_changed)) {
    self->doubt = FD_DOUBT_LOST_SAMPLES; /* More runs would settle no other doubt. */
    return FD_CANNOT_TELL;
  }
  if (has_changed) {
    gboolean is_explained = fd_verdict_net_findings (self) / self->whole.growth > 0.5;

    return self->whole.may_be_drift && !is_explained ? doubt (self, FD_DOUBT_DRIFT) : FD_CHANGED;
  }
  if (self->is_provisional && table->evidence->run_noise == 0)
    return doubt (self, FD_DOUBT_TOO_FEW_RUNS);
  if ((is_large && fabs (change.effect) > margin) || fmax (self->whole.high, -self->whole.low) > WIDEST_BOUND)
    return doubt (self, FD_DOUBT_NOISE);
  return FD_UNCHANGED;
}

static FdCostTable *
new_table (const FdEvidence *evidence)
{
  double least_change =
      evidence->least_change > 0 ? fmin (evidence->least_change, FD_LEAST_CHANGE) : FD_LEAST_CHANGE;

  return fd_cost_table_new (evidence, SMALLEST_VOTER * least_change);
}

FdVerdict *
fd_verdict_new (const FdEvidence *evidence)
{
  g_autoptr (FdCostTable) table = new_table (evidence);
  FdVerdict *self = begin (table);

  self->doubt = find_obstacle (table);
  self->whole.growth = self->whole.low = self->whole.high =
      self->totals[FD_AFTER] / self->totals[FD_BEFORE] - 1;
  self->whole.with_lost = self->whole.growth + (1 + self->whole.growth) * expm1 (table->hidden_effect);

  gboolean is_one_recording = self->doubt == FD_DOUBT_NONE && are_one_recording (table);
  self->is_exact |= is_one_recording;
  self->is_provisional &= !is_one_recording;
  fd_judge_waiting (self, table);
  find_changes (self, table, is_one_recording);
  self->functions.answer = judge_functions (self);
  self->whole.answer = judge_whole (self, table, is_one_recording);

  if (self->waiting.answer == FD_CANNOT_TELL)
    doubt (self, FD_DOUBT_NOISE);
  if (self->whole.answer == FD_CHANGED || self->functions.answer == FD_CHANGED ||
      self->waiting.answer == FD_CHANGED)
    self->answer = FD_CHANGED;
  else
    self->answer = self->doubt == FD_DOUBT_NONE ? FD_UNCHANGED : FD_CANNOT_TELL;
  return self;
}

/* They are struck first, so that the scales and the noise are those of the other functions. */
static FdMeasuredChange
test_marked (FdCostTable *table, const guint8 *is_marked, FdValueKind kind)
{
  g_autoptr (FdVerdict) self = begin (table);
  g_autofree double *all = g_memdup2 (table->rest, table->n_columns * sizeof (double));
  g_autoptr (FdRunScales) scales = choose_scales (self, table);
  g_auto (FdChangeTest) test = { 0 };

  fd_cost_table_strike_marked (table, is_marked, kind);
  scales = scales ? scales : fd_run_scales_estimate (table);
  fd_change_test_init (&test, table, scales);
  g_array_unref (fd_list_candidates (&test, FD_LEAST_CHANGE, self)); /* That calibrates the test. */

  g_autofree double *row = fd_cost_table_subtract (table, all, table->rest);
  return fd_change_test_run (&test, row);
}

FdMovement
fd_verdict_measure (const FdEvidence *evidence, const guint8 *is_marked, FdValueKind kind)
{
  g_autoptr (FdCostTable) table = new_table (evidence);
  FdMeasuredChange change = is_marked ? test_marked (table, is_marked, kind) : fd_test_total (table, 0);

  return (FdMovement){ change.effect, fd_cost_table_lacks_runs (table)
                                          ? HUGE_VAL
                                          : fd_change_lasting_margin (&change, table, FD_EARLY_ALARM_RATE) +
                                                fabs (table->hidden_effect) };
}

void
fd_verdict_free (FdVerdict *self)
{
  g_array_unref (self->findings);
  g_array_unref (self->suspects);
  g_array_unref (self->bypassed);
  g_array_unref (self->runs);
  g_free (self);
}

GArray *
fd_verdict_list_used_totals (const FdVerdict *self)
{
  GArray *totals = g_array_new (FALSE, FALSE, sizeof (double));

  for (guint r = 0; r < self->runs->len; r++)
    if (g_array_index (self->runs, FdVerdictRun, r).use == FD_RUN_USED)
      g_array_append_val (totals, g_array_index (self->runs, FdVerdictRun, r).total);
  return totals;
}
