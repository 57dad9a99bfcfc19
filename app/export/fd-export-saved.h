#pragma once

#include "export/fd-export.h"

/* The whole trace with its originals, whatever the query. */
gboolean fd_export_trace_file (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out,
                               GError **error);

/* The comparison as it is shown, with both traces in it. */
gboolean fd_export_comparison_file (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out,
                                    GError **error);
