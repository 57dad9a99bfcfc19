/* What is drawn along a time axis: rulers, the titles of tracks and the timeline's bars. */

#include "render/time/fd-time-marks.h"

#include "analysis/tree/fd-threads.h"
#include "render/time/fd-chart-view.h"

#include <glib/gi18n.h>
#include <math.h>

/* Between ticks, in sizes of the font. */
#define LEAST_SPACING 8
#define LABEL_INDENT 4

#define GAP 8

/* Neither red nor blue, which mean a change. */
#define ACTIVITY_HUE 0x52a598
#define BAR_WIDTH 2
#define FADE 0.7

char *
fd_format_moment (double time, double latest, double precision)
{
  static const char *const units[] = { "ns", "µs", "ms", "s" };
  guint unit = 0;

  while (unit + 1 < G_N_ELEMENTS (units) && latest >= pow (1000, unit + 1))
    unit++;

  int decimals = 3 * (int) unit - (int) floor (log10 (MAX (precision, 1)) + 1e-9);
  return time == 0 ? g_strdup ("0")
                   : g_strdup_printf ("%.*f %s", MAX (decimals, 0), time / pow (1000, unit), units[unit]);
}

char *
fd_format_range (const FdSideQuery *query)
{
  gint64 latest = query->to != FD_TO_THE_END ? query->to : query->from;
  gint64 precision = 1;

  if (!fd_side_query_has_range (query))
    return NULL;
  while (precision <= latest / 10 && query->from % (10 * precision) == 0 && latest % (10 * precision) == 0)
    precision *= 10;

  g_autofree char *from = fd_format_moment ((double) query->from, (double) latest, (double) precision);
  g_autofree char *to = fd_format_moment ((double) latest, (double) latest, (double) precision);
  /* Translators: a time range that lasts to the end, as in "from 1.5 s". */
  return query->to != FD_TO_THE_END ? g_strdup_printf ("%s – %s", from, to)
                                    : g_strdup_printf (_ ("from %s"), from);
}

/* 1, 2 or 5 times a power of ten. */
static double
round_step_up (double least)
{
  double power = pow (10, floor (log10 (least)));

  if (least <= 2 * power)
    return least <= power ? power : 2 * power;
  return least <= 5 * power ? 5 * power : 10 * power;
}

void
fd_ruler_add (GArray *marks, const FdFrameStyle *style, double from, double span, double x, double y,
              double width)
{
  const FdPalette *palette = style->palette;
  double step = round_step_up (MAX (1, span * LEAST_SPACING * style->font_size / MAX (width, 1)));
  double first = ceil (from / step) * step;
  FdMark tick = { .kind = FD_MARK_SWATCH,
                  .y = y + 4,
                  .width = 1,
                  .height = style->row_height - 8,
                  .color = fd_color_mix (palette->background, palette->dim_text, 0.5) };

  for (guint i = 0; i < width && first + i * step < from + span; i++) {
    double time = first + i * step;
    g_autofree char *text = fd_format_moment (time, from + span, step);

    tick.x = x + floor ((time - from) / span * width);
    fd_marks_add_swatch (marks, tick);

    FdMark mark = { .kind = FD_MARK_TEXT, .x = tick.x + LABEL_INDENT, .y = y, .color = palette->dim_text };
    if (mark.x + fd_font_measure (style->font, text) <= x + width)
      fd_marks_add_text (marks, style, mark, text, HUGE_VAL);
  }
}

static char *
describe_side (const FdGraph *graph, FdSide side)
{
  g_autofree char *range = fd_format_range (&graph->analysis->query->sides[side]);

  return g_strjoin (" · ", side == FD_BEFORE ? _ ("Before") : _ ("After"), range, NULL);
}

static void
add_title (GArray *marks, const FdFrameStyle *style, const FdGraph *graph, const FdChartBand *band,
           FdMark mark, double width)
{
  const FdProfile *profile = graph->analysis->chart->sides[band->side]->profile;
  g_autofree char *name = fd_thread_label (&profile->threads[band->track->thread]);
  g_autofree char *side =
      fd_analysis_is_comparison (graph->analysis) ? describe_side (graph, band->side) : NULL;
  double right = mark.x + width;

  mark.kind = FD_MARK_BOLD_TEXT;
  mark.color = style->palette->text;
  mark.x = fd_marks_add_text (marks, style, mark, name, 0.6 * width) + GAP;
  mark.kind = FD_MARK_TEXT;
  mark.color = style->palette->dim_text;
  if (side)
    mark.x = fd_marks_add_text (marks, style, mark, side, right - mark.x) + GAP;

  FdMark rule = { .kind = FD_MARK_SWATCH,
                  .x = (int) mark.x,
                  .y = mark.y + (int) (style->row_height / 2),
                  .height = 1,
                  .width = right - (int) mark.x,
                  .color = style->palette->unchanged };
  if (rule.width > 0)
    fd_marks_add_swatch (marks, rule);
}

