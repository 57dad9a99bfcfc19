#include "cli/report/fd-report.h"

#include "analysis/functions/fd-function-table.h"
#include "cli/fd-terminal.h"
#include "cli/report/fd-report-private.h"
#include "model/fd-short-name.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_DIFFERENCES 3U
#define LEAST_DIFFERENCE 0.02 /* Of Before's total. */

char *
fd_report_format_total (const FdAnalysis *analysis, FdSide side)
{
  const FdMetric *metric = analysis->metrics[side];
  const FdVerdict *verdict = analysis->verdict;
  guint n_runs = verdict->n_used[side];
  g_autoptr (GArray) totals = fd_verdict_list_used_totals (verdict);
  g_autofree char *total = fd_format_value (verdict->totals[side], metric->unit);
  g_autofree char *runs = fd_verdict_format_runs (verdict, &g_array_index (totals, double, 0), side);

  if (n_runs == 1)
    return g_strdup_printf (_ ("%s %s, one run"), total, metric->name);
  return g_strdup_printf (ngettext ("%s %s, mean of %u run (%s)", "%s %s, mean of %u runs (%s)", n_runs),
                          total, metric->name, n_runs, runs);
}

static double
size_of_change (const FdFunctionRow *row)
{
  return fabs (row->self[FD_AFTER] - row->self[FD_BEFORE]);
}

static int
compare_changes (gconstpointer first, gconstpointer second)
{
  return (size_of_change (first) < size_of_change (second)) -
         (size_of_change (first) > size_of_change (second));
}

static gboolean
is_inconclusive (const FdAnalysis *analysis)
{
  const FdVerdict *verdict = analysis->verdict;

  return verdict->findings->len + verdict->suspects->len == 0 && !analysis->by_share &&
         (verdict->doubt == FD_DOUBT_TOO_FEW_SAMPLES || verdict->doubt == FD_DOUBT_TOO_FEW_RUNS);
}

static char *
describe_difference (const FdAnalysis *analysis, const FdFunctionRow *row)
{
  FdUnit unit = analysis->metrics[FD_BEFORE]->unit;
  g_autofree char *name = fd_fit_name (
      fd_function_index_get_name (analysis->tree->shape->index, row->function), FD_REPORT_LONGEST_NAME);
  g_autofree char *before = fd_format_value (row->self[FD_BEFORE], unit);
  g_autofree char *after = fd_format_value (row->self[FD_AFTER], unit);

  return g_strdup_printf ("%s: %s → %s", name, before, after);
}

GPtrArray *
fd_report_list_differences (const FdAnalysis *analysis)
{
  GPtrArray *lines = g_ptr_array_new_with_free_func (g_free);

  if (!is_inconclusive (analysis))
    return lines;

  g_autoptr (FdFunctionTable) table = fd_function_table_new (analysis);
  g_autoptr (GArray) rows = g_array_copy (table->rows);

  g_array_sort (rows, compare_changes);
  for (guint i = 0; i < MIN (rows->len, MOST_DIFFERENCES); i++) {
    const FdFunctionRow *row = &g_array_index (rows, FdFunctionRow, i);

    if (size_of_change (row) > LEAST_DIFFERENCE * analysis->verdict->totals[FD_BEFORE])
      g_ptr_array_add (lines, describe_difference (analysis, row));
  }
  return lines;
}

FdExitStatus
fd_report_print (const FdAnalysis *analysis, FdReportFormat format, double budget)
{
  static const FdExitStatus statuses[] = {
    [FD_GATE_PASSED] = FD_EXIT_DONE,
    [FD_GATE_OVER_BUDGET] = FD_EXIT_OVER_BUDGET,
    [FD_GATE_INCOMPARABLE] = FD_EXIT_ERROR,
    [FD_GATE_CANNOT_TELL] = FD_EXIT_CANNOT_TELL,
  };
  g_autofree char *reason = NULL;
  FdGateResult result =
      budget >= 0 ? fd_gate_check (analysis->verdict, budget / 100, &reason) : FD_GATE_PASSED;
  FdGateOutcome gate = { result, reason };

  if (format == FD_REPORT_JSON)
    fd_report_print_json (analysis, &gate);
  else if (format == FD_REPORT_MARKDOWN)
    fd_report_print_markdown (analysis, &gate);
  else
    fd_report_print_text (analysis, &gate);

  /* These formats go to a file or a program, and the log of a failed build should say why it failed. */
  if (result == FD_GATE_INCOMPARABLE || (result != FD_GATE_PASSED && format != FD_REPORT_TEXT))
    fd_terminal_tell (reason);
  return statuses[result];
}
