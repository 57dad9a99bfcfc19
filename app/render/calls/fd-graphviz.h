#pragma once

#include "analysis/functions/fd-call-graph.h"
#include "render/calls/fd-scene.h"
#include "render/fd-frame-style.h"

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

/* The call graph in Graphviz's language. `graph` looks at its excerpt, and `heading` may have several lines.
 * Call it under FdPlainNumbers. */
char *fd_call_graph_to_dot (const FdCallGraph *calls, const FdGraph *graph, const FdFrameStyle *style,
                            const char *heading);
