#include "cli/fd-command.h"
#include "cli/fd-terminal.h"
#include "library/fd-library.h"
#include "open/fd-open.h"
#include "store/fd-original.h"

#include <glib/gi18n.h>

static gboolean
run_extract (FdCall *call, GError **error)
{
  if (!fd_call_parse (call, NULL, FD_FLAGS_NONE, error))
    return FALSE;
  if (call->arguments[0] == NULL || g_strv_length (call->arguments) > 2)
    return fd_call_fail_usage (call, _ ("give one saved trace"), error);

  g_autofree char *saved = fd_library_find (FD_STORED_TRACE, call->arguments[0]);
  g_autoptr (FdTrace) trace =
      fd_trace_open_path (saved ? saved : call->arguments[0], &(FdOpenOptions){ .keeps_pipes = TRUE }, error);
  const char *folder = call->arguments[1] ? call->arguments[1] : ".";
  g_auto (GStrv) paths = trace ? fd_trace_unpack_originals (trace, folder, NULL, error) : NULL;

  for (GStrv path = paths; path && *path; path++)
    fd_terminal_say ("%s", *path);
  return paths != NULL;
}

const FdCommand fd_extract_command = { "extract", "NAME [FOLDER]",
                                       N_ ("Give back the files that a trace was saved from"), run_extract,
                                       NULL };
