/* `flamediff rename`, `remove` and `extract`, which each act on a name in the library. */

#include "cli/fd-command.h"
#include "cli/fd-terminal.h"
#include "library/fd-library.h"
#include "store/fd-original.h"

#include <glib/gi18n.h>

static gboolean undo, is_comparison;

static const GOptionEntry remove_flags[] = {
  { "undo", 0, 0, G_OPTION_ARG_NONE, &undo,
    N_ ("Bring back what was last removed or replaced under that name; repeat it for earlier versions"),
    NULL },
  { "comparison", 0, 0, G_OPTION_ARG_NONE, &is_comparison,
    N_ ("Mean the comparison, where a trace has the same name"), NULL },
  G_OPTION_ENTRY_NULL,
};

/* All but --undo. */
#define RENAME_FLAGS (remove_flags + 1)

/* A trace if there is one of that name, unless --comparison was given. */
static FdStoredKind
kind_of_name (const char *name)
{
  g_autofree char *trace = fd_library_find (FD_STORED_TRACE, name);
  g_autofree char *comparison = fd_library_find (FD_STORED_COMPARISON, name);

  return is_comparison || (comparison && !trace) ? FD_STORED_COMPARISON : FD_STORED_TRACE;
}

static gboolean
run_rename (FdInvocation *invocation, GError **error)
{

  if (g_strv_length (invocation->arguments) != 2)
    return fd_invocation_fail_usage (invocation, _ ("give the old name and the new one"), error);

  const char *name = invocation->arguments[0];
  return fd_library_rename (kind_of_name (name), name, invocation->arguments[1], error);
}

const FdCommand fd_rename_command = {
  "rename", "OLD NEW", N_ ("Rename a saved trace or comparison"), run_rename, NULL, .flags = RENAME_FLAGS,
};

static gboolean
remove_one (const char *name, GError **error)
{
  if (!fd_library_remove (kind_of_name (name), name, error))
    return FALSE;
  fd_terminal_say (_ ("Removed “%s”. For %d days, “flamediff remove --undo” with its name brings it back."),
                   name, FD_DAYS_TO_UNDO);
  return TRUE;
}

static gboolean
restore_one (const char *name, GError **error)
{
  gboolean is_trace = !is_comparison && fd_library_can_restore (FD_STORED_TRACE, name);
  g_autofree char *restored =
      fd_library_restore (is_trace ? FD_STORED_TRACE : FD_STORED_COMPARISON, name, error);

  if (restored)
    fd_terminal_say (_ ("Restored “%s”."), restored);
  return restored != NULL;
}

static gboolean
run_remove (FdInvocation *invocation, GError **error)
{

  if (invocation->arguments[0] == NULL)
    return fd_invocation_fail_usage (invocation, _ ("give a name"), error);

  for (GStrv name = invocation->arguments; *name; name++)
    if (!(undo ? restore_one : remove_one) (*name, error))
      return FALSE;
  return TRUE;
}

const FdCommand fd_remove_command = {
  "remove", "NAME…", N_ ("Remove saved traces or comparisons"), run_remove, NULL, .flags = remove_flags,
};

static gboolean
run_extract (FdInvocation *invocation, GError **error)
{

  if (invocation->arguments[0] == NULL || g_strv_length (invocation->arguments) > 2)
    return fd_invocation_fail_usage (invocation, _ ("give one saved trace"), error);

  g_autofree char *saved = fd_library_find (FD_STORED_TRACE, invocation->arguments[0]);
  g_autoptr (FdTrace) trace = fd_trace_open_path (saved ? saved : invocation->arguments[0],
                                                  &(FdOpenOptions){ .keeps_pipes = TRUE }, error);
  const char *folder = invocation->arguments[1] ? invocation->arguments[1] : ".";
  g_auto (GStrv) paths = trace ? fd_trace_unpack_originals (trace, folder, NULL, error) : NULL;

  for (GStrv path = paths; path && *path; path++)
    fd_terminal_say ("%s", *path);
  return paths != NULL;
}

const FdCommand fd_extract_command = { "extract", "NAME [FOLDER]",
                                       N_ ("Give back the files that a trace was saved from"),
                                       .run = run_extract };