void
fd_chart_add_titles (GArray *marks, const FdFrameStyle *style, const FdGraph *graph, const FdLayout *layout,
                     const FdRows *rows, double x)
{
  for (guint i = 0; i < layout->bands->len; i++) {
    const FdChartBand *band = &g_array_index (layout->bands, FdChartBand, i);
    FdMark mark = { .x = x + fd_layout_pane_left (layout, band->pane),
                    .y = fd_rows_get_y (rows, band->title_row) };

    if (band->title_row >= layout->first_row && band->title_row < layout->end_row)
      add_title (marks, style, graph, band, mark, layout->pane_width);
  }
}

double
fd_chart_pane_time (const FdGraph *graph, const FdLayout *layout, guint pane)
{
  const gint64 *from = graph->analysis->chart->from;

  if (graph->view == FD_VIEW_DIFF && from[FD_BEFORE] != from[FD_AFTER])
    return layout->time;
  return layout->time + (double) from[fd_graph_side_of_pane (graph, pane)];
}

void
fd_chart_add_rulers (GArray *marks, const FdFrameStyle *style, const FdGraph *graph, const FdLayout *layout,
                     double x, double y)
{
  for (guint pane = 0; pane < layout->n_panes; pane++)
    fd_ruler_add (marks, style, fd_chart_pane_time (graph, layout, pane), layout->duration,
                  x + fd_layout_pane_left (layout, pane), y, layout->pane_width);
}

typedef struct {
  GArray *marks;
  const FdPalette *palette;
  const FdLane *lane;
  cairo_rectangle_t area;
  double range_left, range_right; /* Pixels from the area's left edge. */
} Drawing;

static FdColor
color_of (const FdPalette *palette, FdLayer layer)
{
  if (layer == FD_LAYER_SELECTED)
    return fd_color_mix (ACTIVITY_HUE, palette->text, 0.3);
  return layer == FD_LAYER_COUNTED ? fd_color_mix (palette->background, ACTIVITY_HUE, palette->tint + 0.15)
                                   : fd_color_mix (palette->unchanged, palette->dim_text, 0.2);
}

/* Of this layer and those below it. Whatever is there at all gets a pixel. */
static double
bar_height (const Drawing *self, FdLayer top, double x)
{
  guint first = (guint) (x / self->area.width * FD_N_MOMENTS);
  guint end = MAX (first + 1, (guint) ((x + BAR_WIDTH) / self->area.width * FD_N_MOMENTS));
  double weight = 0;
  gboolean has_top = FALSE;

  end = MIN (end, FD_N_MOMENTS);
  for (guint moment = first; moment < end; moment++) {
    has_top |= self->lane->moments[moment][top] > 0;
    for (FdLayer layer = 0; layer <= top; layer++)
      weight += self->lane->moments[moment][layer];
  }
  return has_top ? MAX (1, round (weight / (end - first) / self->lane->peak * self->area.height)) : 0;
}

/* Bars stand on the bottom edge. One that continues the mark before it only widens that. */
static void
add_bar (const Drawing *self, double x, double width, double height, FdColor color)
{
  FdMark bar = { FD_MARK_SWATCH,
                 self->area.x + x,
                 self->area.y + self->area.height - height,
                 width,
                 height,
                 color,
                 FD_TEXTURE_NONE,
                 NULL };
  FdMark *last = self->marks->len > 0 ? &g_array_index (self->marks, FdMark, self->marks->len - 1) : NULL;

  if (last && last->x + last->width == bar.x && last->y == bar.y && last->color == color)
    last->width += width;
  else if (height > 0 && width > 0)
    fd_marks_add_swatch (self->marks, bar);
}

static void
add_layer (const Drawing *self, FdLayer layer)
{
  FdColor color = color_of (self->palette, layer);
  FdColor faded = fd_color_mix (color, self->palette->background, FADE);

  for (int x = 0; x < self->area.width; x += BAR_WIDTH)
    add_bar (self, x, MIN (BAR_WIDTH, self->area.width - x), bar_height (self, layer, x),
             x + 1 >= self->range_left && x < self->range_right ? color : faded);
}

void
fd_activity_add_marks (GArray *marks, const FdPalette *palette, const FdActivity *activity, guint lane,
                       const FdSideQuery *query, cairo_rectangle_t area)
{
  double pixels_per_ns = area.width / (double) activity->length;
  Drawing drawing = { marks,
                      palette,
                      &activity->lanes[lane],
                      area,
                      MIN (round ((double) query->from * pixels_per_ns), area.width - 1),
                      MIN (round ((double) query->to * pixels_per_ns), area.width) };
  FdColor ground = fd_color_mix (palette->background, palette->unchanged, 0.45);

  add_bar (&drawing, drawing.range_left, drawing.range_right - drawing.range_left, area.height, ground);
  for (FdLayer layer = FD_N_LAYERS; layer-- > 0;)
    add_layer (&drawing, layer);
  if (fd_side_query_has_range (query)) {
    add_bar (&drawing, drawing.range_left, 1, area.height, palette->text);
    add_bar (&drawing, MAX (drawing.range_right - 1, 0), 1, area.height, palette->text);
  }
}
