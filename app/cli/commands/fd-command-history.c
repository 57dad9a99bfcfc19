/* `flamediff history`: says when a benchmark changed, and where. */

#include "cli/fd-command.h"
#include "cli/fd-terminal.h"
#include "history/fd-history-chart.h"
#include "history/fd-history-report.h"

#include <glib/gi18n.h>

static struct {
  char *output;
  gboolean as_json, as_markdown;
} flags;

static const GOptionEntry entries[] = {
  { "json", 0, 0, G_OPTION_ARG_NONE, &flags.as_json, N_ ("Print JSON"), NULL },
  { "markdown", 0, 0, G_OPTION_ARG_NONE, &flags.as_markdown, N_ ("Print Markdown"), NULL },
  { "output", 'o', 0, G_OPTION_ARG_FILENAME, &flags.output, N_ ("Draw it as .svg, .png or .pdf"), "FILE" },
  G_OPTION_ENTRY_NULL,
};

static void
print_history (const FdHistory *history)
{
  if (flags.as_json) {
    g_autoptr (JsonBuilder) json = fd_json_writer_new ();

    fd_json_add_history (json, history);
    fd_terminal_print_json (json);
  } else {
    g_autofree char *text =
        (flags.as_markdown ? fd_history_report_markdown : fd_history_report_text) (history);

    g_print ("%s", text);
  }
}

static gboolean
run_history (FdInvocation *invocation, GError **error)
{
  if (g_strv_length (invocation->arguments) != 1)
    return fd_invocation_fail_usage (invocation, _ ("give the name of one benchmark"), error);
  if (flags.as_json && flags.as_markdown)
    return fd_invocation_fail_usage (invocation, _ ("give only one of --json and --markdown"), error);
  if (flags.as_json || flags.as_markdown)
    fd_terminal_use_plain_numbers ();

  g_autoptr (FdHistory) history = fd_history_open (invocation->arguments[0], NULL, error);
  if (history == NULL || (flags.output && !fd_history_write_picture (history, flags.output, error)))
    return FALSE;
  print_history (history);
  return TRUE;
}

const FdCommand fd_history_command = {
  "history", "NAME",   N_ ("Say when a benchmark changed, and where"), run_history, "nightly -o nightly.svg",
  entries,   { NULL },
};
