/* Records programs under a profiler, one round at a time. */

#include "record/fd-recording.h"

#include "base/fd-error.h"
#include "code/fd-traced-code.h"
#include "formats/fd-load.h"
#include "open/fd-originals.h"
#include "store/fd-comparison-file.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
  const FdRecordPlan *plan;
  const FdRecordWatcher *watcher;
  GCancellable *cancellable;
  FdRecording *recording;
  FdProfilerSettings settings;
  const char *id;
} Recorder;

static FdTrace *
new_trace (const Recorder *self, FdSide side)
{
  const FdRecordPlan *plan = self->plan;
  g_autofree char *name = fd_record_plan_name_side (plan, side);
  FdTrace *trace = fd_trace_new (name);

  trace->provenance.date = trace->provenance.recorded = g_get_real_time ();
  trace->provenance.command = g_strdupv (plan->commands[side]);
  trace->provenance.folder = g_strdup (plan->folder);
  trace->provenance.unwinding = plan->profiler->unwinds ? g_strdup (fd_unwinding_id (plan->unwinding)) : NULL;
  trace->provenance.recording = g_strdup (self->id);
  return trace;
}

static gboolean
check_ending (const char *program, int wait_status, GError **error)
{
  g_autofree char *shown = g_filename_display_name (program);

  if (WIFSIGNALED (wait_status))
    return fd_fail (error, FD_ERROR_FAILED, _ ("%s crashed or was killed, by signal %d (%s)"), shown,
                    WTERMSIG (wait_status), g_strsignal (WTERMSIG (wait_status)));
  return WEXITSTATUS (wait_status) == 0 ||
         fd_fail (error, FD_ERROR_FAILED, _ ("%s failed with exit status %d"), shown,
                  WEXITSTATUS (wait_status));
}

static gboolean
run_program (const Recorder *self, FdSide side, const char *file, GError **error)
{
  const FdRecordPlan *plan = self->plan;
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  FdLaunch launch = { self->settings, file, words,
                      g_environ_setenv (g_get_environ (), "PWD", plan->folder, TRUE) };
  gboolean is_prepared = plan->profiler->prepare (&launch, error);
  g_auto (GStrv) environment = launch.environment;

  if (!is_prepared)
    return FALSE;
  if (plan->repeats_input)
    lseek (STDIN_FILENO, 0, SEEK_SET);
  g_strv_builder_addv (words, (const char **) plan->commands[side]);

  g_auto (GStrv) argv = g_strv_builder_end (words);
  FdChild child = {
    .argv = (const char *const *) argv,
    .environment = (const char *const *) environment,
    .folder = plan->folder,
    .inherits_input = plan->repeats_input,
    .output = self->watcher->output,
    .data = self->watcher->data,
  };
  int wait_status = 0;

  return fd_child_run (&child, self->cancellable, &wait_status, error) &&
         check_ending (plan->commands[side][0], wait_status, error);
}

/* Each run is read at once: its symbols are right only until the program is rebuilt, and a mistake in how
 * it was built should not cost all the runs. One that has finished is kept even if recording is stopped. */
static FdProfile *
read_run (const FdRecordPlan *plan, const char *file, GError **error)
{
  const FdProfiler *profiler = plan->profiler;

  if (profiler->collect && !profiler->collect (file, error))
    return NULL;

  g_autoptr (FdInput) input = fd_input_open (file, NULL, error);
  FdProfile *profile = input ? fd_load_profile (input, file, &(FdLoadOptions){ 0 }, error) : NULL;
  const char *advice = profile && profiler->advise ? profiler->advise (profile, plan->unwinding) : NULL;

  if (profile == NULL)
    g_prefix_error (error, _ ("the profile cannot be used: "));
  if (advice)
    g_ptr_array_add (profile->warnings, g_strdup (advice));
  return profile;
}

static gboolean
record_run (const Recorder *self, FdSide side, guint run, GError **error)
{
  FdTrace **trace = &self->recording->traces[side];
  const char *stem = self->plan->commands[FD_AFTER] ? fd_side_id (side) : "run";
  g_autofree char *file =
      g_strdup_printf ("%s/%s-%u.%s", self->recording->scratch, stem, run + 1, self->plan->profiler->format);

  self->watcher->run_started (side, run, self->watcher->data);

  g_autoptr (FdProfile) profile =
      run_program (self, side, file, error) ? read_run (self->plan, file, error) : NULL;
  if (profile == NULL)
    return FALSE;

  if (*trace == NULL)
    *trace = new_trace (self, side);
  fd_trace_add_run (*trace, profile);
  if (run == 0)
    fd_trace_find_commit (*trace);
  return TRUE;
}

/* The sides take turns, so that a machine whose speed drifts slows both alike. */
static void
record_runs (const Recorder *self, GError **error)
{
  guint n_runs = self->plan->n_runs;

  for (guint run = 0; run < n_runs; run++) {
    for (FdSide side = 0; side < fd_record_plan_count_sides (self->plan); side++) {
      if (!record_run (self, side, run, error)) {
        g_prefix_error (error, _ ("run %u of %u: "), run + 1, n_runs);
        return;
      }
    }
  }
}

static gboolean
set_up (Recorder *self, GError **error)
{
  const FdProfiler *profiler = self->plan->profiler;
  g_autofree char *scratch =
      fd_record_plan_check (self->plan, error) ? g_dir_make_tmp ("flamediff-XXXXXX", error) : NULL;

  if (scratch == NULL)
    return FALSE;

  /* TMPDIR may be relative, and the program runs elsewhere. */
  self->recording->scratch = g_canonicalize_filename (scratch, NULL);

  g_autofree char *trial = g_build_filename (self->recording->scratch, "trial", NULL);
  return profiler->check == NULL || profiler->check (&self->settings, trial, self->cancellable, error);
}

FdRecording *
fd_recording_run (const FdRecordPlan *plan, const FdRecordWatcher *watcher, GCancellable *cancellable)
{
  FdRecording *self = g_new0 (FdRecording, 1);
  g_autofree char *id = fd_provenance_new_recording ();
  Recorder recorder = { plan, watcher, cancellable, self, { .unwinding = plan->unwinding }, id };

  if (set_up (&recorder, &self->failure))
    record_runs (&recorder, &self->failure);

  for (FdSide side = 0; side < FD_N_SIDES; side++)
    if (self->traces[side])
      fd_trace_find_originals (self->traces[side]);
  return self;
}

static void
remove_scratch (const char *folder)
{
  g_autoptr (GDir) names = g_dir_open (folder, 0, NULL);

  for (const char *name; names && (name = g_dir_read_name (names));) {
    g_autofree char *path = g_build_filename (folder, name, NULL);

    g_unlink (path);
  }
  g_rmdir (folder);
}

void
fd_recording_free (FdRecording *self)
{
  if (self->scratch)
    remove_scratch (self->scratch);
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    g_clear_pointer (&self->traces[side], fd_trace_unref);
  g_clear_error (&self->failure);
  g_free (self->scratch);
  g_free (self);
}
