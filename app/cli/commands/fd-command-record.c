/* `flamediff record`: records a program or two, saves the runs and reports on them. */

#include "analysis/fd-metric-choice.h"
#include "base/fd-error.h"
#include "cli/fd-export-flags.h"
#include "cli/fd-loading.h"
#include "cli/fd-record-flags.h"
#include "cli/fd-report-flags.h"
#include "cli/fd-terminal.h"
#include "code/fd-git.h"
#include "history/fd-checkouts.h"
#include "history/fd-history-fill.h"
#include "record/fd-record-save.h"
#include "record/fd-stop-signals.h"

#include <glib/gi18n.h>
#include <signal.h>

static struct {
  char *name, *file, *against, *since, *build, *benchmark, *commit;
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
  { "since", 0, 0, G_OPTION_ARG_FILENAME, &flags.since, N_ ("Compare this git commit with the working tree"),
    "REV" },
  FD_BUILD_FLAG (&flags.build),
  FD_BENCHMARK_FLAGS (&flags.benchmark, &flags.commit),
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
  if (!flags.since != !flags.build || (flags.since && (flags.against || has_two)))
    return fd_fail (error, FD_ERROR_USAGE,
                    _ ("--since needs --build, and takes the place of --against and --vs"));
  if ((flags.benchmark || flags.commit) && (flags.since || has_two))
    return fd_fail (error, FD_ERROR_USAGE, _ ("--benchmark and --commit are for a recording of one program"));
  if (flags.benchmark && !fd_library_check_name (flags.benchmark, error))
    return FALSE;
  if (!flags.against && !flags.since && !has_two && fd_has_report_flags ())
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
  if (plan == NULL || !take_commands (invocation, plan, error))
    return NULL;

  plan->repeats_input = plan->repeats_input && g_strcmp0 (flags.against, "-") != 0;
  plan->name = g_strdup (flags.name);
  plan->if_taken = flags.force ? FD_SAVE_REPLACE : FD_SAVE_REFUSE;
  plan->file = g_strdup (flags.file);
  plan->with_originals = flags.with_originals;
  return g_steal_pointer (&plan);
}

static gboolean
check_finished (const FdRecording *recording, GError **error)
{
  if (g_error_matches (recording->failure, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return fd_fail (error, FD_ERROR_FAILED, _ ("the recording was interrupted"));
  if (g_error_matches (recording->failure, G_IO_ERROR, G_IO_ERROR_EXISTS))
    return fd_fail (error, FD_ERROR_USAGE, _ ("%s; --force replaces it"), recording->failure->message);
  if (recording->failure)
    g_propagate_error (error, g_error_copy (recording->failure));
  return recording->failure == NULL;
}

static gboolean
save (const FdRecording *recording, const FdRecordPlan *plan, GError **error)
{
  g_autoptr (FdSavedRecording) saved = fd_recording_save (recording, plan, error);

  if (saved)
    fd_terminal_tell (saved->summary);
  return saved != NULL;
}

static void
describe (FdRecording *recording, const FdCheckouts *checkouts, const FdProvenance *commit)
{
  if (checkouts)
    fd_checkouts_describe (checkouts, recording);
  if (commit->commit)
    fd_git_describe_commit (".", commit->commit, &recording->traces[FD_BEFORE]->provenance, NULL);
  if (flags.benchmark)
    fd_recording_make_point (recording, flags.benchmark);
}

/* The document has the sides to report on. The recording's files are gone once it is saved. */
static FdDocument *
record_and_save (const FdRecordPlan *given, GError **error)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (FdStopSignals) signals = fd_stop_signals_catch (cancellable);
  g_autoptr (FdCheckouts) checkouts = NULL;
  g_auto (FdProvenance) commit = { 0 };

  (void) signal (SIGPIPE, SIG_IGN);
  if ((flags.commit && !fd_git_describe_commit (".", flags.commit, &commit, error)) ||
      (flags.since && (checkouts = fd_checkouts_open_since (given, flags.build, flags.since,
                                                            &fd_remarks_aloud, cancellable, error)) == NULL))
    return NULL;

  g_autoptr (FdRecordPlan) plan =
      checkouts ? fd_checkouts_new_plan (checkouts, FD_N_SIDES) : fd_record_plan_copy (given);
  g_autoptr (FdRecording) recording = fd_record_aloud (plan, cancellable);
  if (recording->traces[FD_BEFORE])
    describe (recording, checkouts, &commit);
  if ((recording->traces[FD_BEFORE] && !save (recording, plan, error)) || !check_finished (recording, error))
    return NULL;
  return fd_recording_dup_document (recording);
}

static gboolean
run_record (FdInvocation *invocation, GError **error)
{
  g_autoptr (FdRecordPlan) plan = make_plan (invocation, error);
  g_autoptr (FdDocument) document = plan ? record_and_save (plan, error) : NULL;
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
