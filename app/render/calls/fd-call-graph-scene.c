/* Measures a call graph's boxes and labels, and draws them where Graphviz puts them. */

#include "render/calls/fd-call-graph-scene.h"

#include "render/calls/fd-call-looks.h"

#include <math.h>

#define PADDING_X 8.0
#define PADDING_Y 3.0
#define OUTLINE 2.0
#define LEAST_CURVE_POINTS 4

/* A texture stays clear of the text, which is hard to read on it when zoomed out. */
#define TEXTURE_WIDTH (PADDING_X - 1)

/* In font sizes. */
#define LINE_HEIGHT 1.25

/* Room for the wider fonts of whoever looks at an SVG. */
#define LEEWAY 1.04

static double
line_height (const FdFrameStyle *style)
{
  return round (LINE_HEIGHT * style->font_size);
}

static cairo_rectangle_t
measure (const FdFrameStyle *style, const FdCallWords *words, double padding_x, double padding_y)
{
  double first = fd_font_measure (style->font, words->first) +
                 (words->tag ? PADDING_X + fd_font_measure (style->bold, words->tag) : 0);
  double second = words->second ? fd_font_measure (style->font, words->second) : 0;

  return (cairo_rectangle_t){ .width = ceil (LEEWAY * MAX (first, second)) + 2 * padding_x,
                              .height = (words->second ? 2 : 1) * line_height (style) + 2 * padding_y };
}

FdPlacement *
fd_call_graph_place (const FdCallGraph *calls, const FdGraph *graph, const FdFrameStyle *style,
                     GError **error)
{
  g_autoptr (FdPlacement) placement = fd_placement_new (calls);

  for (guint i = 0; i < calls->functions->len; i++) {
    FdId node = fd_call_graph_get_function (calls, i);
    g_auto (FdCallWords) words = fd_call_words_of_function (graph, node);

    placement->areas[node] = measure (style, &words, PADDING_X, PADDING_Y);
  }
  for (guint i = 0; i < calls->links->len; i++) {
    const FdCallLink *link = fd_call_graph_get_link (calls, i);
    g_auto (FdCallWords) words = fd_call_words_of_link (graph, link);

    placement->areas[link->node] = measure (style, &words, 0, 0);
  }
  return fd_graphviz_place (calls, placement, error) ? g_steal_pointer (&placement) : NULL;
}

static void
add_box (FdScene *scene, cairo_rectangle_t area, double growth, FdColor color, FdTexture texture)
{
  fd_marks_add_swatch (scene->marks, (FdMark){ .kind = FD_MARK_SWATCH,
                                               .x = area.x - growth,
                                               .y = area.y - growth,
                                               .width = area.width + 2 * growth,
                                               .height = area.height + 2 * growth,
                                               .color = color,
                                               .texture = texture });
}

/* The lines are centered on the area's height. */
static void
add_words (FdScene *scene, const FdFrameStyle *style, const FdCallWords *words, cairo_rectangle_t area,
           double padding, FdColor color)
{
  double top = area.y + (area.height - style->row_height - (words->second ? line_height (style) : 0)) / 2;
  FdMark mark = { .kind = FD_MARK_TEXT, .x = area.x + padding, .y = top, .color = color };

  fd_marks_add_text (scene->marks, style, mark, words->first, HUGE_VAL);
  mark.y += line_height (style);
  if (words->second)
    fd_marks_add_text (scene->marks, style, mark, words->second, HUGE_VAL);
  if (words->tag == NULL)
    return;

  mark.kind = FD_MARK_BOLD_TEXT;
  mark.x = round (area.x + area.width - padding - fd_font_measure (style->bold, words->tag));
  mark.y = top;
  fd_marks_add_text (scene->marks, style, mark, words->tag, HUGE_VAL);
}

static void
add_function (FdScene *scene, const FdFrameStyle *style, FdSpot spot, gboolean is_center)
{
  g_auto (FdCallWords) words = fd_call_words_of_function (spot.graph, spot.node);
  FdColor color = fd_frame_style_shown_color (style, spot.graph, spot.node);
  FdTexture texture = fd_frame_texture (spot.graph, spot.node);

  if (is_center)
    add_box (scene, spot.area, OUTLINE, style->palette->text, FD_TEXTURE_NONE);
  add_box (scene, spot.area, 0, color, FD_TEXTURE_NONE);
  if (texture != FD_TEXTURE_NONE)
    add_box (scene, (cairo_rectangle_t){ spot.area.x, spot.area.y, TEXTURE_WIDTH, spot.area.height }, 0,
             color, texture);
  add_words (scene, style, &words, spot.area, PADDING_X, fd_palette_ink (style->palette, color));
  g_array_append_val (scene->spots, spot);
}

static void
add_link (FdScene *scene, const FdFrameStyle *style, const FdCallGraph *calls, FdSpot spot,
          const GArray *curve)
{
  g_auto (FdCallWords) words = fd_call_words_of_link (spot.graph, spot.link);
  FdArrow arrow = { curve, fd_call_link_width (spot.graph, calls, spot.link),
                    fd_call_link_color (style, spot.graph, spot.link), spot.link->is_indirect };

  /* The heaviest are painted last. */
  g_array_prepend_val (scene->arrows, arrow);
  add_words (scene, style, &words, spot.area, 0, style->palette->dim_text);
  g_array_append_val (scene->spots, spot);
}

/* A change that the verdict took for noise counts for so much. */
#define NOISE_WORTH 0.01

/* The center; or else the function that changed most, or the largest. */
static guint
find_focus (const FdCallGraph *calls, const FdGraph *graph)
{
  guint focus = 0;
  double best = 0;

  for (guint i = 0; i < calls->functions->len; i++) {
    FdId node = fd_call_graph_get_function (calls, i);
    double score = fd_graph_shows_change (graph)
                       ? fabs (fd_analysis_change (graph->analysis, FD_SELF, node)) *
                             (fd_analysis_role (graph->analysis, node) >= FD_ROLE_CALLER ? 1 : NOISE_WORTH)
                       : fd_graph_extent (graph, node);

    if (node == calls->center)
      return i;
    if (score > best) {
      best = score;
      focus = i;
    }
  }
  return focus;
}

FdScene *
fd_call_graph_scene_new (const FdCallGraph *calls, const FdGraph *graph, const FdPlacement *placement,
                         const FdFrameStyle *style)
{
  FdScene *scene = fd_scene_new ();

  scene->width = placement->width;
  scene->height = placement->height;
  scene->focus = find_focus (calls, graph);
  for (guint i = 0; i < calls->functions->len; i++) {
    FdId node = fd_call_graph_get_function (calls, i);

    add_function (scene, style, (FdSpot){ graph, node, NULL, placement->areas[node] }, node == calls->center);
  }
  for (guint i = 0; i < calls->links->len; i++) {
    const FdCallLink *link = fd_call_graph_get_link (calls, i);

    if (placement->curves[link->node]->len >= LEAST_CURVE_POINTS)
      add_link (scene, style, calls, (FdSpot){ graph, link->node, link, placement->areas[link->node] },
                placement->curves[link->node]);
  }
  return scene;
}
