#include "render/detail/fd-dot.h"

#include "render/detail/fd-call-looks.h"
#include "render/fd-figures.h"

/* Graphviz refuses a quoted string of 16 KiB, but joins shorter ones. */
#define LONGEST_PIECE 4000

/* Graphviz expands backslash sequences and HTML entities within a quoted string. */
static void
append_attribute (GString *dot, const char *name, const char *text)
{
  g_string_append_printf (dot, "%s=\"", name);

  gsize start = dot->len;
  for (const char *c = text; *c; c = g_utf8_next_char (c)) {
    if (dot->len - start > LONGEST_PIECE)
      start = g_string_append (dot, "\" + \"")->len;

    if (*c == '"' || *c == '\\')
      g_string_append_c (g_string_append_c (dot, '\\'), *c);
    else if (*c == '\n' || *c == '&')
      g_string_append (dot, *c == '&' ? "&amp;" : "\\n");
    else
      g_string_append_unichar (dot, g_utf8_get_char (c));
  }
  g_string_append (dot, "\", ");
}

static void
append_words (GString *dot, const FdCallWords *words, const char *tooltip)
{
  g_autofree char *label = g_strjoin ("\n", words->first, words->second, words->tag, NULL);

  append_attribute (dot, "label", label);
  append_attribute (dot, "tooltip", tooltip);
}

static void
append_function (GString *dot, const FdGraph *graph, const FdFrameStyle *style, FdId node, gboolean is_center)
{
  g_auto (FdCallWords) words = fd_call_words_of_function (graph, node);
  g_autoptr (FdFigures) figures = fd_figures_new (graph, node);
  g_autofree char *tooltip = fd_figures_to_text (figures);

  g_string_append_printf (dot, "  n%u [", node);
  append_words (dot, &words, tooltip);
  g_string_append_printf (dot, "fillcolor=\"#%06x\"%s];\n", fd_frame_style_shown_color (style, graph, node),
                          is_center ? ", penwidth=2" : "");
}

static void
append_link (GString *dot, const FdCallGraph *calls, const FdGraph *graph, const FdFrameStyle *style,
             const FdCallLink *link)
{
  g_auto (FdCallWords) words = fd_call_words_of_link (graph, link);
  g_autofree char *tooltip = fd_call_link_describe (graph, link);

  g_string_append_printf (dot, "  n%u -> n%u [", link->caller, link->callee);
  append_words (dot, &words, tooltip);
  g_string_append_printf (dot, "color=\"#%06x\", penwidth=%.1f%s];\n",
                          fd_call_link_color (style, graph, link), fd_call_link_width (graph, calls, link),
                          link->is_indirect ? ", style=dashed" : "");
}

char *
fd_call_graph_to_dot (const FdCallGraph *calls, const FdGraph *graph, const FdFrameStyle *style,
                      const char *heading)
{
  const FdPalette *palette = style->palette;
  GString *dot = g_string_new ("digraph calls {\n  graph [");

  append_attribute (dot, "label", heading);
  g_string_append_printf (
      dot,
      "labelloc=t, fontname=\"sans-serif\", fontsize=12, fontcolor=\"#%1$06x\", bgcolor=\"#%2$06x\"];\n"
      "  node [shape=box, style=filled, penwidth=0, fontname=\"sans-serif\", fontsize=11, color=\"#%1$06x\","
      " fontcolor=\"#%1$06x\"];\n"
      "  edge [fontname=\"sans-serif\", fontsize=10, fontcolor=\"#%3$06x\"];\n",
      palette->text, palette->background, palette->dim_text);
  for (guint i = 0; i < calls->functions->len; i++) {
    FdId node = fd_call_graph_get_function (calls, i);

    append_function (dot, graph, style, node, node == calls->center);
  }
  for (guint i = 0; i < calls->links->len; i++)
    append_link (dot, calls, graph, style, fd_call_graph_get_link (calls, i));
  return g_string_free (g_string_append (dot, "}\n"), FALSE);
}
