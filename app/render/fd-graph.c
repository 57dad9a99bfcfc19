/* An analysis as it is being looked at: its view, zoom and selection. */

#include "render/fd-graph.h"

#include "render/time/fd-chart-view.h"

/* Of the whole graph. Closer than this, doubles no longer place frames to the pixel. */
#define SMALLEST_SPAN 0x1p-36
#define SHORTEST_NANOSECONDS 10.0

void
fd_graph_select (FdGraph *self, FdId node, const FdStay *stay)
{
  self->selection = node;
  self->stay = self->analysis->chart ? fd_chart_pick (self, node, stay) : NULL;
}

void
fd_graph_set_looks (FdGraph *self, const FdViewState *state)
{
  self->view = fd_analysis_is_comparison (self->analysis) ? state->view : FD_VIEW_BEFORE;
  self->color_by = state->color_by;
  self->root_at_bottom = state->root_at_bottom;
  self->by_name = state->by_name;
  fd_graph_select (self, self->selection, self->stay);
}

gboolean
fd_graph_looks_same (const FdGraph *self, const FdGraph *other)
{
  return self && other && self->analysis == other->analysis && self->search == other->search &&
         self->view == other->view && self->color_by == other->color_by && self->by_name == other->by_name &&
         self->root_at_bottom == other->root_at_bottom;
}

void
fd_graph_set_search (FdGraph *self, FdSearch *search)
{
  g_autoptr (FdSearch) old = self->search;

  self->search = search ? fd_search_ref (search) : NULL;
}

FdViewState *
fd_graph_dup_looks (const FdGraph *self)
{
  FdViewState *state = fd_view_state_new ();

  state->view = self->view;
  state->color_by = self->color_by;
  state->root_at_bottom = self->root_at_bottom;
  state->by_name = self->by_name;
  state->search = self->search ? g_strdup (self->search->pattern) : NULL;
  return state;
}

FdGraph *
fd_graph_new_with_search (FdAnalysis *analysis, const FdViewState *state, FdSearch *search)
{
  const FdTreeShape *shape = analysis->tree->shape;
  FdGraph *self = g_new0 (FdGraph, 1);
  FdId frame = fd_tree_shape_follow_path (shape, (const char *const *) state->zoom);
  gboolean is_same_frame =
      fd_tree_shape_depth (shape, frame) == (state->zoom ? g_strv_length (state->zoom) : 0);

  self->analysis = fd_analysis_ref (analysis);
  fd_graph_set_search (self, search);
  fd_graph_set_looks (self, state);
  self->zoom =
      is_same_frame && state->span > 0 ? (FdZoom){ frame, state->left, state->span } : FD_ZOOM_TO (frame);

  FdId selection = fd_tree_shape_follow_path (shape, (const char *const *) state->selection);
  fd_graph_select (self, selection != FD_ROOT ? selection : FD_NONE, NULL);
  return self;
}

FdGraph *
fd_graph_new (FdAnalysis *analysis, const FdViewState *state)
{
  g_autoptr (FdSearch) search = state->search ? fd_search_attempt (analysis, state->search) : NULL;

  return fd_graph_new_with_search (analysis, state, search);
}

FdGraph *
fd_graph_copy (const FdGraph *self)
{
  FdGraph *copy = g_memdup2 (self, sizeof *self);

  fd_analysis_ref (copy->analysis);
  if (copy->search)
    fd_search_ref (copy->search);
  return copy;
}

void
fd_graph_free (FdGraph *self)
{
  g_clear_pointer (&self->search, fd_search_unref);
  fd_analysis_unref (self->analysis);
  g_free (self);
}

static void
save_path (const FdGraph *self, FdId node, GStrv *path)
{
  g_strfreev (*path);
  *path =
      node != FD_NONE && node != FD_ROOT ? fd_tree_shape_dup_path (self->analysis->tree->shape, node) : NULL;
}

void
fd_graph_save_position (const FdGraph *self, FdViewState *state)
{
  save_path (self, self->zoom.frame, &state->zoom);
  save_path (self, self->selection, &state->selection);
  state->left = self->zoom.left;
  state->span = self->zoom.span;
}

double
fd_graph_extent (const FdGraph *self, FdId node)
{
  double first = fd_graph_width (self, 0, node);
  double last = fd_graph_width (self, fd_graph_count_panes (self) - 1, node);

  return MAX (first, last);
}

