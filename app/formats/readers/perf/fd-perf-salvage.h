#pragma once

#include "formats/input/fd-input.h"

/* perf cannot read a perf.data file that was cut short, or whose recording was killed. */

/* Whether the file at `path` is one of those. */
gboolean fd_perf_needs_salvage (const char *path);

/* Writes a copy that perf can read: the records that are whole, and a header that promises no more. */
gboolean fd_perf_salvage (const char *path, FdProgress *progress, GFileIOStream *copy, GError **error);
