#pragma once

#include "render/fd-painter.h"

/* Adds marks that are painted over the frames. The layout begins at `left`. */
void fd_callouts_add (GArray *marks, FdFrameStyle *style, const FdGraph *graph, const FdLayout *layout,
                      const FdRows *rows, double left);
