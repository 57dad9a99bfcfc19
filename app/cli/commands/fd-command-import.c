/* `flamediff import`: takes over the traces that bench-flame-diff saved. */

#include "base/fd-error.h"
#include "cli/fd-command.h"
#include "cli/fd-terminal.h"
#include "library/fd-library-entry.h"
#include "open/fd-open.h"
#include "open/fd-trace-search.h"
#include "store/fd-trace-file.h"

#include <glib/gi18n.h>

/* Where bench-flame-diff keeps its traces, and the files there that are traces. */
#define SAVED_TRACES "saved-traces"
#define TRACE_NAMES "(?s)(?!\\.|.*\\.json\\z).*"

static gboolean
is_saved_as (const FdTrace *trace, const char *name)
{
  g_autofree char *path = fd_library_find (FD_STORED_TRACE, name);
  g_autoptr (FdTrace) saved = path ? fd_trace_open_path (path, &(FdOpenOptions){ 0 }, NULL) : NULL;
  g_autofree char *saved_hash = saved ? fd_trace_compute_hash (saved) : NULL;
  g_autofree char *hash = fd_trace_compute_hash (trace);

  return g_strcmp0 (saved_hash, hash) == 0;
}

static gboolean
import_file (const char *path, GError **error)
{
  g_autoptr (FdTrace) trace = fd_trace_open_path (path, &(FdOpenOptions){ 0 }, error);
  g_autofree char *wanted = trace ? fd_library_make_name (trace->name) : NULL;

  if (trace == NULL)
    return FALSE;
  if (is_saved_as (trace, wanted)) {
    fd_terminal_say (_ ("“%s” is in the library already."), wanted);
    return TRUE;
  }

  g_autofree char *name =
      fd_library_save_trace (trace, wanted, FD_SAVE_NUMBER | FD_SAVE_KEEP_DATE, NULL, error);
  fd_terminal_tell_warnings (trace);
  if (name && g_str_equal (name, trace->name))
    fd_terminal_say (_ ("Imported “%s”."), name);
  else if (name)
    fd_terminal_say (_ ("Imported “%s” as “%s”."), trace->name, name);
  return name != NULL;
}

/* One bad file does not keep out the rest. */
static gboolean
import_files (const GArray *files, GError **error)
{
  guint n_failed = 0;

  for (guint i = 0; i < files->len; i++) {
    g_autoptr (GError) cause = NULL;

    if (!import_file (g_array_index (files, FdFoundFile, i).path, &cause)) {
      fd_terminal_tell (cause->message);
      n_failed++;
    }
  }
  return n_failed == 0 ||
         fd_fail (error, FD_ERROR_FAILED,
                  ngettext ("%u file could not be imported", "%u files could not be imported", n_failed),
                  n_failed);
}

static gboolean
run_import (FdInvocation *invocation, GError **error)
{

  if (g_strv_length (invocation->arguments) != 1)
    return fd_invocation_fail_usage (invocation, _ ("give bench-flame-diff’s saved-traces folder"), error);
  if (g_file_test (invocation->arguments[0], G_FILE_TEST_IS_REGULAR))
    return fd_fail (error, FD_ERROR_USAGE, _ ("%s is a file; to put it in the library, use “flamediff save”"),
                    invocation->arguments[0]);

  g_autofree char *inner = g_build_filename (invocation->arguments[0], SAVED_TRACES, NULL);
  const char *folder = g_file_test (inner, G_FILE_TEST_IS_DIR) ? inner : invocation->arguments[0];
  g_autoptr (GArray) files = fd_search_folder (folder, TRACE_NAMES, NULL, error);

  if (files && files->len == 0)
    return fd_fail (error, FD_ERROR_USAGE, _ ("%s: there are no traces in it"), folder);
  return files && fd_library_prepare (error) && import_files (files, error);
}

const FdCommand fd_import_command = { "import", "FOLDER",
                                      N_ ("Take over the traces that bench-flame-diff saved"),
                                      .run = run_import };
