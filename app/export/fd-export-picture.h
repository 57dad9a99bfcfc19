#pragma once

#include "export/fd-export.h"

/* The options' subject, with a title and a legend. A call graph needs Graphviz. */
gboolean fd_export_svg (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out,
                        GError **error);
gboolean fd_export_png (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out,
                        GError **error);
gboolean fd_export_pdf (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out,
                        GError **error);
cairo_surface_t *fd_export_image (const FdGraph *graph, const FdExportOptions *options, GError **error);
