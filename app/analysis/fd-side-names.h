#pragma once

#include "model/fd-trace.h"

static inline FdSide
fd_other_side (FdSide side)
{
  return side == FD_BEFORE ? FD_AFTER : FD_BEFORE;
}

/* The side's name, behind as many of its folders as it takes to tell it from a namesake on the other side:
 * "old/perf.data". `traces[FD_AFTER]` may be NULL. */
char *fd_dup_side_name (FdTrace *const traces[FD_N_SIDES], FdSide side);

/* Puts that before the message of an error, if there is one. */
void fd_prefix_error_with_side (GError **error, FdTrace *const traces[FD_N_SIDES], FdSide side);
