/* `flamediff history`: says when a benchmark changed, and where. */

#include "cli/fd-record-flags.h"
#include "cli/fd-terminal.h"
#include "history/fd-history-chart.h"
#include "history/fd-history-fill.h"
#include "history/fd-history-report.h"
#include "record/fd-stop-signals.h"

#include <glib/gi18n.h>

static struct {
  char *output, *commits, *build;
  gboolean as_json, as_markdown;
} flags;

static const GOptionEntry entries[] = {
  { "json", 0, 0, G_OPTION_ARG_NONE, &flags.as_json, N_ ("Print JSON"), NULL },
  { "markdown", 0, 0, G_OPTION_ARG_NONE, &flags.as_markdown, N_ ("Print Markdown"), NULL },
  { "output", 'o', 0, G_OPTION_ARG_FILENAME, &flags.output, N_ ("Draw it as .svg, .png or .pdf"), "FILE" },
  { "commits", 0, 0, G_OPTION_ARG_FILENAME, &flags.commits,
    N_ ("First record those of these commits that it lacks"), "A..B" },
  FD_BUILD_FLAG (&flags.build),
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
record_commits (const FdInvocation *invocation, GError **error)
{
  g_autoptr (FdRecordPlan) plan = fd_plan_from_flags (invocation, NULL, error);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (FdStopSignals) signals = fd_stop_signals_catch (cancellable);

  if (plan == NULL)
    return FALSE;
  plan->commands[FD_BEFORE] = g_strdupv (invocation->arguments + 1);
  if (!fd_choose_profiler_aloud (plan, error))
    return FALSE;
  return fd_history_fill (invocation->arguments[0], flags.commits, plan, flags.build, &fd_remarks_aloud,
                          cancellable, error);
}

static gboolean
run_history (FdInvocation *invocation, GError **error)
{
  if (invocation->n_leading != 1)
    return fd_invocation_fail_usage (invocation, _ ("give the name of one benchmark"), error);
  if ((flags.build && !flags.commits) || !flags.commits != !invocation->arguments[1])
    return fd_invocation_fail_usage (invocation,
                                     _ ("--commits, --build and a program after -- belong together"), error);
  if (flags.as_json && flags.as_markdown)
    return fd_invocation_fail_usage (invocation, _ ("give only one of --json and --markdown"), error);
  if (flags.as_json || flags.as_markdown)
    fd_terminal_use_plain_numbers ();
  if (flags.commits && !record_commits (invocation, error))
    return FALSE;

  g_autoptr (FdHistory) history = fd_history_open (invocation->arguments[0], NULL, error);
  if (history == NULL || (flags.output && !fd_history_write_picture (history, flags.output, error)))
    return FALSE;
  print_history (history);
  return TRUE;
}

const FdCommand fd_history_command = {
  "history",
  "NAME [--commits A..B --build COMMAND -- PROGRAM [ARGS]]",
  N_ ("Say when a benchmark changed, and where"),
  run_history,
  "nightly -o nightly.svg",
  entries,
  { &fd_record_flags },
};
