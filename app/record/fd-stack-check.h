#pragma once

#include "model/fd-profile.h"

/* Whether many of a native program's sampled stacks stop before they reach the start of their thread. */
gboolean fd_stacks_look_cut_short (const FdProfile *profile);
