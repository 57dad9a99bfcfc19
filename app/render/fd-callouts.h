#pragma once

#include "render/fd-painter.h"

/* Adds marks that are painted over the frames. They keep to the first `n_rows`, and the layout begins at
 * `left`. */
void fd_callouts_add (GArray *marks, FdFrameStyle *style, const FdGraph *graph, const FdLayout *layout,
                      const FdRows *rows, guint n_rows, double left);
