#pragma once

#include "analysis/fd-search.h"
#include "analysis/fd-view-state.h"
#include "render/fd-viewport.h"

#define FD_MAX_PANES 2

/* Which part of a graph is in sight. It hangs on a frame rather than on a position, so that it shows the
 * same code in every view. */
typedef struct {
  FdId frame;
  double left; /* Both in widths of that frame. */
  double span;
} FdZoom;

#define FD_ZOOM_TO(frame) ((FdZoom){ (frame), 0, 1 })

/* An analysis as it is being looked at: an FdViewState applied to it. */
typedef struct {
  FdAnalysis *analysis;
  FdSearch *search; /* Or NULL. */
  FdView view;      /* Always FD_VIEW_BEFORE for a single trace. */
  FdValueKind color_by;
  gboolean root_at_bottom;
  gboolean by_name;
  FdZoom zoom;
  FdId selection;     /* Or FD_NONE. */
  const FdStay *stay; /* In a chart, which of the selected frame's stays is meant; or NULL. */
} FdGraph;

/* A search can take a second, so the main thread brings one that was made elsewhere, or NULL. */
FdGraph *fd_graph_new (FdAnalysis *analysis, const FdViewState *state);
FdGraph *fd_graph_new_with_search (FdAnalysis *analysis, const FdViewState *state, FdSearch *search);
FdGraph *fd_graph_copy (const FdGraph *self);
void fd_graph_free (FdGraph *self);

/* Applies all of `state` but its search, zoom and selection. */
void fd_graph_set_looks (FdGraph *self, const FdViewState *state);

/* Whether the two would be the same picture at the same zoom. Either may be NULL. */
gboolean fd_graph_looks_same (const FdGraph *self, const FdGraph *other);

/* `search` is of the graph's analysis, or NULL. */
void fd_graph_set_search (FdGraph *self, FdSearch *search);

/* A state with the graph's looks and search, and no zoom or selection. */
FdViewState *fd_graph_dup_looks (const FdGraph *self);

/* `node` may be FD_NONE. In a chart, `stay` says which of its stays is meant, and NULL stands for the
 * longest. */
void fd_graph_select (FdGraph *self, FdId node, const FdStay *stay);

/* Writes the zoom and the selection into `state`. */
void fd_graph_save_position (const FdGraph *self, FdViewState *state);

/* Side by side has two panes; every other view has one. */
static inline guint
fd_graph_count_panes (const FdGraph *self)
{
  return self->view == FD_VIEW_SIDE_BY_SIDE ? 2 : 1;
}

/* Whether frames have the colors of their change, and not those of their code. */
static inline gboolean
fd_graph_shows_change (const FdGraph *self)
{
  return self->view != FD_VIEW_BEFORE && self->view != FD_VIEW_AFTER;
}

/* The side that decides a pane's widths; Before if both do. */
static inline FdSide
fd_graph_side_of_pane (const FdGraph *self, guint pane)
{
  return self->view == FD_VIEW_AFTER || self->view == FD_VIEW_DIFF_AFTER || pane == 1 ? FD_AFTER : FD_BEFORE;
}

/* The child that is shown where `slot` comes in the order of names. */
static inline FdId
fd_graph_child_at (const FdGraph *self, FdId slot)
{
  return self->by_name ? slot : fd_analysis_child_at (self->analysis, slot);
}

/* A frame's width in a pane, in the metric's unit. */
static inline double
fd_graph_width (const FdGraph *self, guint pane, FdId node)
{
  double width = fd_analysis_width (self->analysis, fd_graph_side_of_pane (self, pane), node);

  if (self->view == FD_VIEW_DIFF)
    width = MAX (width, 0) + fd_analysis_width (self->analysis, FD_AFTER, node);
  return MAX (width, 0);
}

/* Its width in the pane where it is widest; 0 if this view does not show it. */
double fd_graph_extent (const FdGraph *self, FdId node);

/* How far from the graph's left edge it begins. */
double fd_graph_offset (const FdGraph *self, guint pane, FdId node);

/* The graph's zoom, moved to the nearest caller if this view does not show its frame. */
FdZoom fd_graph_get_visible_zoom (const FdGraph *self);

/* Whether all that is in sight lies in the frame that is zoomed to. Then that frame and its callees get the
 * room, and its callers are folded to a few rows. */
gboolean fd_zoom_is_within_frame (FdZoom zoom);

/* The graph's zoom as a pane has it, in widths of the whole graph. */
FdViewport fd_graph_get_viewport (const FdGraph *self, guint pane);

/* A chart has many stays of one frame, so there a zoom to a frame becomes one to the time of the selected or
 * the longest of them. Other zooms stay as they are. The second does this for the graph's visible zoom. */
FdZoom fd_graph_settle_zoom (const FdGraph *self, FdZoom zoom);
FdZoom fd_graph_get_pane_zoom (const FdGraph *self);

/* These return a changed zoom that stays within the graph. `pivot` and `distance` are in widths of a pane.
 */
FdZoom fd_graph_magnify (const FdGraph *self, double factor, double pivot);
FdZoom fd_graph_pan (const FdGraph *self, double distance);

/* A zoom in which the node is in sight and at least `least_width` of a pane wide: the graph's own, if it is.
 */
FdZoom fd_graph_reveal (const FdGraph *self, FdId node, double least_width);

typedef enum {
  FD_STEP_CALLER,
  FD_STEP_CALLEE, /* The widest. */
  FD_STEP_LEFT,
  FD_STEP_RIGHT,
} FdStep;

/* The next frame that this view shows, or `node` itself if there is none. */
FdId fd_graph_step (const FdGraph *self, FdId node, FdStep step);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdGraph, fd_graph_free)
