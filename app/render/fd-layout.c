/* Turns the frames that are in sight into rectangles, for a flame graph or a flame chart. */

#include "render/fd-layout.h"

#include "render/time/fd-chart-view.h"

#include <math.h>

#define CROWDS_AHEAD 3
#define PREFETCHES 8
#define STAYS_APART 3 /* About a cache line. */

#define PANE_GAP 16

/* Of a frame that is zoomed to, besides the root. */
#define CALLERS_IN_SIGHT 2U

/* In least widths. With any less, a chart costs more and is no clearer. */
#define CHART_GRAIN 3

typedef struct {
  FdLayout *layout;
  double pixels_per_ns;
  gint64 grain; /* Nanoseconds. */

  /* Of the band that is being placed. Times are those of its side. */
  const FdChartBand *band;
  gint64 from, to; /* What is in sight. */
  double from_x;
} ChartPlacer;

static inline float
x_of (const ChartPlacer *self, gint64 time)
{
  double left = fd_layout_pane_left (self->layout, self->band->pane);
  double x = self->from_x + (double) (MIN (time, self->to) - self->from) * self->pixels_per_ns;

  return (float) (left + CLAMP (x, 0, self->layout->pane_width));
}

/* Skipping a crowd is mostly waiting for memory, so this asks for the stays where a later one should end.
 * GCC drops the call unless it is inlined, since it has no visible effect. */
G_ALWAYS_INLINE static inline void
prefetch_ahead (FdStays stays, gsize crowd)
{
  gsize ahead = CROWDS_AHEAD * (crowd + 1);

  for (gsize i = 0; i < PREFETCHES && ahead + i * STAYS_APART < (gsize) (stays.end - stays.first); i++)
    __builtin_prefetch (stays.first + ahead + i * STAYS_APART);
}

/* A crowd ends on a grid that is fixed in time, so that panning does not make it shimmer. */
static void
place_row (const ChartPlacer *self, guint depth)
{
  FdStays stays = fd_track_find (self->band->track, depth, self->from, self->to);
  guint row = self->band->title_row + 1 + depth;
  gsize last_crowd = 0;

  while (stays.first != stays.end) {
    const FdStay *stay = stays.first++;

    if (stay->end - stay->start < self->grain) {
      stays.first = fd_stays_skip (stays, (stay->end / self->grain + 1) * self->grain, last_crowd);
      last_crowd = (gsize) (stays.first - stay - 1);
      prefetch_ahead (stays, last_crowd);
      self->layout->is_complete &= last_crowd == 0;
    }

    FdBox box = { .left = x_of (self, stay->start),
                  .right = x_of (self, stays.first[-1].end),
                  .node = stay->node,
                  .row = row & G_MAXINT32,
                  .pane = self->band->pane & 1,
                  .stay = stay,
                  .n_stays = (guint32) (stays.first - stay) };
    g_array_append_val (self->layout->boxes, box);
  }
}

/* Stays that are narrower than `grain` pixels share a box with the others in that stretch, so that none
 * vanishes and their number costs nothing. */
static void
lay_out_chart (FdLayout *layout, const FdGraph *graph, double grain, guint first_row, guint end_row)
{
  const FdChart *chart = graph->analysis->chart;
  FdZoom zoom = fd_graph_get_pane_zoom (graph);

  layout->bands = fd_chart_list_bands (graph);
  layout->time = zoom.left * (double) chart->length;
  layout->duration = zoom.span * (double) chart->length;

  ChartPlacer placer = { .layout = layout, .pixels_per_ns = layout->pane_width / layout->duration };
  placer.grain = (gint64) CLAMP (grain / placer.pixels_per_ns, 1, (double) chart->length);
  placer.from_x = (floor (layout->time) - layout->time) * placer.pixels_per_ns;

  for (guint i = 0; i < layout->bands->len; i++) {
    const FdChartBand *band = placer.band = &g_array_index (layout->bands, FdChartBand, i);
    guint top = band->title_row + 1;

    placer.from = chart->from[band->side] + (gint64) layout->time;
    placer.to = MIN (chart->from[band->side] + (gint64) ceil (layout->time + layout->duration),
                     chart->to[band->side]);
    layout->n_rows = MAX (layout->n_rows, top + band->n_rows);
    for (guint row = MAX (top, first_row); row < MIN (top + band->n_rows, end_row) && placer.from < placer.to;
         row++)
      place_row (&placer, row - top);
  }
}

