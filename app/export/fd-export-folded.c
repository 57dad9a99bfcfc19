#include "export/fd-export-folded.h"

#include <math.h>

/* The format has no way to escape its separators. */
static void
append_frame (GString *stack, const char *name)
{
  gsize start = stack->len;

  g_string_append (stack, name);
  g_strdelimit (stack->str + start, ";", ':');
  g_strdelimit (stack->str + start, "\r\n", ' ');
  g_string_append_c (stack, ';');
}

/* Without an exponent, which other tools do not read. */
static void
append_count (GString *line, double value)
{
  g_string_append_printf (line, value == floor (value) ? " %.0f" : " %.9f", value);
  while (value != floor (value) && line->str[line->len - 1] == '0' && line->str[line->len - 2] != '.')
    g_string_truncate (line, line->len - 1);
}

static gboolean
write_line (const FdGraph *graph, FdId node, const GString *stack, GString *line, GOutputStream *out,
            GError **error)
{
  const FdAnalysis *analysis = graph->analysis;
  FdSide first = graph->view == FD_VIEW_AFTER ? FD_AFTER : FD_BEFORE;
  FdSide last = graph->view == FD_VIEW_BEFORE ? FD_BEFORE : FD_AFTER;
  gboolean is_raw = analysis->query->scaling == FD_SCALE_AUTO;

  if (fd_analysis_raw (analysis, first, FD_SELF, node) == 0 &&
      fd_analysis_raw (analysis, last, FD_SELF, node) == 0)
    return TRUE;

  g_string_append_len (g_string_truncate (line, 0), stack->str, (gssize) stack->len - 1);
  for (FdSide side = first; side <= last; side++)
    append_count (line, (is_raw ? fd_analysis_raw : fd_analysis_scaled) (analysis, side, FD_SELF, node));
  g_string_append_c (line, '\n');
  return g_output_stream_write_all (out, line->str, line->len, NULL, NULL, error);
}

gboolean
fd_export_folded (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out, GError **error)
{
  const FdTreeShape *shape = graph->analysis->tree->shape;
  FdId top = fd_graph_get_visible_zoom (graph).frame;
  g_autofree gsize *stack_length = g_new0 (gsize, shape->n_nodes);
  g_autoptr (GString) stack = g_string_new (NULL);
  g_autoptr (GString) line = g_string_new (NULL);

  for (FdId node = 1; node < shape->end[top];) {
    if (shape->end[node] <= top) {
      node = shape->end[node];
      continue;
    }
    g_string_truncate (stack, stack_length[shape->parent[node]]);
    append_frame (stack, fd_tree_shape_function (shape, node)->name);
    stack_length[node] = stack->len;
    if (node >= top && !write_line (graph, node, stack, line, out, error))
      return FALSE;
    node++;
  }
  return TRUE;
}
