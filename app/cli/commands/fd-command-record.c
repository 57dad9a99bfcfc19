/* `flamediff record`: records a program or two, saves the runs and reports on them. */

#include "analysis/fd-metric-choice.h"
#include "base/fd-error.h"
#include "cli/fd-export-flags.h"
#include "cli/fd-loading.h"
#include "cli/fd-record-flags.h"
#include "cli/fd-report-flags.h"
#include "cli/fd-terminal.h"
#include "record/fd-stop-signals.h"

#include <glib/gi18n.h>
#include <signal.h>

static struct {
  char *name, *file, *against;
  FdCommitPlan commits;
  gboolean force, with_originals;
} flags;

static const GOptionEntry entries[] = {
  { "dst", 0, 0, G_OPTION_ARG_FILENAME, &flags.name, N_ ("Save under this name"), "NAME" },
  { "force", 0, 0, G_OPTION_ARG_NONE, &flags.force, N_ ("Replace what has that name"), NULL },
  { "output", 'o', 0, G_OPTION_ARG_FILENAME, &flags.file,
    N_ ("Save to this .flametrace file instead; with --vs, a .flamediff file"), "FILE" },
  FD_ORIGINALS_FLAG (&flags.with_originals),
  { "against", 0, 0, G_OPTION_ARG_FILENAME, &flags.against, N_ ("Report what changed since this trace"),
    "TRACE" },
  { "since", 0, 0, G_OPTION_ARG_FILENAME, &flags.commits.since,
    N_ ("Compare this git commit with the working tree"), "REV" },
  FD_BUILD_FLAG (&flags.commits.build),
  FD_BENCHMARK_FLAGS (&flags.commits.benchmark, &flags.commits.commit),
  G_OPTION_ENTRY_NULL,
};

static GStrv
take_command (GStrv *arguments)
{
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();

  for (; **arguments && !g_str_equal (**arguments, FD_VERSUS); (*arguments)++)
    g_strv_builder_add (words, **arguments);
  return g_strv_builder_end (words);
}

static gboolean
take_commands (FdInvocation *invocation, FdRecordPlan *plan, GError **error)
{
  GStrv rest = invocation->arguments;

  plan->commands[FD_BEFORE] = take_command (&rest);
  if (plan->commands[FD_BEFORE][0] == NULL)
    return fd_invocation_fail_usage (invocation, _ ("give a program to record"), error);
  if (*rest++ == NULL)
    return TRUE;

  plan->commands[FD_AFTER] = take_command (&rest);
  return (plan->commands[FD_AFTER][0] && *rest == NULL) ||
         fd_invocation_fail_usage (invocation, _ ("put one --vs between two programs"), error);
}

static gboolean
check_combination (const FdInvocation *invocation, GError **error)
{
  gboolean has_two = g_strv_contains ((const char *const *) invocation->arguments, FD_VERSUS);

  if (flags.name && flags.file)
    return fd_fail (error, FD_ERROR_USAGE, _ ("choose either --dst or -o"));
  if (flags.against && has_two)
    return fd_fail (error, FD_ERROR_USAGE, _ ("choose either --against or --vs"));
  if (flags.commits.since && (flags.against || has_two))
    return fd_fail (error, FD_ERROR_USAGE, _ ("--since takes the place of --against and --vs"));
  if (flags.commits.build && !flags.commits.since)
    return fd_fail (error, FD_ERROR_USAGE, _ ("--build is only for --since"));
  if ((flags.commits.benchmark || flags.commits.commit) && (flags.commits.since || has_two))
    return fd_fail (error, FD_ERROR_USAGE, _ ("--benchmark and --commit are for a recording of one program"));
  if (flags.commits.benchmark && !fd_library_check_name (flags.commits.benchmark, error))
    return FALSE;
  if (!flags.against && !flags.commits.since && !has_two && fd_has_report_flags ())
    return fd_fail (error, FD_ERROR_USAGE, _ ("there is no report without --against or --vs"));
  return fd_check_report_flags (error) && fd_check_originals_flag (flags.with_originals, flags.file, error);
}

/* It is loaded first, so that a mistake in its name or metric does not cost all the runs. */
static FdTrace *
load_baseline (const FdRequest *request, GError **error)
{
  FdOpenOptions options = { .symbols = request->query->sides[FD_BEFORE].symbols,
                            .files_are = request->files_are };
  g_autoptr (FdTrace) baseline = fd_trace_open_path (flags.against, &options, error);
  FdTrace *const traces[] = { baseline, NULL };
  const FdMetric *metrics[FD_N_SIDES];

  if (baseline && fd_choose_metrics (traces, request->query->metric, metrics, error) &&
      (flags.file == NULL || fd_check_not_input (traces, flags.file, error)))
    return g_steal_pointer (&baseline);
  return NULL;
}

static FdRecordPlan *
make_plan (FdInvocation *invocation, GError **error)
{
  FdTrace *baseline = NULL;

  if (!check_combination (invocation, error) ||
      (flags.against && (baseline = load_baseline (invocation->request, error)) == NULL))
    return NULL;

  g_autoptr (FdRecordPlan) plan = fd_plan_from_flags (invocation, baseline, error);
  if (plan == NULL || !take_commands (invocation, plan, error) || !fd_choose_profiler_aloud (plan, error))
    return NULL;

  plan->repeats_input = plan->repeats_input && g_strcmp0 (flags.against, "-") != 0;
  plan->name = g_strdup (flags.name);
  plan->if_taken = flags.force ? FD_SAVE_REPLACE : FD_SAVE_REFUSE;
  plan->file = g_strdup (flags.file);
  plan->with_originals = flags.with_originals;
  return g_steal_pointer (&plan);
}

static FdDocument *
record (const FdRecordPlan *plan, GError **error)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (FdStopSignals) signals = fd_stop_signals_catch (cancellable);
  g_autoptr (GError) cause = NULL;

  (void) signal (SIGPIPE, SIG_IGN);

  FdDocument *document = fd_record_aloud (plan, &flags.commits, cancellable, &cause);
  if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    fd_fail (error, FD_ERROR_FAILED, _ ("the recording was interrupted"));
  else if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_EXISTS))
    fd_fail (error, FD_ERROR_USAGE, _ ("%s; --force replaces it"), cause->message);
  else if (cause)
    g_propagate_error (error, g_steal_pointer (&cause));
  return document;
}

static gboolean
run_record (FdInvocation *invocation, GError **error)
{
  g_autoptr (FdRecordPlan) plan = make_plan (invocation, error);
  g_autoptr (FdDocument) document = plan ? record (plan, error) : NULL;
  g_autoptr (FdAnalysis) analysis = document ? fd_analyze_aloud (document, error) : NULL;

  if (analysis && fd_analysis_is_comparison (analysis))
    invocation->status = fd_report_print (analysis);
  return analysis != NULL;
}

const FdCommand fd_record_command = {
  "record",
  "-- PROGRAM [ARGS] [--vs PROGRAM [ARGS]]",
  N_ ("Run a program under a profiler, and save or compare the runs"),
  run_record,
  "--against main -- ./bench",
  entries,
  { &fd_record_flags, &fd_report_flags, FD_COMPARISON_FLAGS },
};
