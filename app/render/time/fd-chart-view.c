/* Finding one's way in a flame chart. */

#include "render/time/fd-chart-view.h"

static gboolean
shows_side (FdView view, FdSide side)
{
  if (side == FD_BEFORE)
    return view != FD_VIEW_AFTER && view != FD_VIEW_DIFF_AFTER;
  return view != FD_VIEW_BEFORE && view != FD_VIEW_DIFF_BEFORE;
}

GArray *
fd_chart_list_bands (const FdGraph *graph)
{
  const GArray *pairs = graph->analysis->chart->pairs;
  gboolean has_two_panes = fd_graph_count_panes (graph) == 2;
  GArray *bands = g_array_new (FALSE, FALSE, sizeof (FdChartBand));
  guint next_row = 0;

  for (guint i = 0; i < pairs->len; i++) {
    const FdTrackPair *pair = &g_array_index (pairs, FdTrackPair, i);
    guint first_row = next_row;

    for (FdSide side = 0; side < FD_N_SIDES; side++) {
      FdChartBand band = { pair->tracks[side], side, has_two_panes ? side : 0,
                           has_two_panes ? first_row : next_row, pair->n_rows[side] };

      if (band.track && shows_side (graph->view, side)) {
        g_array_append_val (bands, band);
        next_row = MAX (next_row, band.title_row + 1 + band.n_rows);
      }
    }
  }
  return bands;
}

const FdChartBand *
fd_chart_find_band (const GArray *bands, const FdStay *stay)
{
  for (guint i = 0; i < bands->len; i++) {
    const FdChartBand *band = &g_array_index (bands, FdChartBand, i);

    if (band->side == stay->side && band->track->thread == stay->thread)
      return band;
  }
  return NULL;
}

/* Within its side's range. */
static gint64
length_of (const FdChart *chart, const FdStay *stay)
{
  return MIN (stay->end, chart->to[stay->side]) - MAX (stay->start, chart->from[stay->side]);
}

/* Of `best`, which may be NULL, and those of `stays` that are of `node`, or of any frame for FD_NONE. */
static const FdStay *
find_longest (const FdChart *chart, FdStays stays, FdId node, const FdStay *best)
{
  for (const FdStay *stay = stays.first; stay != stays.end; stay++)
    if ((stay->node == node || node == FD_NONE) &&
        (best == NULL || length_of (chart, stay) > length_of (chart, best)))
      best = stay;
  return best;
}

const FdStay *
fd_chart_pick (const FdGraph *graph, FdId node, const FdStay *preferred)
{
  const FdChart *chart = graph->analysis->chart;
  const FdStay *longest = NULL;

  if (node == FD_NONE || !fd_tree_shape_is_frame (graph->analysis->tree->shape, node))
    return NULL;

  g_autoptr (GArray) bands = fd_chart_list_bands (graph);
  guint depth = fd_chart_depth_of (chart, node);
  for (guint i = 0; i < bands->len; i++) {
    const FdChartBand *band = &g_array_index (bands, FdChartBand, i);
    FdStays row = fd_chart_get_row (chart, band->side, band->track, depth);

    if (preferred && preferred->node == node && fd_stays_contain (row, preferred))
      return preferred;
    longest = find_longest (chart, row, node, longest);
  }
  return longest;
}

FdZoom
fd_chart_zoom_to (const FdGraph *graph, const FdStay *stay)
{
  const FdChart *chart = graph->analysis->chart;
  gint64 start = MAX (stay->start - chart->from[stay->side], 0);

  return (FdZoom){ FD_ROOT, (double) start / (double) chart->length,
                   (double) MAX (length_of (chart, stay), 1) / (double) chart->length };
}

FdZoom
fd_chart_reveal (const FdGraph *graph, FdZoom zoom, const FdStay *stay, double least_width)
{
  FdZoom filled = fd_chart_zoom_to (graph, stay);
  double shown = MIN (filled.left + filled.span, zoom.left + zoom.span) - MAX (filled.left, zoom.left);

  if (shown >= least_width * zoom.span)
    return zoom;

  /* Closer than it need be, so that the next step is less likely to zoom again. */
  if (filled.span < least_width * zoom.span)
    zoom.span = filled.span / (2 * least_width);
  zoom.left = filled.left + MIN (filled.span, zoom.span) / 2 - zoom.span / 2;
  return zoom;
}

/* The band's outermost stay at this time on the axis, or the next, or the last. */
static const FdStay *
enter_band (const FdChart *chart, const FdChartBand *band, gint64 time)
{
  FdStays row = fd_chart_get_row (chart, band->side, band->track, 0);
  const FdStay *stay = fd_stays_skip (row, chart->from[band->side] + time, 0);

  return stay < row.end ? stay : row.end - 1;
}

static const FdStay *
step_inwards (const FdChart *chart, const FdChartBand *band, const FdStay *stay, guint depth)
{
  FdStays callees = fd_track_find (band->track, depth + 1, MAX (stay->start, chart->from[band->side]),
                                   MIN (stay->end, chart->to[band->side]));

  return find_longest (chart, callees, FD_NONE, NULL);
}

static const FdStay *
step_outwards (const FdChart *chart, const FdChartBand *band, const FdStay *stay, guint depth)
{
  FdStays row = fd_chart_get_row (chart, band->side, band->track, depth - 1);
  const FdStay *caller = fd_stays_skip (row, stay->end - 1, 0);

  return caller < row.end ? caller : NULL;
}

const FdStay *
fd_chart_step (const FdGraph *graph, const FdStay *stay, FdStep step)
{
  const FdChart *chart = graph->analysis->chart;
  g_autoptr (GArray) bands = fd_chart_list_bands (graph);

  if (bands->len == 0)
    return NULL;

  const FdChartBand *first = &g_array_index (bands, FdChartBand, 0);
  if (stay == NULL && graph->zoom.frame != FD_ROOT)
    return fd_chart_pick (graph, graph->zoom.frame, NULL);
  if (stay == NULL)
    return enter_band (chart, first, (gint64) (graph->zoom.left * (double) chart->length));

  const FdChartBand *band = fd_chart_find_band (bands, stay);
  guint depth = fd_chart_depth_of (chart, stay->node);
  FdStays row = fd_chart_get_row (chart, band->side, band->track, depth);
  gint64 time = MAX (stay->start - chart->from[band->side], 0);
  const FdStay *next = NULL;

  if (step == FD_STEP_LEFT || step == FD_STEP_RIGHT)
    return step == FD_STEP_LEFT ? stay - (stay > row.first) : stay + (stay + 1 < row.end);
  if (step == FD_STEP_CALLEE) {
    next = step_inwards (chart, band, stay, depth);
    next = next == NULL && band + 1 < first + bands->len ? enter_band (chart, band + 1, time) : next;
  } else if (depth > 0) {
    next = step_outwards (chart, band, stay, depth);
  } else if (band > first) {
    next = enter_band (chart, band - 1, time);
  }
  return next ? next : stay;
}
