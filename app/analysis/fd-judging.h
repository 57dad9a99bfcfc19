#pragma once

#include "analysis/tree/fd-call-tree.h"
#include "verdict/fd-verdict.h"

/* The tree is top-down and not grouped. The verdict borrows its functions. */
FdVerdict *fd_judge (const FdCallTree *tree, FdTrace *const traces[FD_N_SIDES], const FdQuery *query);

/* See fd_verdict_measure(). `pattern` matches the names of the functions, or is NULL for the total. */
FdMovement fd_judge_movement (const FdCallTree *tree, FdTrace *const traces[FD_N_SIDES], const FdQuery *query,
                              const char *pattern, FdValueKind kind);
