#pragma once

#include "model/fd-profile.h"

/* For whoever makes a profile, once its metrics are added up. Doing it again changes nothing.
 *
 * A perf event loses its modifiers, unless they tell it from another in the file. One that was recorded in
 * parts, such as on each kind of core, gains a metric that is their sum. A metric with negative values
 * becomes two that have none, "NAME:grown" and "NAME:shrunk", so that no frame ever outweighs its caller. */
void fd_profile_settle_metrics (FdProfile *self);
