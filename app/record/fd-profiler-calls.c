/* Counts and times every call with our own recorder, which is in preload/. */

#include "base/fd-error.h"
#include "formats/readers/fd-calls-format.h"
#include "record/fd-child.h"
#include "record/fd-profiler.h"

#include <glib/gi18n.h>

#define RECORDER "libflamediff-calls.so"

/* LD_PRELOAD cannot hold a path with a space or a colon, as the program's folder may have. */
static char *
link_to_recorder (const char *file, GError **error)
{
  g_autofree char *recorder = fd_find_helper (RECORDER, error);
  g_autofree char *path = g_strconcat (file, "-" RECORDER, NULL);
  g_autoptr (GFile) link = g_file_new_for_path (path);

  return recorder && g_file_make_symbolic_link (link, recorder, NULL, error) ? g_steal_pointer (&path) : NULL;
}

static gboolean
prepare_calls (FdLaunch *launch, GError **error)
{
  g_autofree char *recorder = link_to_recorder (launch->file, error);

  if (recorder == NULL)
    return FALSE;

  /* Ours goes last, because a sanitizer's runtime insists on being first. */
  const char *others = g_getenv ("LD_PRELOAD");
  g_autofree char *preloaded = others ? g_strjoin (":", others, recorder, NULL) : g_strdup (recorder);

  fd_launch_set_variable (launch, "LD_PRELOAD", preloaded);
  fd_launch_set_variable (launch, FD_CALLS_VARIABLE, launch->file);
  return TRUE;
}

static gboolean
require_file (const char *file, GError **error)
{
  return g_file_test (file, G_FILE_TEST_EXISTS) ||
         fd_fail (
             error, FD_ERROR_FAILED,
             _ ("the call recorder was not loaded; the program must be linked dynamically, and not setuid"));
}

const FdProfiler fd_calls_profiler = {
  .id = "calls",
  .format = "calls",
  .name = N_ ("Call Recorder"),
  .summary = N_ ("Times every call; needs -finstrument-functions"),
  .measure = FD_PROFILES_ELAPSED_TIME,
  .prepare = prepare_calls,
  .collect = require_file,
};
