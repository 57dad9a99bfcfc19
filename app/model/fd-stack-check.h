#pragma once

#include "model/fd-profile.h"

/* The share of a native program's sampled stacks that stop before they reach the start of their thread; NAN
 * if there are too few to tell. */
double fd_share_of_cut_stacks (const FdProfile *profile);
