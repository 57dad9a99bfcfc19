#include "render/fd-layout.h"

#include "render/time/fd-chart-layout.h"

#include <math.h>

#define PANE_GAP 16

/* In least widths. With any less, a chart costs more and is no clearer. */
#define CHART_GRAIN 3

/* A frame whose callees are being placed. Positions are pixels from the pane's left edge, not yet cut. */
typedef struct {
  FdId next_child;
  FdId end;
  double next_left;
  double right;
} Caller;

typedef struct {
  FdLayout *layout;
  const FdGraph *graph;
  guint pane;
  double least_width;
  GArray *callers;
} Placer;

static void
place (Placer *self, FdId node, double left, double right)
{
  FdLayout *layout = self->layout;
  double origin = fd_layout_pane_left (layout, self->pane);
  double shown_left = MAX (left, 0);
  double shown_right = MIN (right, layout->pane_width);

  if (shown_right - shown_left < self->least_width) {
    layout->is_complete &= right <= left || right - left >= self->least_width;
    return;
  }

  FdBox box = { (float) (origin + shown_left),
                (float) (origin + shown_right),
                node,
                self->callers->len & G_MAXINT32,
                self->pane & 1,
                NULL,
                0 };
  Caller caller = { node + 1, self->graph->analysis->tree->shape->end[node], left, right };

  g_array_append_val (layout->boxes, box);
  g_array_append_val (self->callers, caller);
  layout->n_rows = MAX (layout->n_rows, self->callers->len);
}

static void
place_pane (Placer *self, FdZoom zoom)
{
  const FdGraph *graph = self->graph;
  double unit = fd_graph_extent (graph, zoom.frame);
  double pixels = self->layout->pane_width / (zoom.span * unit);
  double left = -(fd_graph_offset (graph, self->pane, zoom.frame) + zoom.left * unit) * pixels;

  place (self, FD_ROOT, left, left + fd_graph_width (graph, self->pane, FD_ROOT) * pixels);
  while (self->callers->len > 0) {
    Caller *caller = &g_array_index (self->callers, Caller, self->callers->len - 1);
    FdId child = caller->next_child;

    if (child == caller->end || caller->next_left >= self->layout->pane_width) {
      self->callers->len--;
      continue;
    }
    /* Where some values are negative, callees can add up to more than their caller. */
    left = caller->next_left;
    caller->next_left = MIN (left + fd_graph_width (graph, self->pane, child) * pixels, caller->right);
    caller->next_child = graph->analysis->tree->shape->end[child];
    place (self, child, left, caller->next_left);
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
    fd_chart_lay_out (self, graph, CHART_GRAIN * least_width, first_row, end_row);
    return self;
  }
  for (guint pane = 0; pane < self->n_panes && fd_graph_extent (graph, zoom.frame) > 0; pane++)
    place_pane (&(Placer){ self, graph, pane, least_width, callers }, zoom);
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
