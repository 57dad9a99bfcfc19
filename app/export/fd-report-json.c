/* Reports what changed in a comparison to programs, as JSON. */

#include "export/fd-report-json.h"

#include "analysis/matching/fd-matching.h"
#include "store/fd-comparison-file.h"
#include "verdict/fd-verdict-words.h"

#include <math.h>

static void
add_runs (JsonBuilder *json, const char *name, const FdVerdict *verdict, const double *values)
{
  fd_json_begin_object (json, name);
  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    fd_json_begin_array (json, fd_side_id (side));
    for (guint r = 0; r < verdict->n_used[side]; r++)
      fd_json_add_number (json, NULL, *values++);
    json_builder_end_array (json);
  }
  json_builder_end_object (json);
}

static void
add_usage (JsonBuilder *json, const FdTrace *trace)
{
  fd_json_begin_array (json, "usage");
  for (guint r = 0; r < trace->runs->len && fd_trace_get_usage (trace, r); r++) {
    const FdUsage *usage = fd_trace_get_usage (trace, r);

    fd_json_begin_object (json, NULL);
    fd_json_add_number (json, "elapsed", usage->elapsed);
    fd_json_add_number (json, "cpu", usage->cpu);
    fd_json_add_number (json, "peak_memory", usage->peak);
    json_builder_end_object (json);
  }
  json_builder_end_array (json);
}

static void
add_side (JsonBuilder *json, const FdAnalysis *analysis, FdSide side)
{
  const FdVerdict *verdict = analysis->verdict;
  guint n_runs = analysis->tree->n_runs[side];
  const FdVerdictRun *runs =
      &g_array_index (verdict->runs, FdVerdictRun, side == FD_AFTER ? verdict->runs->len - n_runs : 0);

  fd_json_begin_object (json, fd_side_id (side));
  fd_json_add_text (json, "name", analysis->names[side]);
  fd_json_add_number (json, "total", verdict->totals[side]);
  fd_json_add_number (json, "runs", n_runs);
  fd_json_begin_array (json, "totals");
  for (guint r = 0; r < n_runs; r++)
    fd_json_add_number (json, NULL, runs[r].total);
  json_builder_end_array (json);
  fd_json_begin_array (json, "left_out");
  for (guint r = 0; r < n_runs; r++)
    if (runs[r].use != FD_RUN_USED)
      json_builder_add_int_value (json, runs[r].number);
  json_builder_end_array (json);
  fd_json_add_number (json, "interrupts", verdict->interrupts[side]);
  add_usage (json, analysis->traces[side]);
  json_builder_end_object (json);
}

static void
add_answers (JsonBuilder *json, const FdVerdict *verdict)
{
  static const char *const answers[] = { "changed", "unchanged", "cannot-tell" };
  static const char *const doubts[] = {
    [FD_DOUBT_NOISE] = "noise",
    [FD_DOUBT_TOO_FEW_RUNS] = "too-few-runs",
    [FD_DOUBT_DRIFT] = "drift",
    [FD_DOUBT_LOST_SAMPLES] = "lost-samples",
    [FD_DOUBT_SUSPECT] = "suspect",
    [FD_DOUBT_EVENTS_DIFFER] = "events-differ",
    [FD_DOUBT_FIXED_TIME] = "fixed-time",
    [FD_DOUBT_TOO_FEW_SAMPLES] = "too-few-samples",
    [FD_DOUBT_CUT_SHORT] = "cut-short",
    [FD_DOUBT_PROGRAMS_DIFFER] = "programs-differ",
    [FD_DOUBT_BENCHMARKS_DIFFER] = "benchmarks-differ",
  };

  fd_json_add_text (json, "answer", answers[verdict->answer]);
  fd_json_add_text (json, "doubt", doubts[verdict->doubt]);
  fd_json_begin_object (json, "whole");
  fd_json_add_text (json, "answer", answers[verdict->whole.answer]);
  fd_json_add_number (json, "growth", verdict->whole.growth);
  fd_json_add_number (json, "growth_low", verdict->whole.low);
  fd_json_add_number (json, "growth_high", verdict->whole.high);
  json_builder_end_object (json);
  fd_json_begin_object (json, "waiting");
  fd_json_add_text (json, "answer",
                    verdict->waiting.high > verdict->waiting.low ? answers[verdict->waiting.answer] : NULL);
  fd_json_add_number (json, "change", verdict->waiting.change);
  fd_json_add_number (json, "growth", verdict->waiting.growth);
  json_builder_end_object (json);
  fd_json_begin_object (json, "functions");
  fd_json_add_text (json, "answer", answers[verdict->functions.answer]);
  fd_json_add_number (json, "growth", fd_verdict_net_findings (verdict));
  fd_json_add_number (json, "bound",
                      verdict->functions.answer == FD_CANNOT_TELL ? (double) NAN : verdict->functions.bound);
  json_builder_end_object (json);
}

