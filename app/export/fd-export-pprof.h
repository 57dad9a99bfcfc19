#pragma once

#include "export/fd-export.h"

/* A single run that nothing was asked of is written whole, with all its metrics, threads and lines.
 * Otherwise it is the stacks under the zoomed frame, as the query left them, in the one metric. */
gboolean fd_export_pprof (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out,
                          GError **error);