/* A frame whose callees are being placed. Positions are pixels from the pane's left edge, not yet cut. */
typedef struct {
  FdId next_slot;
  FdId end;
  double left, next_left, right;
  guint box; /* Its index. */

  /* Of the callees that lead to a finding, the largest change down and up, and where their bars would begin.
   */
  double leads[2], lead_lefts[2];
} Caller;

typedef struct {
  FdLayout *layout;
  const FdGraph *graph;
  guint pane;
  double least_width;
  GArray *callers;
  double pixels; /* For each unit of the metric. */
} Placer;

static Caller *
innermost (const Placer *self)
{
  return &g_array_index (self->callers, Caller, self->callers->len - 1);
}

static FdBox *
box_of (const Placer *self, const Caller *caller)
{
  return &g_array_index (self->layout->boxes, FdBox, caller->box);
}

static float
cut_to_pane (const Placer *self, double x)
{
  return (float) (fd_layout_pane_left (self->layout, self->pane) + CLAMP (x, 0, self->layout->pane_width));
}

/* FALSE if too little of it is in sight. */
static gboolean
enter (Placer *self, FdId node, double left, double right)
{
  FdLayout *layout = self->layout;

  if (MIN (right, layout->pane_width) - MAX (left, 0) < self->least_width) {
    layout->is_complete &= right <= left || right - left >= self->least_width;
    return FALSE;
  }

  Caller frame = { node + 1,
                   self->graph->analysis->tree->shape->end[node],
                   left,
                   left,
                   right,
                   layout->boxes->len,
                   .lead_lefts = { left, left } };
  FdBox box = { .left = cut_to_pane (self, left),
                .right = cut_to_pane (self, right),
                .node = node,
                .row = self->callers->len & G_MAXINT32,
                .pane = self->pane & 1 };

  g_array_append_val (layout->boxes, box);
  g_array_append_val (self->callers, frame);
  layout->n_rows = MAX (layout->n_rows, self->callers->len);
  return TRUE;
}

/* Lines the bars of callers up, so that they point at the culprit. */
static void
leave (Placer *self)
{
  const FdAnalysis *analysis = self->graph->analysis;
  const Caller *frame = innermost (self);
  FdBox *box = box_of (self, frame);
  FdRole role = fd_analysis_role (analysis, box->node);

  self->callers->len--;
  if ((role != FD_ROLE_CALLER && role != FD_ROLE_CULPRIT) || !fd_graph_shows_change (self->graph))
    return;

  double growth = fd_analysis_scaled (analysis, FD_AFTER, FD_TOTAL, box->node) -
                  fd_analysis_raw (analysis, FD_BEFORE, FD_TOTAL, box->node);
  double change = self->pixels * fabs (growth);
  gboolean is_up = growth > 0;
  double left = role == FD_ROLE_CULPRIT
                    ? frame->left
                    : MAX (MIN (frame->lead_lefts[is_up], frame->right - change), frame->left);
  if (role == FD_ROLE_CALLER) {
    box->bar_left = cut_to_pane (self, left);
    box->bar_right = cut_to_pane (self, MIN (left + change, frame->right));
  }
  if (self->callers->len > 0 && change > innermost (self)->leads[is_up]) {
    innermost (self)->leads[is_up] = change;
    innermost (self)->lead_lefts[is_up] = left;
  }
}

static gboolean
enter_at (Placer *self, FdId node, double origin)
{
  double left = origin + fd_graph_offset (self->graph, self->pane, node) * self->pixels;

  return enter (self, node, left, left + fd_graph_width (self->graph, self->pane, node) * self->pixels);
}

/* The root and the nearest callers, without their other callees, and then the frame. */
static void
enter_zoomed_frame (Placer *self, FdId frame, double origin)
{
  const FdId *parent = self->graph->analysis->tree->shape->parent;
  FdId callers[CALLERS_IN_SIGHT + 1] = { FD_ROOT };
  guint n = 0;

  for (FdId node = parent[frame]; node != FD_ROOT; node = parent[node])
    if (n++ < CALLERS_IN_SIGHT)
      callers[n - 1] = node;
  self->layout->n_folded_rows = n - MIN (n, CALLERS_IN_SIGHT);
  for (guint i = MIN (n, CALLERS_IN_SIGHT) + 1; i-- > 0;) {
    if (!enter_at (self, callers[i], origin))
      return;
    innermost (self)->next_slot = innermost (self)->end;
    box_of (self, innermost (self))->n_folded = i + 1 == CALLERS_IN_SIGHT ? self->layout->n_folded_rows : 0;
  }
  enter_at (self, frame, origin);
}