static void
add_finding (JsonBuilder *json, const FdAnalysis *analysis, const FdFinding *finding)
{
  json_builder_begin_object (json);
  fd_json_add_text (json, "function", finding->name);
  fd_json_add_text (json, "verdict", finding->is_slower ? "slower" : "faster");
  fd_json_add_text (json, "scope", finding->kind == FD_SELF ? "self" : "inclusive");
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    fd_json_add_number (json, fd_side_id (side), finding->values[side]);
  fd_json_add_number (json, "share", finding->share);
  fd_json_add_number (json, "inclusive_change", finding->subtree_change);
  fd_json_add_number (json, "ratio", finding->values[FD_AFTER] / finding->values[FD_BEFORE]);
  fd_json_add_number (json, "ratio_low", finding->low);
  fd_json_add_number (json, "ratio_high", finding->high);
  fd_json_add_number (json, "p", finding->p);
  fd_json_add_text (json, "why", finding->why);
  fd_json_add_text (json, "caller",
                    finding->caller != FD_NONE ? analysis->verdict->code[finding->caller].name : NULL);

  fd_json_begin_object (json, "samples");
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    fd_json_add_number (json, fd_side_id (side), finding->samples[side]);
  json_builder_end_object (json);

  add_runs (json, "raw_runs", analysis->verdict, finding->raw_runs);
  add_runs (json, "scaled_runs", analysis->verdict, finding->scaled_runs);
  json_builder_end_object (json);
}

static void
add_findings (JsonBuilder *json, const char *name, const FdAnalysis *analysis, const GArray *findings)
{
  fd_json_begin_array (json, name);
  for (guint i = 0; i < findings->len; i++)
    add_finding (json, analysis, &g_array_index (findings, FdFinding, i));
  json_builder_end_array (json);
}

static void
add_matches (JsonBuilder *json, const FdTreeShape *shape)
{
  fd_json_begin_array (json, "matches");
  for (guint i = 0; i < shape->matches->len; i++) {
    const FdMatch *match = &g_array_index (shape->matches, FdMatch, i);

    json_builder_begin_object (json);
    fd_json_add_text (json, "kind", fd_match_kind_id (match->kind));
    fd_json_add_text (json, "function", fd_function_index_get_name (shape->index, match->function));
    for (FdSide side = 0; side < FD_N_SIDES; side++)
      fd_json_add_text (json, fd_side_id (side), match->names[side]);
    fd_json_add_text (json, "caller", match->caller);
    json_builder_end_object (json);
  }
  json_builder_end_array (json);
}

void
fd_json_add_report (JsonBuilder *json, const FdAnalysis *analysis, gboolean is_over_budget)
{
  const FdVerdict *verdict = analysis->verdict;
  g_autofree char *headline = fd_verdict_dup_headline (verdict);
  g_autofree char *detail = fd_verdict_dup_detail (verdict);
  g_autoptr (GPtrArray) remarks = fd_verdict_list_remarks (verdict);
  const char *advice = fd_verdict_get_advice (verdict);

  fd_json_add_text (json, "headline", headline);
  fd_json_add_text (json, "detail", detail);
  add_answers (json, verdict);
  fd_json_add_text (json, "advice", advice);
  fd_json_add_text (json, "metric", analysis->metrics[FD_BEFORE]->name);
  fd_json_add_text (json, "unit", fd_unit_id (analysis->metrics[FD_BEFORE]->unit));
  fd_json_add_number (json, "scale", analysis->scale);
  fd_json_add_flag (json, "by_share", analysis->by_share);
  fd_json_add_flag (json, "judged", fd_verdict_is_judged (verdict));
  fd_json_add_flag (json, "provisional", verdict->is_provisional);
  fd_json_add_flag (json, "total_moved", verdict->whole.answer == FD_CHANGED);
  fd_json_add_flag (json, "over_budget", is_over_budget);
  fd_json_add_flag (json, "paired", verdict->is_paired);
  fd_json_add_flag (json, "together", verdict->is_together);
  fd_json_add_flag (json, "own_costs_only", verdict->own_costs_only);
  add_side (json, analysis, FD_BEFORE);
  add_side (json, analysis, FD_AFTER);
  add_findings (json, "findings", analysis, verdict->findings);
  add_findings (json, "suspects", analysis, verdict->suspects);
  add_matches (json, analysis->tree->shape);
  fd_json_add_texts (json, "remarks", (const char *const *) remarks->pdata, remarks->len);
  fd_json_add_texts (json, "warnings", (const char *const *) analysis->notes->pdata, analysis->notes->len);
}
