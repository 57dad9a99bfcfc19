#pragma once

#include "export/fd-export.h"
#include "open/fd-document.h"

/* What the graph shows, and how. `pane` may be NULL. */
FdDocument *fd_document_new_for_graph (const FdGraph *graph, const char *pane);

/* The whole trace with its originals, whatever the query. */
gboolean fd_export_trace_file (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out,
                               GError **error);

/* The comparison as it is shown, with both traces in it. */
gboolean fd_export_comparison_file (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out,
                                    GError **error);
