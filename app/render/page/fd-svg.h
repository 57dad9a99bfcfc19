#pragma once

#include "render/page/fd-page.h"

/* Writes the page with real text and a tooltip for each frame. It is a finished picture as it stands; in
 * a browser, the script in it adds zooming and searching. Call it under FdPlainNumbers. */
gboolean fd_page_write_svg (const FdGraph *graph, const FdPageOptions *options, GOutputStream *out,
                            GError **error);
