/* Lines up rows of cells in columns of plain text. */

#include "export/fd-text-table.h"

#include "base/fd-text.h"

struct FdTextTable {
  const char *alignments;
  GPtrArray *cells;
};

FdTextTable *
fd_text_table_new (const char *alignments)
{
  FdTextTable *self = g_new (FdTextTable, 1);

  *self = (FdTextTable){ alignments, g_ptr_array_new_with_free_func (g_free) };
  return self;
}

void
fd_text_table_free (FdTextTable *self)
{
  g_ptr_array_unref (self->cells);
  g_free (self);
}

void
fd_text_table_add (FdTextTable *self, const char *cell)
{
  g_ptr_array_add (self->cells, fd_text_printable (cell));
}

void
fd_text_table_add_all (FdTextTable *self, const char *const *cells)
{
  for (; *cells; cells++)
    fd_text_table_add (self, *cells);
}

void
fd_text_table_take (FdTextTable *self, char *cell)
{
  fd_text_table_add (self, cell);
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
fd_text_table_append (const FdTextTable *self, GString *out)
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
      g_string_append_printf (out, "%s\n", g_strchomp (row->str));
      g_string_truncate (row, 0);
    }
  }
}
