/* The writers in the table of fd-export.c that have files of their own. */

#pragma once

#include "export/fd-export.h"

/* The call graph in Graphviz's language, which needs no Graphviz. Unless the options' subject is a call
 * graph, it is that around the zoomed frame's function, or the hottest part if there is no zoom. */
gboolean fd_export_dot (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out,
                        GError **error);

/* The stacks under the zoomed frame: one column for a view of one side, and two for any other. Values are
 * raw, unless the query asks for a scale other than the automatic one. */
gboolean fd_export_folded (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out,
                           GError **error);

/* A single run that nothing was asked of is written whole, with all its metrics, threads and lines.
 * Otherwise it is the stacks under the zoomed frame, as the query left them, in the one metric. */
gboolean fd_export_pprof (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out,
                          GError **error);
