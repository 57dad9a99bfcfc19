/* `flamediff record`: records a program or two, saves the runs and reports on them. */

#include "base/fd-error.h"
#include "cli/fd-loading.h"
#include "cli/fd-record-flags.h"
#include "cli/fd-terminal.h"
#include "record/fd-record-save.h"
#include "record/fd-stop-signals.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define MOST_HELD_OUTPUT (8U << 10)

/* What is shown on standard error. Standard output is for the report alone. */
typedef struct {
  const FdRecordFlags *flags;
  GString *held; /* With --quiet: the end of this run's output. */
} Console;

static void
show_run (FdSide side, guint run, gpointer data)
{
  const Console *self = data;
  g_autofree char *text = fd_record_plan_describe_run (self->flags->plan, side, run);

  g_string_truncate (self->held, 0);
  if (isatty (STDERR_FILENO))
    fd_terminal_tell (text);
}

static void
show_output (FdSpan bytes, gpointer data)
{
  const Console *self = data;

  if (self->flags->is_quiet)
    fd_output_keep_end (self->held, bytes, MOST_HELD_OUTPUT);
  else
    (void) fwrite (bytes.data, 1, bytes.length, stderr);
}

static FdRecording *
record (const FdRecordFlags *flags, GCancellable *cancellable)
{
  g_autoptr (GString) held = g_string_new (NULL);
  Console console = { flags, held };
  FdRecording *recording =
      fd_recording_run (flags->plan, &(FdRecordWatcher){ show_run, show_output, &console }, cancellable);

  if (recording->failure && !g_cancellable_is_cancelled (cancellable))
    (void) fwrite (held->str, 1, held->len, stderr);
  return recording;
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

/* Runs take long to make, so a query that does not fit them is left out, and they are saved all the same. */
static gboolean
save (const FdRecording *recording, const FdRecordPlan *plan, const FdRequest *request, GError **error)
{
  FdDocument document = { .traces = { recording->traces[FD_BEFORE], recording->traces[FD_AFTER] },
                          .query = request->query };
  g_autoptr (FdQuery) plain = fd_query_new ();
  gboolean keeps_query = document.traces[FD_AFTER] && fd_document_check_query (&document, NULL);
  g_autoptr (FdSavedRecording) saved =
      fd_recording_save (recording, plan, keeps_query ? request->query : plain, request->view, error);

  if (saved)
    fd_terminal_tell (saved->summary);
  return saved != NULL;
}

/* Sets `traces` if all went well. */
static gboolean
record_and_save (const FdRecordFlags *flags, const FdRequest *request, FdTrace *traces[FD_N_SIDES],
                 GError **error)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (FdStopSignals) signals = fd_stop_signals_catch (cancellable);

  (void) signal (SIGPIPE, SIG_IGN);

  g_autoptr (FdRecording) recording = record (flags, cancellable);
  gboolean succeeded =
      (recording->traces[FD_BEFORE] == NULL || save (recording, flags->plan, request, error)) &&
      check_finished (recording, error);

  for (FdSide side = 0; succeeded && side < FD_N_SIDES; side++)
    traces[side] = g_steal_pointer (&recording->traces[side]);
  return succeeded;
}

static gboolean
run_record (FdInvocation *invocation, GError **error)
{
  g_auto (FdRecordFlags) flags = { 0 };
  FdTrace *recorded[FD_N_SIDES] = { NULL };

  if (!fd_record_flags_parse (&flags, invocation, error) ||
      !record_and_save (&flags, invocation->request, recorded, error))
    return FALSE;

  g_autoptr (FdTrace) first = recorded[FD_BEFORE];
  g_autoptr (FdTrace) second = recorded[FD_AFTER];
  FdDocument document = {
    .traces = { flags.baseline ? flags.baseline : first, flags.baseline ? first : second },
    .query = invocation->request->query,
  };
  g_autoptr (FdAnalysis) analysis = fd_analyze_aloud (&document, error);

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
  fd_record_entries,
  { &fd_report_flags, FD_COMPARISON_FLAGS },
};
