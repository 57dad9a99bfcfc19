#pragma once

#include "analysis/matching/fd-side-graph.h"

/* Takes out the frames that only one side has, where the other side does the same work without them:
 * wrappers, and functions that it has inlined. Adds matches for them. The draft has its stacks. */
void fd_splice_extra_frames (FdTreeDraft *draft, const FdSideGraph graphs[FD_N_SIDES]);
