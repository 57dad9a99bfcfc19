/* The words and colors of a call graph, drawn or in DOT. */

#include "render/calls/fd-call-looks.h"

#include "base/fd-text.h"
#include "model/fd-short-name.h"
#include "render/fd-frame-facts.h"

#include <glib/gi18n.h>
#include <math.h>

/* In characters. */
#define LONGEST_LABEL 32
#define LONGEST_NAME 200

#define THINNEST_LINE 1.0
#define THICKEST_LINE 4.5

/* A frame's color is too pale for a line, so this much of the text's is mixed in. */
#define LINE_DARKNESS 0.3

static FdSide
last_side (const FdGraph *graph)
{
  return graph->view == FD_VIEW_BEFORE ? FD_BEFORE : FD_AFTER;
}

static char *
join_sides (const FdGraph *graph, char *const *texts)
{
  return fd_graph_shows_change (graph) ? g_strjoin (" → ", texts[FD_BEFORE], texts[FD_AFTER], NULL)
                                       : g_strdup (texts[last_side (graph)]);
}

static char *
dup_calls (const FdGraph *graph, const FdCallLink *link)
{
  double last = link->calls[last_side (graph)];

  if (last == 0 && (!fd_graph_shows_change (graph) || link->calls[FD_BEFORE] == 0))
    return NULL;

  g_autofree char *before = fd_format_value (link->calls[FD_BEFORE], FD_UNIT_COUNT);
  g_autofree char *after = fd_format_value (link->calls[FD_AFTER], FD_UNIT_COUNT);
  g_autofree char *count =
      g_str_equal (before, after) ? g_strdup (after) : join_sides (graph, (char *[]){ before, after });
  return g_strdup_printf (ngettext ("%s call", "%s calls", (gulong) CLAMP (ceil (last), 0, 1e6)), count);
}

FdCallWords
fd_call_words_of_function (const FdGraph *graph, FdId node)
{
  g_autoptr (FdFrameFacts) facts = fd_frame_facts_new (graph, node);
  g_autofree char *values = join_sides (graph, facts->cells[FD_ROW_TOTAL]);
  g_autofree char *cost = g_strdup_printf (_ ("total %s"), values);
  const char *share = fd_graph_shows_change (graph) ? NULL : facts->cells[FD_ROW_SHARE][last_side (graph)];

  return (FdCallWords){
    fd_fit_name (fd_frame_name (graph, 0, node), LONGEST_LABEL), g_strjoin (" · ", cost, share, NULL),
    fd_frame_dup_short_tag (graph, &(FdBox){ .node = node, .pane = graph->view == FD_VIEW_SIDE_BY_SIDE })
  };
}

FdCallWords
fd_call_words_of_link (const FdGraph *graph, const FdCallLink *link)
{
  g_autoptr (FdFrameFacts) facts = fd_frame_facts_new (graph, link->node);

  return (FdCallWords){ join_sides (graph, facts->cells[FD_ROW_TOTAL]), dup_calls (graph, link), NULL };
}

void
fd_call_words_clear (FdCallWords *self)
{
  g_free (self->first);
  g_free (self->second);
  g_free (self->tag);
}

char *
fd_call_link_describe (const FdGraph *graph, const FdCallLink *link)
{
  g_autoptr (FdFrameFacts) facts = fd_frame_facts_new (graph, link->node);
  g_autofree char *caller = fd_text_abridge (fd_frame_name (graph, 0, link->caller), LONGEST_NAME);
  g_autofree char *callee = fd_text_abridge (fd_frame_name (graph, 0, link->callee), LONGEST_NAME);
  g_autofree char *heading = g_strdup_printf (
      link->is_indirect ? _ ("%s calls %s through other functions") : _ ("%s calls %s"), caller, callee);
  g_autofree char *cost = fd_frame_facts_dup_row (facts, FD_ROW_TOTAL);
  g_autofree char *calls = dup_calls (graph, link);

  return g_strjoin ("\n", heading, cost, calls, NULL);
}

FdColor
fd_call_link_color (const FdFrameStyle *style, const FdGraph *graph, const FdCallLink *link)
{
  FdColor color = fd_graph_shows_change (graph) ? fd_frame_style_color (style, graph, link->node)
                                                : style->palette->unchanged;

  return fd_color_mix (color, style->palette->text, LINE_DARKNESS);
}

double
fd_call_link_width (const FdGraph *graph, const FdCallGraph *calls, const FdCallLink *link)
{
  double heaviest = fd_graph_extent (graph, fd_call_graph_get_link (calls, 0)->node);
  double weight = heaviest > 0 ? fmin (fd_graph_extent (graph, link->node) / heaviest, 1) : 0;

  return THINNEST_LINE + (THICKEST_LINE - THINNEST_LINE) * weight;
}
