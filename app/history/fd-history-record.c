/* A recording from its builds to its place in the library, for the command and the dialog alike. */

#include "history/fd-history-record.h"

#include "base/fd-error.h"
#include "base/fd-file-system.h"
#include "code/fd-git.h"
#include "history/fd-builds.h"
#include "history/fd-history-fill.h"
#include "history/fd-opened-files.h"

#include <glib/gi18n.h>

void
fd_commit_plan_clear (FdCommitPlan *self)
{
  g_free (self->since);
  g_free (self->until);
  g_free (self->build);
  g_free (self->benchmark);
  g_free (self->commit);
}

static void
describe_lone_program (FdRecording *recording, const FdRecordPlan *plan, const char *commit,
                       const char *benchmark, const FdRecordWatcher *watcher)
{
  FdTrace *trace = recording->traces[FD_BEFORE];

  if (commit)
    fd_git_describe_commit (plan->folders[FD_BEFORE], commit, &trace->provenance, NULL);
  if (benchmark && trace->provenance.commit == NULL)
    fd_record_watcher_remark (
        watcher, "%s",
        _ ("This point has no commit: the program is from no git repository, or was built before a file in it last changed."));
  if (benchmark && plan->name)
    trace->provenance.benchmark = g_strdup (benchmark);
  else if (benchmark)
    fd_recording_make_point (recording, benchmark);
}

/* Before is the commit, and After the working tree. */
static FdBuilds *
build_since (const FdRecordPlan *plan, const FdCommitPlan *commits, const FdRecordWatcher *watcher,
             GCancellable *cancellable, GError **error)
{
  g_autoptr (FdBuilds) builds = fd_builds_open (plan, commits->build, FD_N_SIDES, error);
  g_autofree char *commit = builds ? fd_builds_resolve (builds, commits->since, error) : NULL;

  return commit && fd_builds_make (builds, FD_BEFORE, commit, watcher, cancellable, error) &&
                 fd_builds_make (builds, FD_AFTER, NULL, watcher, cancellable, error)
             ? g_steal_pointer (&builds)
             : NULL;
}

/* Bazel keeps what it builds elsewhere, behind a link in each checkout. */
static gboolean
names_other_files (const FdRecordPlan *plan)
{
  for (guint i = 0; plan->commands[FD_BEFORE][i]; i++) {
    g_autofree char *before =
        g_canonicalize_filename (plan->commands[FD_BEFORE][i], plan->folders[FD_BEFORE]);
    g_autofree char *after = g_canonicalize_filename (plan->commands[FD_AFTER][i], plan->folders[FD_AFTER]);

    if (g_file_test (after, G_FILE_TEST_IS_REGULAR) && !fd_is_same_file (before, after))
      return TRUE;
  }
  return FALSE;
}

/* A program that is installed elsewhere would be compared with itself, and pass any gate. */
static void
check_first_round (FdRecording *recording, const FdBuilds *builds, GCancellable *cancellable)
{
  g_autoptr (FdOpenedFiles) files = fd_opened_files_watch (fd_builds_get_tree (builds, FD_AFTER));
  gboolean has_run = fd_recording_add_round (recording, cancellable);

  fd_opened_files_stop (files);
  if (has_run && fd_opened_files_are_none (files) && !names_other_files (fd_builds_get_plan (builds))) {
    recording->n_rounds = 0;
    fd_fail (
        &recording->failure, FD_ERROR_USAGE,
        _ ("the program opened no file of the repository, so both sides ran the same code; name the program that the build makes"));
  }
}

FdDocument *
fd_record_and_save (const FdRecordPlan *plan, const FdCommitPlan *commits, const FdRecordWatcher *watcher,
                    GCancellable *cancellable, FdSavedRecording **saved, GError **error)
{
  g_autoptr (FdBuilds) builds = NULL;
  g_auto (FdProvenance) named = { 0 };

  if ((commits->commit &&
       !fd_git_describe_commit (plan->folders[FD_BEFORE], commits->commit, &named, error)) ||
      (commits->since && (builds = build_since (plan, commits, watcher, cancellable, error)) == NULL))
    return NULL;

  const FdRecordPlan *own_plan = builds ? fd_builds_get_plan (builds) : plan;
  g_autoptr (FdRecording) recording = fd_recording_new (own_plan, watcher);
  if (builds)
    check_first_round (recording, builds, cancellable);
  fd_recording_finish (recording, cancellable);
  if (recording->n_rounds > 0) {
    if (watcher->run_started && recording->failure == NULL)
      watcher->run_started (_ ("Saving…"), 1, watcher->data);
    if (builds)
      fd_builds_describe (builds, recording);
    else
      describe_lone_program (recording, plan, named.commit, recording->failure ? NULL : commits->benchmark,
                             watcher);
    if ((*saved = fd_recording_save (recording, own_plan, error)) == NULL)
      return NULL;
  }
  if (recording->failure == NULL)
    return fd_recording_dup_document (recording);
  g_propagate_error (error, g_steal_pointer (&recording->failure));
  return NULL;
}
