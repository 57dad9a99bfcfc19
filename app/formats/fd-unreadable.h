#pragma once

#include "base/fd-span.h"

/* Kinds of file that we know and cannot read. The functions return FALSE for such a kind, with an
 * FD_ERROR_FORMAT that names it and says how to convert it. */

gboolean fd_unreadable_check_content (FdSpan head, GError **error);

/* The same for what no reader took, where the signs may be vaguer. */
gboolean fd_unreadable_check_unknown (FdSpan head, GError **error);

/* For kinds that are a folder, told by the name of a file in it. */
gboolean fd_unreadable_check_member (const char *name, GError **error);

/* For anything from Instruments but the table of samples that it exports. */
gboolean fd_unreadable_refuse_instruments (GError **error);

/* For `perf script` text in which nothing tells where a sample begins. */
gboolean fd_unreadable_refuse_perf_fields (GError **error);
