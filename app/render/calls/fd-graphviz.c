/* Writes a call graph in Graphviz's language, and has `dot` lay it out. */

#include "render/calls/fd-graphviz.h"

#include "base/fd-error.h"
#include "base/fd-text.h"
#include "render/calls/fd-call-looks.h"
#include "render/fd-frame-facts.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#define PIXELS_PER_INCH 72
#define DEFAULT_HEAD_LENGTH 10
#define HEAVIEST_WEIGHT 40
#define LONGEST_COMPLAINT 200

/* A label can be given no size, so it is so many lines of so many letters. Courier's are 0.6 em wide. */
#define LETTER_WIDTH 6.0
#define LINE_HEIGHT 12.0

/* Graphviz refuses a quoted string of 16 KiB, but joins shorter ones. */
#define LONGEST_PIECE 4000

FdPlacement *
fd_placement_new (const FdCallGraph *calls)
{
  FdPlacement *self = g_new0 (FdPlacement, 1);

  self->n_nodes = calls->excerpt->tree->shape->n_nodes;
  self->areas = g_new0 (cairo_rectangle_t, self->n_nodes);
  self->curves = g_new0 (GArray *, self->n_nodes);
  for (FdId node = 0; node < self->n_nodes; node++)
    self->curves[node] = g_array_new (FALSE, FALSE, sizeof (FdPoint));
  return self;
}

void
fd_placement_free (FdPlacement *self)
{
  for (FdId node = 0; node < self->n_nodes; node++)
    g_array_unref (self->curves[node]);
  g_free (self->curves);
  g_free (self->areas);
  g_free (self);
}

/* dot keeps an edge the shorter and straighter the more it weighs, so the hot path runs along one line. */
static void
ask_about_link (GString *dot, const FdCallLink *link, guint weight, cairo_rectangle_t label)
{
  g_autofree char *line = g_strnfill ((gsize) ceil (label.width / LETTER_WIDTH), 'x');

  g_string_append_printf (dot, "n%u -> n%u [weight=%u label=\"", link->caller, link->callee, weight);
  for (int i = 0; i < (int) ceil (label.height / LINE_HEIGHT); i++)
    g_string_append_printf (dot, "%s\\n", line);
  g_string_append (dot, "\"]\n");
}

/* dot is given sizes and numbers only, so neither a trace's names nor its own fonts can upset the layout. */
static char *
write_question (const FdCallGraph *calls, const FdPlacement *placement)
{
  g_autoptr (FdPlainNumbers) numbers = fd_plain_numbers_begin ();
  GString *dot = g_string_new (NULL);

  g_string_append_printf (dot,
                          "digraph {\nrankdir=LR nodesep=0.14 ranksep=0.3\n"
                          "node [shape=box fixedsize=true label=\"\"]\n"
                          "edge [fontname=Courier fontsize=10 arrowsize=%g]\n",
                          FD_ARROW_HEAD_LENGTH / DEFAULT_HEAD_LENGTH);
  for (guint i = 0; i < calls->functions->len; i++) {
    FdId node = fd_call_graph_get_function (calls, i);

    g_string_append_printf (dot, "n%u [width=%.4f height=%.4f]\n", node,
                            placement->areas[node].width / PIXELS_PER_INCH,
                            placement->areas[node].height / PIXELS_PER_INCH);
  }
  for (guint i = 0; i < calls->links->len; i++) {
    const FdCallLink *link = fd_call_graph_get_link (calls, i);

    ask_about_link (dot, link, 1 + HEAVIEST_WEIGHT / (i + 1), placement->areas[link->node]);
  }
  return g_string_free (g_string_append (dot, "}\n"), FALSE);
}

/* The question is a file and not a pipe, so that a dot that ends early cannot end us with SIGPIPE. */
static GSubprocess *
start (const char *question, GError **error)
{
  g_autofree char *program = g_find_program_in_path ("dot");
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);

  if (program == NULL) {
    fd_fail (error, FD_ERROR_FAILED,
             _ ("drawing a call graph needs the program “dot”; install Graphviz, or export a .dot file"));
    return NULL;
  }

  int file = memfd_create ("question", MFD_CLOEXEC);
  g_subprocess_launcher_take_stdin_fd (launcher, file);
  if (file < 0 || pwrite (file, question, strlen (question), 0) < 0) {
    fd_fail (error, FD_ERROR_FAILED, "%s", g_strerror (errno));
    return NULL;
  }
  return g_subprocess_launcher_spawn (launcher, error, program, "-Tplain", NULL);
}

