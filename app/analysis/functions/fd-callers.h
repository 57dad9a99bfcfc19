#pragma once

#include "analysis/functions/fd-excerpt.h"

/* The function's own node in both of the trees below. It is the root's only child. */
#define FD_CALLERS_CENTER 1U

/* Both take a top-down analysis and return an excerpt of it, or NULL if the function is in no stack. A stack
 * counts once, at the function's outermost frame, so recursion shows among the callees. */

/* Under the function are its callers, then theirs. Each has the function's total and self value along that
 * path. */
FdAnalysis *fd_find_callers (FdAnalysis *analysis, FdId function);
FdAnalysis *fd_find_callees (FdAnalysis *analysis, FdId function);
