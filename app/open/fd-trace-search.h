#pragma once

#include <gio/gio.h>

/* What Microbenchmark calls its sampled traces. */
#define FD_DEFAULT_TRACE_PATTERN ".*stackSampling.*\\.trace"

typedef struct {
  char *path;
  gint64 date; /* When it was last modified, in microseconds since 1970. */
} FdFoundFile;

/* Every FdFoundFile beneath `folder` whose whole name matches `pattern`, newest first. Links to folders
 * are not followed. */
GArray *fd_search_folder (const char *folder, const char *pattern, GCancellable *cancellable, GError **error);
