#pragma once

#include "render/detail/fd-scene.h"

/* The function across the whole width, its callers above it and its callees below. The graphs look at the two
 * trees of analysis/functions/fd-callers.h, and are zoomed to their centers. */
FdScene *fd_callers_scene_new (const FdGraph *callers, const FdGraph *callees, const FdFrameStyle *style,
                               double width);