double
fd_graph_offset (const FdGraph *self, guint pane, FdId node)
{
  const FdTreeShape *shape = self->analysis->tree->shape;
  double offset = 0;

  for (; node != FD_ROOT; node = shape->parent[node])
    for (FdId slot = shape->parent[node] + 1; fd_graph_child_at (self, slot) != node; slot = shape->end[slot])
      offset += fd_graph_width (self, pane, fd_graph_child_at (self, slot));
  return offset;
}

/* In widths of the zoom's frame. Its ends are those of whichever pane reaches furthest. */
static FdViewport
viewport_of (const FdGraph *self, FdZoom zoom)
{
  const FdChart *chart = self->analysis->chart;
  double unit = fd_graph_extent (self, zoom.frame);
  FdViewport viewport = { zoom.left, zoom.span, 0, 1, SMALLEST_SPAN };

  if (chart && zoom.frame == FD_ROOT) {
    viewport.least_span = MAX (SMALLEST_SPAN, SHORTEST_NANOSECONDS / (double) chart->length);
    return viewport;
  }
  for (guint pane = 0; unit > 0 && pane < fd_graph_count_panes (self); pane++) {
    double offset = fd_graph_offset (self, pane, zoom.frame);

    viewport.low = MIN (viewport.low, -offset / unit);
    viewport.high = MAX (viewport.high, (fd_graph_width (self, pane, FD_ROOT) - offset) / unit);
    viewport.least_span = SMALLEST_SPAN * fd_graph_extent (self, FD_ROOT) / unit;
  }
  return viewport;
}

static FdZoom
zoom_of (const FdGraph *self, FdId frame, FdViewport viewport)
{
  gboolean shows_all = frame == FD_ROOT
                           ? viewport.span >= 1
                           : viewport.span * fd_graph_extent (self, frame) >= fd_graph_extent (self, FD_ROOT);

  return shows_all ? FD_ZOOM_TO (FD_ROOT) : (FdZoom){ frame, viewport.start, viewport.span };
}

static FdZoom
confine (const FdGraph *self, FdZoom zoom)
{
  return zoom_of (self, zoom.frame, fd_viewport_confine (viewport_of (self, zoom)));
}

FdZoom
fd_graph_get_visible_zoom (const FdGraph *self)
{
  FdId frame = self->zoom.frame;

  while (frame != FD_ROOT && fd_graph_extent (self, frame) == 0)
    frame = self->analysis->tree->shape->parent[frame];
  if (frame != self->zoom.frame || fd_graph_extent (self, frame) == 0 ||
      (self->zoom.left == 0 && self->zoom.span == 1))
    return FD_ZOOM_TO (frame);
  return confine (self, self->zoom);
}

FdZoom
fd_graph_settle_zoom (const FdGraph *self, FdZoom zoom)
{
  if (self->analysis->chart == NULL || zoom.frame == FD_ROOT)
    return zoom;

  const FdStay *stay = fd_chart_pick (self, zoom.frame, self->stay);
  return stay ? confine (self, fd_chart_zoom_to (self, stay)) : FD_ZOOM_TO (FD_ROOT);
}

FdZoom
fd_graph_get_pane_zoom (const FdGraph *self)
{
  return fd_graph_settle_zoom (self, fd_graph_get_visible_zoom (self));
}

gboolean
fd_zoom_is_within_frame (FdZoom zoom)
{
  return zoom.frame != FD_ROOT && zoom.left > -SMALLEST_SPAN && zoom.left + zoom.span < 1 + SMALLEST_SPAN;
}

FdViewport
fd_graph_get_viewport (const FdGraph *self, guint pane)
{
  FdZoom zoom = fd_graph_get_pane_zoom (self);
  FdViewport viewport = { zoom.left, zoom.span, 0, 1, SMALLEST_SPAN };

  if (zoom.frame != FD_ROOT) {
    double whole = fd_graph_extent (self, FD_ROOT);
    double unit = fd_graph_extent (self, zoom.frame) / whole;

    viewport.start = fd_graph_offset (self, pane, zoom.frame) / whole + zoom.left * unit;
    viewport.span *= unit;
  }
  return viewport;
}

FdZoom
fd_graph_magnify (const FdGraph *self, double factor, double pivot)
{
  FdZoom zoom = fd_graph_get_pane_zoom (self);

  return zoom_of (self, zoom.frame, fd_viewport_magnify (viewport_of (self, zoom), factor, pivot));
}

