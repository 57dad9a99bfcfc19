/* Writes folded stacks, with one column or two. */

#include "export/fd-export-writers.h"

#include <math.h>

/* The format has no way to escape its separators. A space keeps a line from being a comment. */
static void
append_frame (GString *stack, const char *name)
{
  gsize start = stack->len;

  if (start == 0 && *name == '#')
    g_string_append_c (stack, ' ');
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
ends_in_number (const char *stack)
{
  const char *word = stack + strlen (stack);

  while (word > stack && !g_ascii_isspace (word[-1]))
    word--;
  return word > stack && g_ascii_isdigit (*word);
}

typedef struct {
  const FdAnalysis *analysis;
  FdSide first, last; /* The sides that have a column. */
  GString *line;
  gboolean is_ambiguous; /* Every line so far could be taken for one with two columns. */
  GOutputStream *out;
} Writer;

static gboolean
has_cost (const Writer *self, FdId node)
{
  return fd_analysis_raw (self->analysis, self->first, FD_SELF, node) != 0 ||
         fd_analysis_raw (self->analysis, self->last, FD_SELF, node) != 0;
}

/* `line` has the node's stack. */
static gboolean
finish_line (Writer *self, FdId node, GError **error)
{
  gboolean is_raw = self->analysis->query->scaling == FD_SCALE_AUTO;

  self->is_ambiguous = self->is_ambiguous && ends_in_number (self->line->str);
  for (FdSide side = self->first; side <= self->last; side++)
    append_count (self->line,
                  (is_raw ? fd_analysis_raw : fd_analysis_scaled) (self->analysis, side, FD_SELF, node));
  g_string_append_c (self->line, '\n');
  return g_output_stream_write_all (self->out, self->line->str, self->line->len, NULL, NULL, error);
}

static gboolean
write_frames (Writer *self, FdId top, GError **error)
{
  const FdTreeShape *shape = self->analysis->tree->shape;
  g_autofree gsize *stack_length = g_new0 (gsize, shape->n_nodes);
  g_autoptr (GString) stack = g_string_new (NULL);

  for (FdId node = 1; node < shape->end[top];) {
    if (shape->end[node] <= top) {
      node = shape->end[node];
      continue;
    }
    g_string_truncate (stack, stack_length[shape->parent[node]]);
    append_frame (stack, fd_tree_shape_function (shape, node)->name);
    stack_length[node] = stack->len;
    if (node >= top && has_cost (self, node)) {
      g_string_append_len (g_string_truncate (self->line, 0), stack->str, (gssize) stack->len - 1);
      if (!finish_line (self, node, error))
        return FALSE;
    }
    node++;
  }
  return TRUE;
}

/* A last line with an empty stack has the samples without one. With a count of 0, it shows readers that there
 * is one column although every name ends in a number. */
gboolean
fd_export_folded (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out, GError **error)
{
  FdId top = fd_graph_get_visible_zoom (graph).frame;
  g_autoptr (GString) line = g_string_new (NULL);
  FdSide first = graph->view == FD_VIEW_AFTER ? FD_AFTER : FD_BEFORE;
  FdSide last = graph->view == FD_VIEW_BEFORE ? FD_BEFORE : FD_AFTER;
  Writer self = { graph->analysis, first, last, line, first == last, out };

  if (!write_frames (&self, top, error))
    return FALSE;
  g_string_truncate (line, 0);
  if (top == FD_ROOT && has_cost (&self, FD_ROOT))
    return finish_line (&self, FD_ROOT, error);
  return !self.is_ambiguous || g_output_stream_write_all (out, " 0\n", strlen (" 0\n"), NULL, NULL, error);
}
