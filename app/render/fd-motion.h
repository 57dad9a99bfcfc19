#pragma once

#include "render/fd-layout.h"

/* A graph with the layout that it is drawn in. */
typedef struct {
  FdGraph *graph;
  FdLayout *layout;
} FdStill;

void fd_still_clear (FdStill *self);

/* Whether the eye needs help to follow: the frames are the same, and were zoomed or rearranged. */
gboolean fd_motion_is_needed (const FdGraph *from, const FdGraph *to);

/* The picture on the way, to be painted with the graph of `to`. `progress` runs from 0 to 1, and `width` is
 * that of the layouts. */
FdLayout *fd_motion_lay_out (FdStill from, FdStill to, double width, double progress);
