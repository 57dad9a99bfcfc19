#pragma once

#include "export/fd-export.h"

/* The call graph in Graphviz's language, which needs no Graphviz. Unless the options' subject is a call
 * graph, it is that around the zoomed frame's function, or the hottest part if there is no zoom. */
gboolean fd_export_dot (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out,
                        GError **error);
