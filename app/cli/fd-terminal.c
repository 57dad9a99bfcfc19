/* Says things to someone at a terminal, and asks questions. */

#include "cli/fd-terminal.h"

#include "base/fd-error.h"
#include "base/fd-text.h"

#include <glib/gi18n.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void
fd_terminal_say (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autofree char *printable = fd_text_printable (text);
  g_print ("%s\n", printable);
}

void
fd_terminal_print_table (const FdTextTable *table)
{
  g_autoptr (GString) text = g_string_new (NULL);

  fd_text_table_append (table, text);
  g_print ("%s", text->str);
}

void
fd_terminal_print_json (JsonBuilder *json)
{
  g_autofree char *text = fd_json_writer_finish (json);

  g_print ("%s", text);
}

void
fd_terminal_tell (const char *message)
{
  g_auto (GStrv) lines = g_strsplit (message, "\n", -1);

  /* A log that takes both streams then has them in order. */
  (void) fflush (stdout);
  for (GStrv line = lines; *line; line++) {
    g_autofree char *printable = fd_text_printable (*line);

    g_printerr ("%s%s\n", line == lines ? "flamediff: " : "", printable);
  }
}

void
fd_terminal_tell_warnings (const FdTrace *trace)
{
  for (guint i = 0; i < trace->runs->len; i++) {
    const GPtrArray *warnings = fd_trace_get_run (trace, i)->warnings;

    for (guint w = 0; w < warnings->len; w++) {
      g_autofree char *line =
          g_strdup_printf ("%s: %s", trace->name, (char *) g_ptr_array_index (warnings, w));

      fd_terminal_tell (line);
    }
  }
}

void
fd_terminal_use_plain_numbers (void)
{
  (void) setlocale (LC_NUMERIC, "C");
}

gboolean
fd_can_prompt (void)
{
  return isatty (STDIN_FILENO) && isatty (STDOUT_FILENO);
}

static char *
ask_once (const char *question, const char *hint, GError **error)
{
  g_autofree char *line = hint ? g_strdup_printf ("%s [%s]", question, hint) : g_strdup (question);
  g_autofree char *printable = fd_text_printable (line);
  g_autofree char *answer = NULL;
  size_t capacity = 0;

  g_print ("%s: ", printable);
  (void) fflush (stdout);
  if (getline (&answer, &capacity, stdin) > 0)
    return g_strstrip (g_steal_pointer (&answer));

  g_print ("\n");
  fd_fail (error, FD_ERROR_USAGE, _ ("canceled"));
  return NULL;
}

char *
fd_prompt_text (const char *question, const char *usual, GError **error)
{
  for (;;) {
    g_autofree char *answer = ask_once (question, usual, error);

    if (answer == NULL || *answer)
      return g_steal_pointer (&answer);
    if (usual)
      return g_strdup (usual);
  }
}

guint
fd_prompt_id (const char *question, guint count, guint usual, GError **error)
{
  g_autofree char *usual_text = usual > 0 ? g_strdup_printf ("%u", usual) : NULL;

  for (;;) {
    g_autofree char *answer = fd_prompt_text (question, usual_text, error);
    guint64 id = 0;

    if (answer == NULL || g_ascii_string_to_unsigned (answer, 10, 1, count, &id, NULL))
      return (guint) id;
    g_print (_ ("Give a number from 1 to %u.\n"), count);
  }
}

gboolean
fd_prompt_confirm (const char *question, gboolean *is_agreed, GError **error)
{
  /* Translators: the letters for yes and no in the locale; no is the default. */
  g_autofree char *answer = ask_once (question, _ ("y/N"), error);

  *is_agreed = answer && rpmatch (answer) > 0;
  return answer != NULL;
}
