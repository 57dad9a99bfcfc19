#pragma once

#include "render/fd-graph.h"

/* All of these take a graph whose analysis has a chart. Its zoom hangs on
 * the root, and is in lengths of the time axis. */

/* Where a track lies: its title has a row, and its outermost frames the next. */
typedef struct {
  const FdTrack *track;
  FdSide side;
  guint pane;
  guint title_row;
  guint n_rows; /* Without the title. */
} FdChartBand;

/* The FdChartBands of the graph's view, in the order of their rows. The difference has each thread of Before
 * over its match in After. */
GArray *fd_chart_list_bands (const FdGraph *graph);

/* NULL if the stay's track is not among them. */
const FdChartBand *fd_chart_find_band (const GArray *bands, const FdStay *stay);

/* A stay of the frame that the view shows: `preferred` if that is one, or else the longest. NULL if there is
 * none. */
const FdStay *fd_chart_pick (const FdGraph *graph, FdId node, const FdStay *preferred);

/* The zoom that the stay fills. */
FdZoom fd_chart_zoom_to (const FdGraph *graph, const FdStay *stay);

/* The nearest zoom to `zoom` in which the stay is in sight and at least `least_width` of a pane wide. */
FdZoom fd_chart_reveal (const FdGraph *graph, FdZoom zoom, const FdStay *stay, double least_width);

/* As fd_graph_step(), going on into the next track from the end of a stack. From NULL it gives the first stay
 * in sight, which may be NULL too. */
const FdStay *fd_chart_step (const FdGraph *graph, const FdStay *stay, FdStep step);
