#include "cli/report/fd-report.h"

#include <glib/gi18n.h>

static FdReportFormat
choose_format (gboolean as_json, gboolean as_markdown)
{
  if (as_json)
    return FD_REPORT_JSON;
  return as_markdown ? FD_REPORT_MARKDOWN : FD_REPORT_TEXT;
}

static gboolean
run_report (FdCall *call, GError **error)
{
  gboolean as_json = FALSE;
  gboolean as_markdown = FALSE;
  g_autofree char *fail_over = NULL;
  double budget = FD_NO_BUDGET;
  const GOptionEntry entries[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, N_ ("Print JSON"), NULL },
    { "markdown", 0, 0, G_OPTION_ARG_NONE, &as_markdown, N_ ("Print Markdown, as for a pull request"), NULL },
    { "fail-over", 0, 0, G_OPTION_ARG_STRING, &fail_over,
      N_ ("Exit with 1 if a function or the total grew by more than this much of the run"), N_ ("PERCENT") },
    G_OPTION_ENTRY_NULL,
  };

  if (!fd_call_parse (call, entries, FD_FLAGS_QUERY, error) ||
      !fd_report_parse_budget (fail_over, &budget, error) || !fd_call_take_sides (call, error))
    return FALSE;
  if (as_json && as_markdown)
    return fd_call_fail_usage (call, _ ("choose either --json or --markdown"), error);

  g_autoptr (FdDocument) document = fd_call_open_comparison (call, error);
  g_autoptr (FdAnalysis) analysis = document ? fd_call_analyse (document, error) : NULL;
  if (analysis == NULL)
    return FALSE;

  call->status = fd_report_print (analysis, choose_format (as_json, as_markdown), budget);
  return TRUE;
}

const FdCommand fd_report_command = { "report", "SIDES", N_ ("Say what changed between two traces"),
                                      run_report };
