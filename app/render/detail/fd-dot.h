#pragma once

#include "analysis/functions/fd-call-graph.h"
#include "render/fd-frame-style.h"

/* The call graph in Graphviz's language. `graph` looks at its excerpt, and `heading` may have several lines.
 * Call it under FdPlainNumbers. */
char *fd_call_graph_to_dot (const FdCallGraph *calls, const FdGraph *graph, const FdFrameStyle *style,
                            const char *heading);
