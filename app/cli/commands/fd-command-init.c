/* `flamediff init`: shows where the library is, and which optional programs are found. */

#include "cli/fd-command.h"
#include "cli/fd-terminal.h"
#include "library/fd-library.h"

#include <glib/gi18n.h>

static gboolean only_verify;

static const GOptionEntry entries[] = {
  { "verify-only", 0, 0, G_OPTION_ARG_NONE, &only_verify, N_ ("Do not create the library’s folder"), NULL },
  G_OPTION_ENTRY_NULL,
};

static const struct {
  const char *name;
  const char *use;
} programs[] = {
  { "perf", N_ ("records native programs by sampling") },
  { "valgrind", N_ ("records exact counts with Callgrind") },
  { "dot", N_ ("lays out call graphs (from Graphviz)") },
  { "git", N_ ("compares and bisects commits, and finds the source that was traced") },
};

static void
print_programs (void)
{
  g_autoptr (FdTextTable) table = fd_text_table_new ("llll");

  for (gsize i = 0; i < G_N_ELEMENTS (programs); i++) {
    g_autofree char *path = g_find_program_in_path (programs[i].name);

    fd_text_table_add_many (table, "", programs[i].name, path ? path : _ ("not found"), _ (programs[i].use));
  }
  fd_terminal_say ("%s", _ ("Optional programs:"));
  fd_terminal_print_table (table);
}

static gboolean
run_init (FdInvocation *invocation, GError **error)
{
  g_autofree char *folder = fd_library_get_folder ();

  if (invocation->arguments[0])
    return fd_invocation_fail_usage (invocation, _ ("this command takes no arguments"), error);
  if (!only_verify && !fd_library_prepare (error))
    return FALSE;

  fd_terminal_say (g_file_test (folder, G_FILE_TEST_IS_DIR) ? _ ("Library: %s")
                                                            : _ ("Library: %s (made at the first save)"),
                   folder);
  print_programs ();
  fd_terminal_say ("%s", _ ("Flamediff is ready; there is nothing to download."));
  return TRUE;
}

const FdCommand fd_init_command = {
  "init",
  "[--verify-only]",
  N_ ("Show where the library is, and which optional programs are found"),
  run_init,
  NULL,
  .flags = entries,
};
