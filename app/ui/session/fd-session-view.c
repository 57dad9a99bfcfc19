/* What a session does at once: the view, the zoom, the selection and their history. */

#include "ui/session/fd-session-private.h"

/* Of a pane: a frame that is revealed should be wide enough to notice. */
#define LEAST_REVEALED_WIDTH 0.02

const FdGraph *
fd_session_get_graph (FdSession *self)
{
  return self->graph;
}

FdAnalysis *
fd_session_get_analysis (FdSession *self)
{
  return self->graph ? self->graph->analysis : NULL;
}

FdTrace *
fd_session_get_trace (FdSession *self, FdSide side)
{
  return self->graph ? self->graph->analysis->traces[side] : NULL;
}

const FdViewState *
fd_session_get_view (FdSession *self)
{
  return self->view;
}

FdViewState *
fd_session_dup_view (FdSession *self)
{
  FdViewState *view = fd_view_state_copy (self->view);

  if (self->graph)
    fd_graph_save_place (self->graph, view);
  return view;
}

static const FdChart *
chart_of (const FdGraph *graph)
{
  return graph ? graph->analysis->chart : NULL;
}

/* Takes `view`. */
static void
apply (FdSession *self, FdAnalysis *analysis, FdViewState *view, FdSearch *search)
{
  g_autoptr (FdGraph) old = self->graph;

  fd_view_state_free (self->view);
  self->view = view;
  self->graph = analysis ? fd_graph_new_with_search (analysis, view, search) : NULL;
  if (chart_of (self->graph))
    fd_graph_select (self->graph, self->graph->selection, old ? old->stay : NULL);
  fd_session_update_search (self);
}

/* What part of a frame is in sight means nothing on another axis. */
static FdViewState *
carry_view_over (FdSession *self, const FdAnalysis *analysis)
{
  FdViewState *view = fd_session_dup_view (self);

  if (!fd_chart_same_axis (chart_of (self->graph), analysis ? analysis->chart : NULL)) {
    view->left = 0;
    view->span = 1;
  }
  return view;
}

void
fd_session_show (FdSession *self, FdAnalysis *analysis, const FdViewState *view, FdSearch *search)
{
  apply (self, analysis, view ? fd_view_state_copy (view) : carry_view_over (self, analysis), search);
  fd_session_emit (self, "analysis-changed");
  fd_session_emit (self, "view-changed");
  fd_session_emit (self, "selection-changed");
}

gboolean
fd_session_set_view (FdSession *self, const char *setting, const char *value, GError **error)
{
  if (!fd_view_state_set (self->view, setting, value, error))
    return FALSE;

  if (self->graph)
    fd_graph_set_looks (self->graph, self->view);
  fd_session_update_search (self);
  fd_session_emit (self, "view-changed");
  return TRUE;
}

FdPlace *
fd_session_dup_place (FdSession *self)
{
  g_autoptr (FdViewState) view = fd_session_dup_view (self);

  return fd_place_new (self->graph->analysis->query, view);
}

void
fd_session_remember (FdSession *self, FdChange change)
{
  if (!fd_history_continues (self->history, change))
    fd_history_leave (self->history, fd_session_dup_place (self));
}

void
fd_session_zoom (FdSession *self, FdZoom zoom, FdChange change)
{
  FdZoom old = self->graph->zoom;

  zoom = fd_graph_settle_zoom (self->graph, zoom);
  if (zoom.frame == old.frame && zoom.left == old.left && zoom.span == old.span)
    return;

  fd_session_remember (self, change);
  self->graph->zoom = zoom;
  fd_session_emit (self, "view-changed");
}

void
fd_session_select (FdSession *self, FdId node)
{
  fd_graph_select (self->graph, node, self->graph->stay);
  fd_session_emit (self, "selection-changed");
}

void
fd_session_select_stay (FdSession *self, const FdStay *stay)
{
  fd_graph_select (self->graph, stay ? stay->node : FD_NONE, stay);
  fd_session_emit (self, "selection-changed");
}

void
fd_session_reveal (FdSession *self, FdId node)
{
  if (node != FD_NONE)
    fd_session_zoom (self, fd_graph_reveal (self->graph, node, LEAST_REVEALED_WIDTH), FD_CHANGE_GESTURE);
  fd_session_select (self, node);
}

static FdId
find_widest_frame (const FdGraph *graph, FdId function)
{
  const FdTreeShape *shape = graph->analysis->tree->shape;
  FdId widest = FD_NONE;

  for (FdId node = 1; node < shape->n_nodes; node++)
    if (shape->function[node] == function &&
        (widest == FD_NONE || fd_graph_extent (graph, node) > fd_graph_extent (graph, widest)))
      widest = node;
  return widest;
}

void
fd_session_select_function (FdSession *self, FdId function)
{
  fd_session_select (self, find_widest_frame (self->graph, function));
}

void
fd_session_reveal_function (FdSession *self, FdId function)
{
  fd_session_reveal (self, find_widest_frame (self->graph, function));
}

gboolean
fd_session_can_go (FdSession *self, FdDirection direction)
{
  return fd_history_can_go (self->history, direction);
}

/* Going back changes where one is, and not how things look. */
void
fd_session_go (FdSession *self, FdDirection direction)
{
  g_autoptr (FdPlace) place = fd_history_go (self->history, direction, fd_session_dup_place (self));
  g_autoptr (FdViewState) view = fd_view_state_copy (self->view);

  fd_view_state_take_place (view, place->view);
  if (fd_session_is_busy (self) || !fd_query_equal (place->query, self->query)) {
    fd_session_analyze (self, place->query, view);
    return;
  }
  apply (self, self->graph->analysis, g_steal_pointer (&view), self->graph->search);
  fd_session_emit (self, "view-changed");
  fd_session_emit (self, "selection-changed");
}
