#include "cli/fd-command.h"
#include "cli/fd-saved-items.h"

#include <glib/gi18n.h>

static gboolean
run_rename (FdCall *call, GError **error)
{
  gboolean is_comparison = FALSE;
  const GOptionEntry entries[] = {
    FD_COMPARISON_FLAG (&is_comparison),
    G_OPTION_ENTRY_NULL,
  };

  if (!fd_call_parse (call, entries, FD_FLAGS_NONE, error))
    return FALSE;
  if (g_strv_length (call->arguments) != 2)
    return fd_call_fail_usage (call, _ ("give the old name and the new one"), error);

  const char *name = call->arguments[0];
  return fd_library_rename (fd_kind_of_name (name, is_comparison), name, call->arguments[1], error);
}

const FdCommand fd_rename_command = { "rename", "OLD NEW", N_ ("Rename a saved trace or comparison"),
                                      run_rename, NULL };
