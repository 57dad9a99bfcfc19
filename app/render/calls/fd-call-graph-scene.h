#pragma once

#include "render/calls/fd-graphviz.h"
#include "render/calls/fd-scene.h"

/* In both, `graph` looks at the call graph's excerpt. */

/* Measures the boxes and labels in the style's font, and lays them out. Blocks. */
FdPlacement *fd_call_graph_place (const FdCallGraph *calls, const FdGraph *graph, const FdFrameStyle *style,
                                  GError **error);

FdScene *fd_call_graph_scene_new (const FdCallGraph *calls, const FdGraph *graph,
                                  const FdPlacement *placement, const FdFrameStyle *style);
