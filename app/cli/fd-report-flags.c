#include "cli/fd-report-flags.h"

#include "base/fd-error.h"
#include "base/fd-span.h"
#include "cli/fd-terminal.h"

#include <glib/gi18n.h>

void
fd_report_flags_init (FdReportFlags *self, FdCall *call)
{
  const GOptionEntry entries[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &self->as_json, N_ ("Print JSON"), NULL },
    { "markdown", 0, 0, G_OPTION_ARG_NONE, &self->as_markdown, N_ ("Print Markdown, as for a pull request"),
      NULL },
    { "fail-over", 0, 0, G_OPTION_ARG_FILENAME, &self->fail_over,
      N_ ("Exit with 1 if the whole grew by more than this, and with 3 if that cannot be told"),
      N_ ("PERCENT") },
    G_OPTION_ENTRY_NULL,
  };

  *self = (FdReportFlags){ .format = FD_REPORT_TEXT, .budget = FD_NO_BUDGET };
  fd_call_add_flags (call, N_ ("Report options:"), entries);
}

void
fd_report_flags_clear (FdReportFlags *self)
{
  g_free (self->fail_over);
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
fd_report_flags_check (FdReportFlags *self, GError **error)
{
  if (self->as_json && self->as_markdown)
    return fd_fail (error, FD_ERROR_USAGE, _ ("choose either --json or --markdown"));
  if (self->as_json || self->as_markdown) {
    self->format = self->as_json ? FD_REPORT_JSON : FD_REPORT_MARKDOWN;
    fd_terminal_use_plain_numbers ();
  }
  return self->fail_over == NULL || parse_budget (self->fail_over, &self->budget, error);
}
