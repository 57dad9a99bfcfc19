#pragma once

#include "formats/input/fd-input.h"
#include "formats/readers/perf/fd-perf-sources.h"

/* Reads the text of `perf script`. `sources` may be NULL. */
void fd_perf_script_read (FdInput *input, FdBuilder *builder, FdPerfSources *sources);
