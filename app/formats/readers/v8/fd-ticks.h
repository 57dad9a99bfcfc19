#pragma once

#include "formats/readers/v8/fd-frame-tree.h"

/* Samples of a JavaScript engine, which name a node of a tree and last until the next one. Their metrics are
 * "time", "samples" and the default, "busy", which is the time without that of "(idle)". */

typedef struct {
  gint64 time;
  gint64 node;
} FdTick;

/* Sorts and adds the ticks of one thread, but for those before `from`. Returns the time of the last, or
 * `from` if that is later. */
gint64 fd_ticks_add (GArray *ticks, gint64 from, FdFrameTree *tree, FdBuilder *builder, FdId thread);

/* For a file that only says how often each node was seen. `interval` is in nanoseconds. */
void fd_ticks_add_hits (gint64 node, double hits, double interval, FdFrameTree *tree, FdBuilder *builder,
                        FdId thread);
