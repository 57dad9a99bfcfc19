#include "cli/fd-top-lines.h"

#include "analysis/fd-search.h"
#include "cli/fd-terminal.h"
#include "export/fd-annotation.h"
#include "model/fd-error.h"
#include "model/fd-text.h"

#include <glib/gi18n.h>

static void
add_value (FdTable *table, const FdAnalysis *analysis, double value)
{
  fd_table_take (table,
                 value != 0 ? fd_format_value (value, analysis->metrics[FD_BEFORE]->unit) : g_strdup (""));
}

static void
print_text (const FdAnnotation *annotation, const char *function)
{
  const char *const headings[] = { _ ("Self"), _ ("Total"), _ ("Line"), _ ("Source") };
  g_autoptr (FdTable) table = fd_table_new ("rrrl");
  g_autofree char *heading =
      g_strjoin (" · ", function, annotation->path ? annotation->path : annotation->name, NULL);
  g_autofree char *printable = fd_text_printable (heading);

  for (gsize i = 0; i < G_N_ELEMENTS (headings); i++)
    fd_table_add (table, headings[i]);
  for (guint row = annotation->first_cost; row <= annotation->last_cost; row++) {
    const FdLineCost *line = fd_line_costs_get (annotation->rows, row);
    g_autoptr (GString) text = g_string_new (fd_annotation_get_text (annotation, row));

    g_string_replace (text, "\t", "    ", 0);
    add_value (table, annotation->analysis, line->self[FD_BEFORE]);
    add_value (table, annotation->analysis, line->total[FD_BEFORE]);
    fd_table_take (table, g_strdup_printf ("%u", line->number));
    fd_table_add (table, text->str);
  }
  g_print ("%s\n\n", printable);
  fd_table_print (table);
}

gboolean
fd_top_print_lines (FdAnalysis *analysis, const char *pattern, const char *const *folders, gboolean as_csv,
                    GError **error)
{
  g_autoptr (FdSearch) search = fd_search_new (analysis, pattern, error);

  if (search == NULL)
    return FALSE;
  if (search->n_frames == 0)
    return fd_fail (error, FD_ERROR_USAGE, _ ("no frame matches “%s”"), pattern);

  FdId function = analysis->tree->shape->function[fd_search_step (search, FD_NONE, FALSE)];
  const char *name = fd_function_index_get_name (analysis->tree->shape->index, function);
  g_autoptr (FdAnnotation) annotation = fd_annotation_new (analysis, function, FD_VIEW_BEFORE, NULL, folders);
  if (annotation->rows->len == 0)
    return fd_fail (error, FD_ERROR_USAGE, _ ("the trace has no lines for %s"), name);

  g_autofree char *csv = as_csv ? fd_annotation_to_csv (annotation) : NULL;
  if (annotation->remarks->len > 0)
    fd_terminal_tell (annotation->remarks->str);
  if (csv)
    g_print ("%s", csv);
  else
    print_text (annotation, name);
  return TRUE;
}
