#pragma once

#include "export/fd-export.h"

/* The stacks under the zoomed frame: one column for a view of one side, and two for any other. Values are
 * raw, unless the query asks for a scale other than the automatic one. */
gboolean fd_export_folded (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out,
                           GError **error);
