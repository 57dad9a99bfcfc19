/* Splits a typed command into words, and joins words into one. */

#include "record/fd-command-line.h"

#include "base/fd-error.h"

#include <glib/gi18n.h>

#define SHELL_SYNTAX "|&;<>$`"

/* Matches only outside quotes and escapes. */
#define UNQUOTED(pattern) "(?:'[^']*'|\"(?:\\\\.|[^\"\\\\])*+\"|\\\\.\\~?)(*SKIP)(*FAIL)|" pattern

static char *
expand_homes (const char *line)
{
  g_autoptr (GRegex) tilde = g_regex_new (UNQUOTED ("(?<!\\S)~(?![^/\\s])"), G_REGEX_DOTALL, 0, NULL);
  g_autofree char *home = g_shell_quote (g_get_home_dir ());

  return g_regex_replace_literal (tilde, line, -1, 0, home, 0, NULL);
}

static gboolean
check_needs_no_shell (const char *line, GError **error)
{
  g_autoptr (GRegex) syntax = g_regex_new (UNQUOTED ("[" SHELL_SYNTAX "]"), G_REGEX_DOTALL, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *found = g_regex_match (syntax, line, 0, &match) ? g_match_info_fetch (match, 0) : NULL;

  return found == NULL ||
         fd_fail (error, FD_ERROR_USAGE,
                  _ ("“%s” needs a shell; write sh -c 'COMMAND', or put it in quotes to pass it on"), found);
}

GStrv
fd_command_line_split (const char *line, GError **error)
{
  g_autofree char *expanded = expand_homes (line);
  g_autoptr (GError) cause = NULL;
  g_auto (GStrv) words = NULL;

  if (g_shell_parse_argv (expanded, NULL, &words, &cause))
    return check_needs_no_shell (line, error) ? g_steal_pointer (&words) : NULL;

  fd_fail (error, FD_ERROR_USAGE,
           cause->code == G_SHELL_ERROR_EMPTY_STRING ? _ ("no command has been typed")
                                                     : _ ("the command has a quote that is not closed"));
  return NULL;
}

char *
fd_command_line_join (const char *const *words)
{
  GString *line = g_string_new (NULL);

  for (; *words; words++) {
    gboolean is_plain = **words != '\0' && strpbrk (*words, " \t\n\"'\\#~" SHELL_SYNTAX) == NULL;
    g_autofree char *word = is_plain ? g_strdup (*words) : g_shell_quote (*words);

    g_string_append_printf (line, "%s%s", word, words[1] ? " " : "");
  }
  return g_string_free (line, FALSE);
}

char *
fd_command_line_resolve_path (const char *path)
{
  gboolean is_in_home = path[0] == '~' && (path[1] == '/' || path[1] == '\0');
  g_autofree char *expanded = is_in_home ? g_strconcat (g_get_home_dir (), path + 1, NULL) : g_strdup (path);

  return g_canonicalize_filename (expanded, NULL);
}
