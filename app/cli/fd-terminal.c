#include "cli/fd-terminal.h"

#include "model/fd-text.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

#define PROGRESS_INTERVAL (250 * G_TIME_SPAN_MILLISECOND)
#define ERASE_LINE "\r\033[K"

struct FdTable {
  const char *alignments;
  GPtrArray *cells;
};

struct FdProgressLine {
  FdProgress *progress;
  GAsyncQueue *stop;
  GThread *thread;
};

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

FdTable *
fd_table_new (const char *alignments)
{
  FdTable *self = g_new (FdTable, 1);

  *self = (FdTable){ alignments, g_ptr_array_new_with_free_func (g_free) };
  return self;
}

void
fd_table_free (FdTable *self)
{
  g_ptr_array_unref (self->cells);
  g_free (self);
}

void
fd_table_add (FdTable *self, const char *cell)
{
  g_ptr_array_add (self->cells, fd_text_printable (cell));
}

void
fd_table_take (FdTable *self, char *cell)
{
  fd_table_add (self, cell);
  g_free (cell);
}

static int
width_of (const char *text)
{
  int width = 0;

  for (; *text; text = g_utf8_next_char (text))
    if (!g_unichar_iszerowidth (g_utf8_get_char (text)))
      width += g_unichar_iswide (g_utf8_get_char (text)) ? 2 : 1;
  return width;
}

void
fd_table_print (const FdTable *self)
{
  gsize n_columns = strlen (self->alignments);
  g_autofree int *widths = g_new0 (int, n_columns);
  g_autoptr (GString) row = g_string_new (NULL);

  for (guint i = 0; i < self->cells->len; i++)
    widths[i % n_columns] = MAX (widths[i % n_columns], width_of (g_ptr_array_index (self->cells, i)));

  for (guint i = 0; i < self->cells->len; i++) {
    const char *cell = g_ptr_array_index (self->cells, i);
    gsize column = i % n_columns;
    int padding = widths[column] - width_of (cell);
    int indent = self->alignments[column] == 'r' ? padding : 0;

    /* An empty column takes no room, unless it is the first, which indents. */
    if (widths[column] > 0 || column == 0)
      g_string_append_printf (row, "%*s%s%*s  ", indent, "", cell, padding - indent, "");
    if (column + 1 == n_columns) {
      g_print ("%s\n", g_strchomp (row->str));
      g_string_truncate (row, 0);
    }
  }
}

static gpointer
show_progress (gpointer data)
{
  FdProgressLine *self = data;
  gboolean is_shown = FALSE;

  for (; !g_async_queue_timeout_pop (self->stop, PROGRESS_INTERVAL); is_shown = TRUE) {
    double fraction = fd_progress_get_fraction (self->progress);

    g_printerr (ERASE_LINE "%s", _ ("Reading…"));
    if (fraction >= 0)
      g_printerr (" %.0f%%", 100 * fraction);
  }
  if (is_shown)
    g_printerr (ERASE_LINE);
  return NULL;
}

FdProgressLine *
fd_progress_line_show (FdProgress *progress)
{
  if (!isatty (STDERR_FILENO))
    return NULL;

  FdProgressLine *self = g_new (FdProgressLine, 1);
  self->progress = progress;
  self->stop = g_async_queue_new ();
  self->thread = g_thread_new ("fd-progress", show_progress, self);
  return self;
}

void
fd_progress_line_hide (FdProgressLine *self)
{
  g_async_queue_push (self->stop, self);
  g_thread_join (self->thread);
  g_async_queue_unref (self->stop);
  g_free (self);
}
