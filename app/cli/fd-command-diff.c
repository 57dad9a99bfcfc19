#include "cli/fd-export-options.h"

#include <glib/gi18n.h>

static gboolean
run_diff (FdCall *call, GError **error)
{
  g_auto (FdExportFlags) flags = { 0 };

  fd_export_flags_init (&flags);
  if (!fd_call_parse (call, flags.entries, FD_FLAGS_QUERY | FD_FLAGS_SIDES | FD_FLAGS_VIEW, error) ||
      !fd_call_take_sides (call, error) || !fd_export_flags_check (&flags, error))
    return FALSE;

  call->opens_window = flags.output == NULL;
  if (call->opens_window)
    return TRUE;

  g_autoptr (FdDocument) document = fd_call_open_comparison (call, error);
  return document && fd_call_export (document, &flags, error);
}

const FdCommand fd_diff_command = { "diff", "SIDES [-o FILE]",
                                    N_ ("Compare two traces, in the window or in a file"), run_diff };