static char *
ask (const char *question, GError **error)
{
  g_autoptr (GSubprocess) dot = start (question, error);
  g_autofree char *answer = NULL;
  g_autofree char *complaint = NULL;

  if (dot == NULL || !g_subprocess_communicate_utf8 (dot, NULL, NULL, &answer, &complaint, error))
    return NULL;
  if (g_subprocess_get_successful (dot))
    return g_steal_pointer (&answer);

  g_autofree char *abridged = fd_text_abridge (g_strstrip (complaint), LONGEST_COMPLAINT);
  fd_fail (error, FD_ERROR_FAILED, _ ("“dot” could not lay out the call graph: %s"), abridged);
  return NULL;
}

static FdPoint
read_point (const FdPlacement *placement, char **words)
{
  return (FdPoint){ PIXELS_PER_INCH * g_ascii_strtod (words[0], NULL),
                    placement->height - PIXELS_PER_INCH * g_ascii_strtod (words[1], NULL) };
}

static void
center (cairo_rectangle_t *area, FdPoint point)
{
  area->x = round (point.x - area->width / 2);
  area->y = round (point.y - area->height / 2);
}

static guint64
read_id (const char *name)
{
  return *name == 'n' ? g_ascii_strtoull (name + 1, NULL, 10) : FD_NONE;
}

/* edge TAIL HEAD N X1 Y1 … XN YN LABEL X Y */
static void
read_edge (const FdCallGraph *calls, FdPlacement *placement, char **words, guint n_words)
{
  guint64 n_points = g_ascii_strtoull (words[3], NULL, 10);

  for (guint i = 0; n_points < n_words && 2 * n_points + 7 <= n_words && i < calls->links->len; i++) {
    const FdCallLink *link = fd_call_graph_get_link (calls, i);

    if (link->caller != read_id (words[1]) || link->callee != read_id (words[2]))
      continue;
    for (gsize j = 0; j < n_points; j++) {
      FdPoint point = read_point (placement, words + 4 + 2 * j);

      g_array_append_val (placement->curves[link->node], point);
    }
    center (&placement->areas[link->node], read_point (placement, words + 5 + 2 * n_points));
  }
}

static void
read_line (const FdCallGraph *calls, FdPlacement *placement, const char *line)
{
  g_auto (GStrv) words = g_strsplit (line, " ", -1);
  guint n_words = g_strv_length (words);

  if (n_words < 4)
    return;

  if (g_str_equal (words[0], "graph")) {
    placement->width = ceil (PIXELS_PER_INCH * g_ascii_strtod (words[2], NULL));
    placement->height = ceil (PIXELS_PER_INCH * g_ascii_strtod (words[3], NULL));
  } else if (g_str_equal (words[0], "node") && read_id (words[1]) < placement->n_nodes) {
    center (&placement->areas[read_id (words[1])], read_point (placement, words + 2));
  } else if (g_str_equal (words[0], "edge")) {
    read_edge (calls, placement, words, n_words);
  }
}

gboolean
fd_graphviz_place (const FdCallGraph *calls, FdPlacement *placement, GError **error)
{
  g_autofree char *question = write_question (calls, placement);
  g_autofree char *answer = ask (question, error);

  if (answer == NULL)
    return FALSE;

  /* A long line is continued after a backslash. */
  g_autoptr (GString) joined = g_string_new (answer);
  g_string_replace (joined, "\\\n", "", 0);

  g_auto (GStrv) lines = g_strsplit (joined->str, "\n", -1);
  for (GStrv line = lines; *line; line++)
    read_line (calls, placement, *line);
  return (placement->width > 0 && placement->height > 0) ||
         fd_fail (error, FD_ERROR_FAILED, _ ("“dot” gave no layout for the call graph"));
}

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
  g_autoptr (FdFrameFacts) facts = fd_frame_facts_new (graph, node);
  g_autofree char *tooltip = fd_frame_facts_to_text (facts);
  FdColor color = fd_frame_style_shown_color (style, graph, node);

  g_string_append_printf (dot, "  n%u [", node);
  append_words (dot, &words, tooltip);
  g_string_append_printf (dot, "fontcolor=\"#%06x\", fillcolor=\"#%06x\"%s];\n",
                          fd_palette_ink (style->palette, color), color, is_center ? ", penwidth=2" : "");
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
