#include "analysis/findings/fd-verdict.h"

#include "analysis/findings/fd-call-blame.h"
#include "analysis/findings/fd-culprit-search.h"
#include "analysis/findings/fd-reasons.h"
#include "analysis/findings/fd-verdict-words.h"
#include "model/fd-function-traits.h"

#include <glib/gi18n.h>
#include <math.h>

/* In all runs of a side. */
#define FEWEST_SAMPLES 50

static gboolean
has_common_function (const FdLedger *ledger)
{
  for (FdId function = 0; function < ledger->n_functions; function++) {
    const double *row = fd_ledger_row (ledger, function, FD_TOTAL);

    if (fd_ledger_mean (ledger, row, FD_BEFORE) != 0 && fd_ledger_mean (ledger, row, FD_AFTER) != 0)
      return TRUE;
  }
  return FALSE;
}

static FdJudgement
check_evidence (const FdLedger *ledger)
{
  gboolean has_few_samples = FALSE;

  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    if (!(fd_ledger_mean (ledger, ledger->whole, side) > 0))
      return FD_TOO_FEW_SAMPLES;
    has_few_samples |=
        ledger->periods[side] > 0 && fd_ledger_count (ledger, ledger->whole, side) < FEWEST_SAMPLES;
  }
  if (!has_common_function (ledger))
    return FD_NO_COMMON_FUNCTION;
  return has_few_samples ? FD_TOO_FEW_SAMPLES : FD_JUDGED;
}

/* NULL where the scales are to be estimated. */
static FdRunScales *
choose_scales (const FdVerdict *self, const FdAnalysis *analysis, const FdLedger *ledger)
{
  const FdQuery *query = analysis->query;

  if (query->scaling == FD_SCALE_NUMBER)
    return fd_run_scales_new_fixed (ledger, query->factor);
  if ((query->scaling == FD_SCALE_TOTAL || analysis->by_share) && self->totals[FD_BEFORE] > 0 &&
      self->totals[FD_AFTER] > 0)
    return fd_run_scales_new_from_totals (ledger, analysis->tree->run_totals);
  if (query->scaling == FD_SCALE_AUTO && self->judgement == FD_JUDGED && ledger->measure != FD_MEASURE_EXACT)
    return NULL;
  return fd_run_scales_new_fixed (ledger, 1);
}

static void
complete_findings (const FdVerdict *self, GArray *findings, const FdCallTree *tree, const FdLedger *ledger)
{
  fd_finding_array_sort (findings);
  g_array_set_size (findings, MIN (findings->len, FD_MOST_FINDINGS));
  for (guint i = 0; i < findings->len; i++) {
    FdFinding *finding = &g_array_index (findings, FdFinding, i);

    finding->share = fd_finding_change (finding) / self->totals[FD_BEFORE];
    if (finding->why == NULL)
      fd_explain_finding (finding, self->findings, tree, ledger, self->factor);
  }
}

static FdVerdict *
judge (const FdAnalysis *analysis, gboolean prefers_names)
{
  g_autoptr (FdLedger) ledger = fd_ledger_new (analysis->tree);
  FdVerdict *self = g_new0 (FdVerdict, 1);

  self->findings = fd_finding_array_new ();
  self->suspects = fd_finding_array_new ();
  self->judgement = check_evidence (ledger);
  self->is_provisional = fd_lacks_runs (ledger);
  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    self->totals[side] = fd_analysis_raw (analysis, side, FD_TOTAL, FD_ROOT);
    self->interrupts[side] = ledger->interrupts[side];
  }
  self->total_moved = !analysis->by_share && fd_moved_beyond_run_noise (ledger, ledger->whole);

  g_autoptr (FdRunScales) scales = choose_scales (self, analysis, ledger);
  self->factor = scales ? fd_run_scales_get_factor (scales, ledger) : 1;
  if (self->judgement == FD_JUDGED && fd_can_blame_calls (analysis))
    fd_blame_calls (self, analysis);
  else if (self->judgement == FD_JUDGED)
    fd_search_culprits (self, ledger, scales, prefers_names);

  /* The way through logs must not blur a factor that the user gave. */
  if (analysis->query->scaling == FD_SCALE_NUMBER)
    self->factor = analysis->query->factor;

  complete_findings (self, self->findings, analysis->tree, ledger);
  complete_findings (self, self->suspects, analysis->tree, ledger);
  fd_verdict_put_into_words (self, analysis);
  return self;
}

static gboolean
has_nameless_code (const GArray *findings, const FdAnalysis *analysis)
{
  for (guint i = 0; i < findings->len; i++)
    if (fd_function_is_nameless (fd_function_index_get (analysis->tree->shape->index,
                                                        g_array_index (findings, FdFinding, i).function)))
      return TRUE;
  return FALSE;
}

FdVerdict *
fd_verdict_new (const FdAnalysis *analysis)
{
  FdVerdict *first = judge (analysis, FALSE);

  if (!(has_nameless_code (first->findings, analysis) || has_nameless_code (first->suspects, analysis)) ||
      fd_can_blame_calls (analysis))
    return first;

  /* A name is not worth the loss of a finding. */
  FdVerdict *named = judge (analysis, TRUE);
  if (named->findings->len == 0 && first->findings->len > 0) {
    fd_verdict_free (named);
    return first;
  }
  named->first = first;
  return named;
}

void
fd_verdict_free (FdVerdict *self)
{
  g_clear_pointer (&self->first, fd_verdict_free);
  g_array_unref (self->findings);
  g_array_unref (self->suspects);
  g_free (self->headline);
  g_free (self->detail);
  g_free (self->advice);
  g_ptr_array_unref (self->remarks);
  g_free (self);
}

static char *
check_findings (const GArray *findings, const FdAnalysis *analysis, double share)
{
  for (guint i = 0; i < findings->len; i++) {
    const FdFinding *finding = &g_array_index (findings, FdFinding, i);
    g_autofree char *name = fd_name_in_sentence (analysis->tree->shape, finding->function);

    if (finding->share > share)
      return g_strdup_printf (_ ("%s adds %.1f%% to the run, which is over the limit of %g%%."), name,
                              100 * finding->share, 100 * share);
  }
  return NULL;
}

char *
fd_verdict_check_budget (const FdAnalysis *analysis, double share)
{
  const FdVerdict *self = analysis->verdict;
  FdScaling scaling = analysis->query->scaling;
  double growth = self->totals[FD_AFTER] / self->totals[FD_BEFORE] - 1;
  char *breach = check_findings (self->findings, analysis, share);

  if (breach == NULL && self->first)
    breach = check_findings (self->first->findings, analysis, share);
  if (breach)
    return breach;
  if (self->total_moved && growth > share && scaling != FD_SCALE_TOTAL && scaling != FD_SCALE_NUMBER)
    return g_strdup_printf (_ ("The total grew by %.1f%%, which is over the limit of %g%%."), 100 * growth,
                            100 * share);
  return NULL;
}
