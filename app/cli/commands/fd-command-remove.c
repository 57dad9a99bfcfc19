#include "cli/fd-command.h"
#include "cli/fd-saved-items.h"
#include "cli/fd-terminal.h"

#include <glib/gi18n.h>

static gboolean
remove_one (const char *name, gboolean is_comparison, GError **error)
{
  if (!fd_library_remove (fd_kind_of_name (name, is_comparison), name, error))
    return FALSE;
  fd_terminal_say (_ ("Removed “%s”. For %d days, “flamediff remove --undo” with its name brings it back."),
                   name, FD_DAYS_TO_UNDO);
  return TRUE;
}

static gboolean
restore_one (const char *name, gboolean is_comparison, GError **error)
{
  gboolean is_trace = !is_comparison && fd_library_can_restore (FD_STORED_TRACE, name);
  g_autofree char *restored =
      fd_library_restore (is_trace ? FD_STORED_TRACE : FD_STORED_COMPARISON, name, error);

  if (restored)
    fd_terminal_say (_ ("Restored “%s”."), restored);
  return restored != NULL;
}

static gboolean
run_remove (FdCall *call, GError **error)
{
  gboolean undo = FALSE;
  gboolean is_comparison = FALSE;
  const GOptionEntry entries[] = {
    { "undo", 0, 0, G_OPTION_ARG_NONE, &undo,
      N_ ("Bring back what was last removed or replaced under that name; repeat it for earlier versions"),
      NULL },
    FD_COMPARISON_FLAG (&is_comparison),
    G_OPTION_ENTRY_NULL,
  };

  if (!fd_call_parse (call, entries, FD_FLAGS_NONE, error))
    return FALSE;
  if (call->arguments[0] == NULL)
    return fd_call_fail_usage (call, _ ("give a name"), error);

  for (GStrv name = call->arguments; *name; name++)
    if (!(undo ? restore_one : remove_one) (*name, is_comparison, error))
      return FALSE;
  return TRUE;
}

const FdCommand fd_remove_command = { "remove", "NAME…", N_ ("Remove saved traces or comparisons"),
                                      run_remove, NULL };
