/* Records the commits that a benchmark's history lacks. */

#include "history/fd-history-fill.h"

#include "base/fd-error.h"
#include "code/fd-git.h"
#include "history/fd-builds.h"
#include "history/fd-history.h"
#include "record/fd-record-save.h"

#include <glib/gi18n.h>

void
fd_recording_make_point (FdRecording *recording, const char *benchmark)
{
  FdTrace *trace = recording->traces[FD_BEFORE];
  const char *commit = trace->provenance.commit;

  trace->provenance.benchmark = g_strdup (benchmark);
  g_free (trace->name);
  trace->name = commit ? g_strdup_printf ("%s-%.*s", benchmark, FD_SHORT_HASH, commit) : g_strdup (benchmark);
}

static gboolean
has_commit (gconstpointer point, gconstpointer commit)
{
  const FdProvenance *provenance = &((const FdLibraryEntry *) point)->provenance;

  return g_strcmp0 (provenance->commit, commit) == 0 && !provenance->has_changes;
}

/* Points whose stacks were found in different ways would differ in every function, so the first one decides.
 */
static gboolean
add_point (FdBuilds *builds, FdRecordPlan *plan, const char *benchmark, const FdRecordWatcher *watcher,
           GCancellable *cancellable, GError **error)
{
  g_autoptr (FdRecording) recording = fd_recording_new (plan, watcher);

  fd_recording_finish (recording, cancellable);
  if (recording->failure) {
    g_propagate_error (error, g_steal_pointer (&recording->failure));
    return FALSE;
  }
  plan->settings = recording->settings;
  fd_builds_describe (builds, recording);
  fd_recording_make_point (recording, benchmark);

  g_autoptr (FdSavedRecording) saved = fd_recording_save (recording, plan, error);
  if (saved)
    fd_record_watcher_remark (watcher, "%s", saved->summary);
  return saved != NULL;
}

gboolean
fd_history_fill (const char *benchmark, const char *range, const FdRecordPlan *plan, const char *build,
                 const FdRecordWatcher *watcher, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) entries =
      fd_library_check_name (benchmark, error) ? fd_library_list (FD_STORED_TRACE, error) : NULL;
  g_autoptr (FdBuilds) builds = entries ? fd_builds_open (plan, build, 1, error) : NULL;
  const char *const argv[] = { "git", "rev-list", "--first-parent", "--reverse", "--end-of-options", range,
                               "--",  NULL };
  g_auto (GStrv) commits =
      builds ? fd_git_split (fd_builds_get_repository (builds), argv, '\n', error) : NULL;

  if (commits == NULL)
    return FALSE;

  g_autoptr (GPtrArray) points = fd_history_list_points (entries, benchmark);
  FdRecordPlan *own_plan = fd_builds_get_plan (builds);
  if (points->len > 0 && own_plan->unwinding == FD_UNWIND_AUTO)
    fd_unwinding_parse (((FdLibraryEntry *) points->pdata[points->len - 1])->provenance.unwinding,
                        &own_plan->unwinding);

  for (GStrv commit = commits; *commit && !g_cancellable_is_cancelled (cancellable); commit++) {
    g_autoptr (GError) cause = NULL;

    if (g_ptr_array_find_with_equal_func (points, *commit, has_commit, NULL) ||
        (fd_builds_make (builds, FD_BEFORE, *commit, watcher, cancellable, &cause) &&
         add_point (builds, own_plan, benchmark, watcher, cancellable, &cause)))
      continue;
    if (!g_cancellable_is_cancelled (cancellable))
      fd_record_watcher_remark (watcher, _ ("%.7s is skipped: %s"), *commit, cause->message);
  }
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}
