/* The pictures between two looks at one tree, for animation. */

#include "render/fd-motion.h"

#include <math.h>

void
fd_still_clear (FdStill *self)
{
  g_clear_pointer (&self->layout, fd_layout_free);
  g_clear_pointer (&self->graph, fd_graph_free);
}

static gboolean
is_rearranged (const FdGraph *from, const FdGraph *to)
{
  return from->analysis != to->analysis || from->view != to->view || from->by_name != to->by_name;
}

/* A pan follows the hand that makes it, and so is never animated. */
gboolean
fd_motion_is_needed (const FdGraph *from, const FdGraph *to)
{
  if (from->analysis->tree->shape != to->analysis->tree->shape || from->root_at_bottom != to->root_at_bottom)
    return FALSE;
  if (is_rearranged (from, to))
    return from->analysis->chart == NULL && to->analysis->chart == NULL;

  double before = fd_graph_get_viewport (from, 0).span;
  return fabs (fd_graph_get_viewport (to, 0).span - before) > 1e-9 * before ||
         (to->zoom.frame != from->zoom.frame && fd_zoom_is_within_frame (to->zoom));
}

/* The zoom hangs on the narrower end's frame, which is where the two panes of side by side must agree. */
static FdLayout *
zoom_between (FdStill from, FdStill to, double width, double progress)
{
  FdViewport first = fd_graph_get_viewport (from.graph, 0);
  FdViewport last = fd_graph_get_viewport (to.graph, 0);
  FdViewport now = fd_viewport_between (first, last, progress);
  FdViewport narrow = first.span < last.span ? first : last;
  FdGraph graph = *to.graph;

  graph.zoom = fd_graph_get_pane_zoom (first.span < last.span ? from.graph : to.graph);
  graph.zoom.left += (now.start - narrow.start) / narrow.span * graph.zoom.span;
  graph.zoom.span *= now.span / narrow.span;
  return fd_layout_new_for_rows (&graph, width, 1, to.layout->first_row, to.layout->end_row);
}

static void
slide (float *left, float *right, float from_left, float from_right, float progress)
{
  *left = from_left + (*left - from_left) * progress;
  *right = from_right + (*right - from_right) * progress;
}

/* A frame that was not there grows from its left edge, and a second pane comes in from the right. */
static FdLayout *
slide_between (const FdLayout *from, const FdLayout *to, float progress)
{
  FdLayout *self = g_memdup2 (to, sizeof *to);
  g_auto (FdIdMap) origins = { 0 };

  for (guint i = 0; i < from->boxes->len; i++)
    fd_id_map_insert (&origins,
                      fd_id_pair (fd_layout_get_box (from, i)->node, fd_layout_get_box (from, i)->pane), i);

  self->boxes = g_array_copy (to->boxes);
  for (guint i = 0; i < self->boxes->len; i++) {
    FdBox *box = &g_array_index (self->boxes, FdBox, i);
    FdId index = fd_id_map_lookup (&origins, fd_id_pair (box->node, box->pane));
    FdBox origin = { .left = box->left, .right = box->left };

    if (index != FD_NONE)
      origin = *fd_layout_get_box (from, index);
    else if (box->pane >= from->n_panes)
      origin =
          (FdBox){ .left = box->left + (float) to->pane_width, .right = box->right + (float) to->pane_width };
    if (origin.bar_right == 0)
      origin.bar_left = origin.bar_right = origin.left;
    if (box->bar_right > 0)
      slide (&box->bar_left, &box->bar_right, origin.bar_left, origin.bar_right, progress);
    slide (&box->left, &box->right, origin.left, origin.right, progress);
  }
  return self;
}

FdLayout *
fd_motion_lay_out (FdStill from, FdStill to, double width, double progress)
{
  return is_rearranged (from.graph, to.graph) ? slide_between (from.layout, to.layout, (float) progress)
                                              : zoom_between (from, to, width, progress);
}
