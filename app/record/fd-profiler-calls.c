/* Counts and times every call with our own recorder, which is in preload/. */

#include "base/fd-error.h"
#include "formats/readers/fd-calls-format.h"
#include "record/fd-profiler.h"

#include <glib/gi18n.h>

#define RECORDER "libflamediff-calls.so"

const char fd_calls_recorder_folder[] = FD_RECORDER_FOLDER;

/* From the running program's folder: in the build tree, and once installed. The variable is for programs
 * that lie elsewhere, as the window's tests do. */
static char *
find_recorder (GError **error)
{
  const char *chosen = g_getenv ("FLAMEDIFF_RECORDERDIR");
  const char *const folders[] = { chosen ? chosen : "record", fd_calls_recorder_folder };
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname (program ? program : "");
  g_autofree char *path = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (folders); i++) {
    g_autofree char *filename = g_build_filename (folders[i], RECORDER, NULL);

    g_free (path);
    path = g_canonicalize_filename (filename, folder);
    if (g_file_test (path, G_FILE_TEST_EXISTS))
      return g_steal_pointer (&path);
  }

  g_autofree char *shown = g_filename_display_name (path);
  fd_fail (error, FD_ERROR_FAILED,
           _ ("the call recorder, %s, is missing; it is built with glibc 2.35 or later"), shown);
  return NULL;
}

/* LD_PRELOAD cannot hold a path with a space or a colon, as the program's folder may have. */
static char *
link_to_recorder (const char *file, GError **error)
{
  g_autofree char *recorder = find_recorder (error);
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
  const char *others = g_environ_getenv (launch->environment, "LD_PRELOAD");
  g_autofree char *preloaded = others ? g_strjoin (":", others, recorder, NULL) : g_strdup (recorder);

  launch->environment = g_environ_setenv (launch->environment, "LD_PRELOAD", preloaded, TRUE);
  launch->environment = g_environ_setenv (launch->environment, FD_CALLS_VARIABLE, launch->file, TRUE);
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
  .default_runs = 5,
  .prepare = prepare_calls,
  .collect = require_file,
};
