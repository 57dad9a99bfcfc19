#pragma once

#include "model/fd-trace.h"

/* A benchmark that runs again rewrites its trace; or, as Microbenchmark does, puts one beside it that has
 * another time in its name. A trace that was read from the library has no such files. */

/* The folders in which that would happen. */
GStrv fd_list_origin_folders (const FdTrace *trace);

/* Whether a change to `path` is worth a look. */
gboolean fd_may_be_version_of (const FdTrace *trace, const char *path);

/* The paths of a newer version of After, or else of Before, and which of them it is; NULL if there is
 * none. A file with another name counts only if it was written after `since`, in microseconds since 1970. */
GStrv fd_find_newer_version (FdTrace *const traces[FD_N_SIDES], gint64 since, FdSide *side);
