#pragma once

#include "model/fd-builder.h"

/* A call tree whose nodes have ids of the file's choosing, and come in any order. */
typedef struct FdFrameTree FdFrameTree;

FdFrameTree *fd_frame_tree_new (FdBuilder *builder);
void fd_frame_tree_free (FdFrameTree *self);

/* `location` is FD_NONE for a node that is no frame, such as the root. */
void fd_frame_tree_add (FdFrameTree *self, gint64 id, FdId location);
void fd_frame_tree_link (FdFrameTree *self, gint64 id, gint64 parent);

/* The stack that ends in a node, or FD_NONE if that was never added. A loop is cut, with a warning. */
FdId fd_frame_tree_get_stack (FdFrameTree *self, gint64 id);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdFrameTree, fd_frame_tree_free)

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
