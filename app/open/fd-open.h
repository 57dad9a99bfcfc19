#pragma once

#include "open/fd-open-path.h"
#include "open/fd-request.h"

/* Commands and the window open everything through this. It blocks. `progress` may be NULL. A saved comparison
 * brings its own query and view, on top of which come the request's. */
FdDocument *fd_document_open (const FdRequest *request, FdProgress *progress, GError **error);

/* If there is one trace and another is pinned in the library, makes that Before and this After. Blocks. */
gboolean fd_document_add_baseline (FdDocument *self, FdProgress *progress, GError **error);
