#pragma once

#include "formats/readers/simpleperf/fd-simpleperf-code.h"

/* The stack of these frames as simpleperf shows it: without ART's frames around Java methods, and without the
 * step from an interpreted method into its own compiled code. Overwrites the frames. */
FdId fd_simpleperf_java_stack (FdBuilder *builder, FdSimpleperfFrame *innermost_first, guint n_frames);
