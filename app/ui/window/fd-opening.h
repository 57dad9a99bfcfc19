#pragma once

#include "ui/session/fd-session.h"

/* What files mean when they come with no word on their roles: one is a trace; two are a comparison, in
 * which the older is Before; more are the runs of one trace. */
FdRequest *fd_request_new_for_files (const char *const *paths);

/* The paths of those that are local, from a list of GFiles. */
GStrv fd_dup_paths (const GSList *files);

/* Opens the pair of traces that comes with the program. */
void fd_open_example (FdSession *session);
