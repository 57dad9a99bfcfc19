#pragma once

#include "analysis/tree/fd-call-tree.h"
#include "verdict/fd-verdict.h"

/* The tree is top-down and not grouped. The verdict borrows its functions. */
FdVerdict *fd_judge (const FdCallTree *tree, FdTrace *const traces[FD_N_SIDES], const FdQuery *query);
