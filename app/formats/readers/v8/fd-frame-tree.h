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
FdId fd_frame_tree_get_location (FdFrameTree *self, gint64 id);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdFrameTree, fd_frame_tree_free)