static void
place_pane (Placer *self, FdZoom zoom)
{
  const FdGraph *graph = self->graph;
  double unit = fd_graph_extent (graph, zoom.frame);

  self->pixels = self->layout->pane_width / (zoom.span * unit);

  double origin = -(fd_graph_offset (graph, self->pane, zoom.frame) + zoom.left * unit) * self->pixels;
  if (fd_zoom_is_within_frame (zoom))
    enter_zoomed_frame (self, zoom.frame, origin);
  else
    enter_at (self, FD_ROOT, origin);

  while (self->callers->len > 0) {
    Caller *caller = innermost (self);
    double left = caller->next_left;

    if (caller->next_slot == caller->end || left >= self->layout->pane_width) {
      leave (self);
      continue;
    }

    /* Where some values are negative, callees can add up to more than their caller. */
    FdId child = fd_graph_child_at (graph, caller->next_slot);
    caller->next_left = MIN (left + fd_graph_width (graph, self->pane, child) * self->pixels, caller->right);
    caller->next_slot = graph->analysis->tree->shape->end[caller->next_slot];
    enter (self, child, left, caller->next_left);
  }
}

FdLayout *
fd_layout_new (const FdGraph *graph, double width, double least_width)
{
  return fd_layout_new_for_rows (graph, width, least_width, 0, G_MAXUINT);
}

FdLayout *
fd_layout_new_for_rows (const FdGraph *graph, double width, double least_width, guint first_row,
                        guint end_row)
{
  FdLayout *self = g_new0 (FdLayout, 1);
  g_autoptr (GArray) callers = g_array_new (FALSE, FALSE, sizeof (Caller));
  FdZoom zoom = fd_graph_get_visible_zoom (graph);

  self->boxes = g_array_new (FALSE, FALSE, sizeof (FdBox));
  self->n_panes = fd_graph_count_panes (graph);
  self->pane_width = MAX (1, floor ((width - PANE_GAP * (self->n_panes - 1)) / self->n_panes));
  self->is_complete = TRUE;
  self->first_row = first_row;
  self->end_row = end_row;

  if (graph->analysis->chart) {
    lay_out_chart (self, graph, CHART_GRAIN * least_width, first_row, end_row);
    return self;
  }
  for (guint pane = 0; pane < self->n_panes && fd_graph_extent (graph, zoom.frame) > 0; pane++)
    place_pane (&(Placer){ self, graph, pane, least_width, callers, 0 }, zoom);
  return self;
}

void
fd_layout_free (FdLayout *self)
{
  g_array_unref (self->boxes);
  g_clear_pointer (&self->bands, g_array_unref);
  g_free (self);
}

void
fd_layout_crop (FdLayout *self, guint first, guint end)
{
  guint n_kept = 0;

  for (guint i = 0; i < self->boxes->len; i++) {
    FdBox box = *fd_layout_get_box (self, i);

    if (box.row >= first && box.row < end) {
      box.row = (box.row - first) & G_MAXINT32;
      g_array_index (self->boxes, FdBox, n_kept++) = box;
    }
  }
  g_array_set_size (self->boxes, n_kept);
  self->n_rows = CLAMP (self->n_rows, first, end) - first;
}

double
fd_layout_pane_left (const FdLayout *self, guint pane)
{
  return pane * (self->pane_width + PANE_GAP);
}

double
fd_layout_fraction_at (const FdLayout *self, double x)
{
  double last = fd_layout_pane_left (self, self->n_panes - 1);
  double fraction = (x >= last ? x - last : x) / self->pane_width;

  return CLAMP (fraction, 0, 1);
}

const FdBox *
fd_layout_box_at (const FdLayout *self, double x, guint row)
{
  for (guint i = 0; i < self->boxes->len; i++) {
    const FdBox *box = fd_layout_get_box (self, i);
    int left = fd_round_edge (box->left);

    if (box->row == row && x >= left && x < MAX (fd_round_edge (box->right), left + 1))
      return box;
  }
  return NULL;
}

const FdBox *
fd_layout_find (const FdLayout *self, FdId node)
{
  for (guint i = 0; i < self->boxes->len; i++)
    if (fd_layout_get_box (self, i)->node == node)
      return fd_layout_get_box (self, i);
  return NULL;
}

const FdBox *
fd_layout_find_stay (const FdLayout *self, const FdStay *stay)
{
  for (guint i = 0; stay && i < self->boxes->len; i++) {
    const FdBox *box = fd_layout_get_box (self, i);

    if (fd_stays_contain ((FdStays){ box->stay, box->stay + box->n_stays }, stay))
      return box;
  }
  return NULL;
}
