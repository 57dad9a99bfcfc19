#pragma once

#include "model/fd-profile.h"

/* Checks a profile that no builder made for all that a builder guarantees, and adds up its metrics.
 * Returns the name of the first table that is at fault, or NULL. */
const char *fd_profile_check (FdProfile *self);
