/* `flamediff open`: opens something saved in the window. */

#include "base/fd-error.h"
#include "cli/fd-command.h"
#include "cli/fd-saved-items.h"
#include "cli/fd-terminal.h"
#include "open/fd-open.h"

#include <glib/gi18n.h>

/* Without a terminal, the newest. */
static char *
choose_comparison (GError **error)
{
  g_autoptr (GPtrArray) comparisons = fd_library_list (FD_STORED_COMPARISON, error);
  guint id = 1;

  if (comparisons == NULL)
    return NULL;
  if (comparisons->len == 0) {
    fd_fail (error, FD_ERROR_USAGE, _ ("there are no saved comparisons; make one with “flamediff diff”"));
    return NULL;
  }
  if (fd_can_prompt ()) {
    fd_print_entries (comparisons, FD_STORED_COMPARISON);
    id = fd_prompt_id (_ ("Id of the comparison to open"), comparisons->len, 1, error);
  }
  if (id == 0)
    return NULL;

  const FdLibraryEntry *chosen = g_ptr_array_index (comparisons, id - 1);
  fd_terminal_say (_ ("Opening “%s”."), chosen->name);
  return g_strdup (chosen->path);
}

static char *
find_named (const char *name, GError **error)
{
  g_autofree char *comparison = fd_library_find (FD_STORED_COMPARISON, name);
  g_autofree char *path = comparison ? g_steal_pointer (&comparison) : fd_path_resolve (name);

  if (fd_path_is_pipe (path) || g_file_test (path, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&path);
  fd_fail (error, FD_ERROR_USAGE, _ ("there is no saved comparison, saved trace or file named “%s”"), name);
  return NULL;
}

static gboolean
run_open (FdInvocation *invocation, GError **error)
{

  if (g_strv_length (invocation->arguments) > 1)
    return fd_invocation_fail_usage (invocation, _ ("give one name"), error);

  g_autofree char *path =
      invocation->arguments[0] ? find_named (invocation->arguments[0], error) : choose_comparison (error);
  if (path)
    fd_request_add_path (invocation->request, FD_BEFORE, path);
  invocation->opens_window = TRUE;
  return path != NULL;
}

const FdCommand fd_open_command = {
  "open",   "[NAME]", N_ ("Open a saved comparison or trace in the window"),
  run_open, NULL,     .shared_flags = { FD_VIEW_FLAGS },
};
