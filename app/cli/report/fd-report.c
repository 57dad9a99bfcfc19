#include "cli/report/fd-report.h"

#include "cli/report/fd-report-private.h"
#include "model/fd-error.h"
#include "model/fd-span.h"

#include <glib/gi18n.h>

gboolean
fd_report_parse_budget (const char *text, double *percent, GError **error)
{
  FdSpan number = fd_span (text);

  *percent = FD_NO_BUDGET;
  if (fd_span_has_suffix (number, "%"))
    number.length--;
  if (text == NULL || (fd_span_to_double (number, percent) && *percent >= 0))
    return TRUE;
  return fd_fail (error, FD_ERROR_USAGE, _ ("--fail-over takes a percentage, such as 5 or 2.5, and not “%s”"),
                  text);
}

char *
fd_report_format_total (const FdAnalysis *analysis, FdSide side)
{
  const FdMetric *metric = analysis->metrics[side];
  guint n_runs = analysis->tree->n_runs[side];
  g_autofree char *total = fd_format_value (analysis->verdict->totals[side], metric->unit);
  g_autofree char *runs = fd_format_run_values (analysis, analysis->tree->run_totals, side);

  if (n_runs == 1)
    return g_strdup_printf (_ ("%s %s, one run"), total, metric->name);
  return g_strdup_printf (ngettext ("%s %s, mean of %u run (%s)", "%s %s, mean of %u runs (%s)", n_runs),
                          total, metric->name, n_runs, runs);
}

FdExitStatus
fd_report_print (const FdAnalysis *analysis, FdReportFormat format, double budget)
{
  g_autoptr (FdPlainNumbers) plain = format != FD_REPORT_TEXT ? fd_plain_numbers_begin () : NULL;
  g_autofree char *breach = budget >= 0 ? fd_verdict_check_budget (analysis, budget / 100) : NULL;

  if (format == FD_REPORT_JSON)
    fd_report_print_json (analysis, breach);
  else if (format == FD_REPORT_MARKDOWN)
    fd_report_print_markdown (analysis, breach);
  else
    fd_report_print_text (analysis, breach);
  return breach ? FD_EXIT_OVER_BUDGET : FD_EXIT_DONE;
}
