#include "cli/fd-top-lines.h"

#include "base/fd-error.h"
#include "cli/fd-loading.h"
#include "cli/fd-terminal.h"
#include "export/fd-annotation.h"

#include <glib/gi18n.h>

static void
add_value (FdTextTable *table, const FdAnalysis *analysis, double value)
{
  fd_text_table_take (table, value != 0 ? fd_format_value (value, analysis->metrics[FD_BEFORE]->unit)
                                        : g_strdup (""));
}

static void
print_text (const FdAnnotation *annotation, const char *function)
{
  g_autoptr (FdTextTable) table = fd_text_table_new ("rrrl");

  fd_text_table_add_many (table, _ ("Self"), _ ("Total"), _ ("Line"), _ ("Source"));
  for (guint row = annotation->first_cost; row <= annotation->last_cost; row++) {
    const FdLineCost *line = fd_line_costs_get (annotation->rows, row);
    g_autoptr (GString) text = g_string_new (fd_annotation_get_text (annotation, row));

    g_string_replace (text, "\t", "    ", 0);
    add_value (table, annotation->analysis, line->self[FD_BEFORE]);
    add_value (table, annotation->analysis, line->total[FD_BEFORE]);
    fd_text_table_take (table, g_strdup_printf ("%u", line->number));
    fd_text_table_add (table, text->str);
  }
  fd_terminal_say ("%s · %s", function, annotation->path ? annotation->path : annotation->name);
  g_print ("\n");
  fd_terminal_print_table (table);
}

gboolean
fd_top_print_lines (FdAnalysis *analysis, const char *pattern, const char *const *folders, gboolean as_csv,
                    GError **error)
{
  FdId frame = fd_find_largest_frame (analysis, pattern, error);

  if (frame == FD_NONE)
    return FALSE;

  FdId function = analysis->tree->shape->function[frame];
  const char *name = fd_function_index_get_name (analysis->tree->shape->index, function);
  g_autoptr (FdAnnotation) annotation = fd_annotation_new (analysis, function, FD_VIEW_BEFORE, NULL, folders);
  if (annotation->rows->len == 0)
    return fd_fail (
        error, FD_ERROR_USAGE,
        _ ("the trace has no lines for %s; build with -g, and record with “flamediff record” or “perf record -g”"),
        name);

  g_autofree char *csv = as_csv ? fd_annotation_to_csv (annotation, NULL) : NULL;
  if (annotation->remarks->len > 0)
    fd_terminal_tell (annotation->remarks->str);
  if (csv)
    g_print ("%s", csv);
  else
    print_text (annotation, name);
  return TRUE;
}
