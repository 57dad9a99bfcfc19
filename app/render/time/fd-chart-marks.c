#include "render/time/fd-chart-marks.h"

#include "analysis/tree/fd-threads.h"
#include "render/time/fd-chart-view.h"
#include "render/time/fd-ruler.h"

#include <glib/gi18n.h>

#define GAP 8

static char *
describe_side (const FdGraph *graph, FdSide side)
{
  g_autofree char *range = fd_format_range (&graph->analysis->query->sides[side]);

  return g_strjoin (" · ", side == FD_BEFORE ? _ ("Before") : _ ("After"), range, NULL);
}

static void
add_title (GArray *marks, const FdFrameStyle *style, const FdGraph *graph, const FdChartBand *band,
           FdMark place, double width)
{
  const FdProfile *profile = graph->analysis->chart->sides[band->side]->profile;
  g_autofree char *name = fd_thread_label (&profile->threads[band->track->thread]);
  g_autofree char *side =
      fd_analysis_is_comparison (graph->analysis) ? describe_side (graph, band->side) : NULL;
  double right = place.x + width;

  place.kind = FD_MARK_BOLD_TEXT;
  place.color = style->palette->text;
  place.x = fd_marks_add_text (marks, style, place, name, 0.6 * width) + GAP;
  place.kind = FD_MARK_TEXT;
  place.color = style->palette->dim_text;
  if (side)
    place.x = fd_marks_add_text (marks, style, place, side, right - place.x) + GAP;

  FdMark rule = { .kind = FD_MARK_SWATCH,
                  .x = (int) place.x,
                  .y = place.y + (int) (style->row_height / 2),
                  .height = 1,
                  .width = right - (int) place.x,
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
    FdMark place = { .x = x + fd_layout_pane_left (layout, band->pane),
                     .y = fd_rows_get_y (rows, style, band->title_row) };

    if (band->title_row >= layout->first_row && band->title_row < layout->end_row)
      add_title (marks, style, graph, band, place, layout->pane_width);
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
