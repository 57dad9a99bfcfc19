#pragma once

#include "render/fd-marks.h"

/* Adds one row that explains the graph's colors, starting at `x` and `y`, and returns its width. */
double fd_legend_add (GArray *marks, const FdFrameStyle *style, const FdGraph *graph, double x, double y);
