#include "cli/fd-cli.h"

#include "base/fd-error.h"
#include "cli/fd-command.h"
#include "cli/fd-completion.h"
#include "cli/fd-terminal.h"
#include "open/fd-open.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>

extern const FdCommand fd_top_command;
extern const FdCommand fd_export_command;
extern const FdCommand fd_diff_command;
extern const FdCommand fd_report_command;
extern const FdCommand fd_record_command;
extern const FdCommand fd_save_command;
extern const FdCommand fd_list_command;
extern const FdCommand fd_open_command;
extern const FdCommand fd_rename_command;
extern const FdCommand fd_remove_command;
extern const FdCommand fd_extract_command;
extern const FdCommand fd_import_command;
extern const FdCommand fd_init_command;

static const FdCommand *const commands[] = {
  &fd_top_command,     &fd_export_command, &fd_diff_command, &fd_report_command, &fd_record_command,
  &fd_save_command,    &fd_list_command,   &fd_open_command, &fd_rename_command, &fd_remove_command,
  &fd_extract_command, &fd_import_command, &fd_init_command,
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
run_window (FdCall *call, GError **error)
{
  const char *const *arguments = (const char *const *) call->arguments;

  if (g_strv_contains (arguments, "--help") || g_strv_contains (arguments, "-h")) {
    print_help ();
    return TRUE;
  }
  if (g_strv_contains (arguments, "--version")) {
    g_print ("flamediff %s\n", FD_VERSION);
    return TRUE;
  }
  call->opens_window = TRUE;
  if (!check_first_word (arguments[1], error) || !fd_call_parse (call, NULL, FD_FLAGS_VIEW, error))
    return FALSE;

  /* A file manager hands over many files like this, and the window can ask what they are. */
  gboolean has_no_roles = g_strv_length (call->arguments) > FD_N_SIDES &&
                          !g_strv_contains ((const char *const *) call->arguments, FD_VERSUS);
  return (has_no_roles ? fd_call_take_trace : fd_call_take_sides) (call, error);
}

static const FdCommand window_command = { NULL, "[TRACE | SIDES]", N_ ("Open the window"), run_window, NULL };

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
  g_autoptr (FdCall) call = fd_call_new (command, arguments);
  g_autoptr (GError) error = NULL;

  g_set_prgname (name);
  if (!command->run (call, &error) || !flush_output (&error)) {
    fd_terminal_tell (error->message);
    return FD_EXIT_ERROR;
  }
  if (call->opens_window)
    *to_show = g_steal_pointer (&call->request);
  return (int) call->status;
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
  if (g_strcmp0 (words[0], "help") == 0)
    return run_command (find_command (words[1]), (const char *const[]){ "help", "--help", NULL }, to_show);

  const FdCommand *command = find_command (words[0]);
  return run_command (command, command->name ? words : words - 1, to_show);
}
