/* The flags that shape a report, and printing the report that they ask for. */

#include "cli/fd-report-flags.h"

#include "base/fd-error.h"
#include "base/fd-span.h"
#include "cli/fd-terminal.h"
#include "export/fd-report-json.h"
#include "export/fd-report.h"
#include "verdict/fd-certainty.h"
#include "verdict/fd-gate.h"

#include <glib/gi18n.h>

static struct {
  gboolean as_json, as_markdown;
  char *fail_over;
  double budget; /* The same as a number. */
} flags;

static const GOptionEntry entries[] = {
  { "json", 0, 0, G_OPTION_ARG_NONE, &flags.as_json, N_ ("Print JSON"), NULL },
  { "markdown", 0, 0, G_OPTION_ARG_NONE, &flags.as_markdown, N_ ("Print Markdown, as for a pull request"),
    NULL },
  { "fail-over", 0, 0, G_OPTION_ARG_FILENAME, &flags.fail_over,
    N_ ("Exit with 1 if the total, or the findings together, grew by more than this, and with 3 if that cannot be told"),
    N_ ("PERCENT") },
  G_OPTION_ENTRY_NULL,
};

const FdFlagGroup fd_report_flags = { N_ ("Report options:"), entries };

gboolean
fd_has_report_flags (void)
{
  return flags.as_json || flags.as_markdown || flags.fail_over;
}

double
fd_get_limit (void)
{
  return flags.fail_over ? flags.budget / 100 : FD_NO_LIMIT;
}

static gboolean
parse_budget (const char *text, double *percent, GError **error)
{
  FdSpan number = fd_span (text);

  if (fd_span_has_suffix (number, "%"))
    number.length--;
  return (fd_span_to_double (number, percent) && *percent >= 0) ||
         fd_fail (error, FD_ERROR_USAGE, _ ("--fail-over takes a percentage, such as 5 or 2.5, and not “%s”"),
                  text);
}

gboolean
fd_check_report_flags (GError **error)
{
  if (flags.as_json && flags.as_markdown)
    return fd_fail (error, FD_ERROR_USAGE, _ ("choose either --json or --markdown"));
  if (flags.as_json || flags.as_markdown)
    fd_terminal_use_plain_numbers ();
  return flags.fail_over == NULL || parse_budget (flags.fail_over, &flags.budget, error);
}

FdExitStatus
fd_report_print (const FdAnalysis *analysis)
{
  static const FdExitStatus statuses[] = {
    [FD_GATE_PASSED] = FD_EXIT_DONE,
    [FD_GATE_OVER_BUDGET] = FD_EXIT_OVER_BUDGET,
    [FD_GATE_INCOMPARABLE] = FD_EXIT_ERROR,
    [FD_GATE_CANNOT_TELL] = FD_EXIT_CANNOT_TELL,
  };
  g_autofree char *reason = NULL;
  FdGateResult result =
      flags.fail_over ? fd_gate_check (analysis->verdict, fd_get_limit (), &reason) : FD_GATE_PASSED;

  if (flags.as_json) {
    g_autoptr (JsonBuilder) json = fd_json_writer_new ();

    fd_json_add_report (json, analysis, result == FD_GATE_OVER_BUDGET);
    fd_terminal_print_json (json);
  } else {
    g_autofree char *text = (flags.as_markdown ? fd_report_markdown : fd_report_text) (analysis, reason);

    g_print ("%s", text);
  }

  /* These formats go to a file or a program, and the log of a failed build should say why it failed. */
  if (result == FD_GATE_INCOMPARABLE || (result != FD_GATE_PASSED && (flags.as_json || flags.as_markdown)))
    fd_terminal_tell (reason);
  return statuses[result];
}
