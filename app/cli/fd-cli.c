/* The table of commands, and the choice among them and the window. */

#include "cli/fd-cli.h"

#include "base/fd-error.h"
#include "cli/fd-command.h"
#include "cli/fd-completion.h"
#include "cli/fd-terminal.h"
#include "open/fd-open.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>

extern const FdCommand fd_top_command, fd_export_command, fd_diff_command, fd_report_command,
    fd_record_command, fd_bisect_command, fd_history_command, fd_save_command, fd_list_command,
    fd_open_command, fd_rename_command, fd_remove_command, fd_extract_command, fd_import_command,
    fd_init_command;

static const FdCommand *const commands[] = {
  &fd_top_command,    &fd_export_command,  &fd_diff_command,    &fd_report_command, &fd_record_command,
  &fd_bisect_command, &fd_history_command, &fd_save_command,    &fd_list_command,   &fd_open_command,
  &fd_rename_command, &fd_remove_command,  &fd_extract_command, &fd_import_command, &fd_init_command,
};

static void
print_help (void)
{
  g_autoptr (FdTextTable) table = fd_text_table_new ("lll");

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    fd_text_table_add_many (table, "", commands[i]->name, _ (commands[i]->summary));
  g_print ("%s\n", _ ("Usage:\n"
                      "  flamediff [TRACE | SIDES]    Open the window\n"
                      "  flamediff COMMAND [OPTION…]\n"
                      "  flamediff --version\n"
                      "\n"
                      "Commands:"));
  fd_terminal_print_table (table);
  g_print ("\n%s\n%s\n%s\n", _ (FD_TRACE_HELP), _ (FD_SIDES_HELP),
           _ ("See “flamediff COMMAND --help” for options. The window takes the same ones as open."));
}

/* A bare word that names nothing is more likely a mistyped command than a missing file. */
static gboolean
check_first_word (const char *word, GError **error)
{
  if (word == NULL || !g_regex_match_simple ("^[a-z]+$", word, G_REGEX_RAW, 0))
    return TRUE;

  g_autofree char *path = fd_path_resolve (word);
  return g_file_test (path, G_FILE_TEST_EXISTS) ||
         fd_fail (error, FD_ERROR_USAGE,
                  _ ("there is no command, file or saved trace named “%s”; see “flamediff --help”"), word);
}

static gboolean
run_window (FdInvocation *invocation, GError **error)
{
  invocation->opens_window = TRUE;

  /* A file manager hands over many files like this, and the window can ask what they are. */
  gboolean has_no_roles = g_strv_length (invocation->arguments) > FD_N_SIDES &&
                          !g_strv_contains ((const char *const *) invocation->arguments, FD_VERSUS);
  return (has_no_roles ? fd_invocation_take_trace : fd_invocation_take_sides) (invocation, error);
}

static const FdCommand window_command = { NULL, "[TRACE | SIDES]", N_ ("Open the window"), run_window,
                                          .shared_flags = { FD_VIEW_FLAGS } };

static const FdCommand *
find_command (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_strcmp0 (commands[i]->name, name) == 0)
      return commands[i];
  return &window_command;
}

static gboolean
flush_output (GError **error)
{
  if (fflush (stdout) == 0 && !ferror (stdout))
    return TRUE;
  return fd_fail (error, FD_ERROR_FAILED, _ ("cannot write to standard output: %s"), g_strerror (errno));
}

static int
run_command (const FdCommand *command, const char *const *arguments, FdRequest **to_show)
{
  g_autofree char *name = g_strjoin (" ", "flamediff", command->name, NULL);
  g_autoptr (GError) error = NULL;

  g_set_prgname (name);

  g_autoptr (FdInvocation) invocation = command->name || check_first_word (arguments[1], &error)
                                            ? fd_invocation_new (command, arguments, &error)
                                            : NULL;
  if (invocation == NULL || !command->run (invocation, &error) || !flush_output (&error)) {
    fd_terminal_tell (error->message);
    return FD_EXIT_ERROR;
  }
  if (invocation->opens_window)
    *to_show = g_steal_pointer (&invocation->request);
  return (int) invocation->status;
}

int
fd_cli_run (char **argv, FdRequest **to_show)
{
  const char *const *words = (const char *const *) argv + 1;

  if (g_strcmp0 (words[0], "--complete") == 0) {
    fd_print_completions (commands, G_N_ELEMENTS (commands),
                          find_command (words[1] && words[2] ? words[1] : NULL), words + 1);
    return FD_EXIT_DONE;
  }

  gboolean is_help = g_strcmp0 (words[0], "help") == 0;
  const FdCommand *command = find_command (words[is_help]);

  if (command->name)
    return run_command (command, is_help ? (const char *const[]){ "help", "--help", NULL } : words, to_show);
  if (is_help || g_strv_contains (words, "--help") || g_strv_contains (words, "-h"))
    print_help ();
  else if (g_strv_contains (words, "--version"))
    g_print ("flamediff %s\n", FD_VERSION);
  else
    return run_command (command, words - 1, to_show);
  return flush_output (NULL) ? FD_EXIT_DONE : FD_EXIT_ERROR;
}