FdZoom
fd_graph_pan (const FdGraph *self, double distance)
{
  FdZoom zoom = fd_graph_get_pane_zoom (self);
  FdViewport viewport = viewport_of (self, zoom);

  return fd_viewport_shows_all (viewport) ? self->zoom
                                          : zoom_of (self, zoom.frame, fd_viewport_pan (viewport, distance));
}

static gboolean
shows_well (const FdGraph *self, FdZoom zoom, FdId node, double least_width)
{
  double unit = fd_graph_extent (self, zoom.frame);

  if (fd_zoom_is_within_frame (zoom) &&
      (node < zoom.frame || node >= self->analysis->tree->shape->end[zoom.frame]))
    return FALSE;
  for (guint pane = 0; pane < fd_graph_count_panes (self); pane++) {
    double left = fd_graph_offset (self, pane, zoom.frame) + zoom.left * unit;
    double start = fd_graph_offset (self, pane, node);
    double shown =
        MIN (start + fd_graph_width (self, pane, node), left + zoom.span * unit) - MAX (start, left);

    if (shown >= least_width * zoom.span * unit)
      return TRUE;
  }
  return FALSE;
}

static FdZoom
reveal_in_time (const FdGraph *self, FdId node, double least_width)
{
  const FdStay *stay = fd_chart_pick (self, node, self->stay);

  return stay ? confine (self, fd_chart_reveal (self, fd_graph_get_pane_zoom (self), stay, least_width))
              : self->zoom;
}

FdZoom
fd_graph_reveal (const FdGraph *self, FdId node, double least_width)
{
  const FdTreeShape *shape = self->analysis->tree->shape;
  double extent = fd_graph_extent (self, node);
  FdId frame = node;

  if (self->analysis->chart)
    return reveal_in_time (self, node, least_width);
  if (extent == 0 || shows_well (self, fd_graph_get_visible_zoom (self), node, least_width))
    return self->zoom;

  /* A caller of the zoomed frame is one step out, and may have been folded away. */
  if (node < self->zoom.frame && self->zoom.frame < shape->end[node] && fd_zoom_is_within_frame (self->zoom))
    return FD_ZOOM_TO (node);

  /* As far out as will do, to keep the most context. */
  while (frame != FD_ROOT && fd_graph_extent (self, shape->parent[frame]) * least_width <= extent)
    frame = shape->parent[frame];
  return FD_ZOOM_TO (frame);
}

static FdId
widest_callee (const FdGraph *self, FdId node)
{
  const FdTreeShape *shape = self->analysis->tree->shape;
  FdId widest = node;
  double largest = 0;

  for (FdId child = node + 1; child < shape->end[node]; child = shape->end[child]) {
    if (fd_graph_extent (self, child) > largest) {
      largest = fd_graph_extent (self, child);
      widest = child;
    }
  }
  return widest;
}

/* The children that a walk has yet to visit. */
typedef struct {
  FdId slot, end;
} Family;

/* The nearest frame of the same row, also under another caller. */
static FdId
neighbor (const FdGraph *self, FdId node, gboolean to_the_right)
{
  const FdTreeShape *shape = self->analysis->tree->shape;
  g_autoptr (GArray) walk = g_array_new (FALSE, FALSE, sizeof (Family));
  FdId previous = FD_NONE;
  guint row = fd_tree_shape_depth (shape, node);

  g_array_append_vals (walk, &(Family){ 1, shape->n_nodes }, row > 0);
  while (walk->len > 0) {
    Family *family = &g_array_index (walk, Family, walk->len - 1);

    if (family->slot == family->end) {
      walk->len--;
      continue;
    }

    FdId child = fd_graph_child_at (self, family->slot);
    Family callees = { child + 1, shape->end[child] };
    family->slot = shape->end[family->slot];
    if (fd_graph_extent (self, child) == 0)
      continue;
    if (walk->len < row)
      g_array_append_val (walk, callees);
    else if (previous != FD_NONE && node == (to_the_right ? previous : child))
      return to_the_right ? child : previous;
    else
      previous = child;
  }
  return node;
}

FdId
fd_graph_step (const FdGraph *self, FdId node, FdStep step)
{
  if (step == FD_STEP_CALLER)
    return node == FD_ROOT ? node : self->analysis->tree->shape->parent[node];
  return step == FD_STEP_CALLEE ? widest_callee (self, node) : neighbor (self, node, step == FD_STEP_RIGHT);
}
