#include "cli/fd-terminal.h"

#include "base/fd-text.h"

#include <locale.h>
#include <stdio.h>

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
