#pragma once

#include "render/fd-painter.h"

/* Adds one row that explains the graph's colors, starting at `x` and `y`, and returns its width. Keys that
 * do not fit `room` are left out. */
double fd_legend_add (GArray *marks, const FdFrameStyle *style, const FdGraph *graph, double x, double y,
                      double room);
