#pragma once

#include "analysis/functions/fd-call-graph.h"
#include "render/detail/fd-arrow.h"

/* Where the parts of a call graph lie, in pixels. Both arrays have an entry for each node of its excerpt. */
typedef struct {
  guint n_nodes;
  cairo_rectangle_t *areas; /* A function's box, or a call's label. */
  GArray **curves;          /* For a call, the points of its FdArrow. */
  double width, height;
} FdPlacement;

FdPlacement *fd_placement_new (const FdCallGraph *calls);
void fd_placement_free (FdPlacement *self);

/* Given the sizes of the areas, has Graphviz's `dot` find the rest, with callers on the left. Blocks. */
gboolean fd_graphviz_place (const FdCallGraph *calls, FdPlacement *placement, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdPlacement, fd_placement_free)
