#pragma once

#include "formats/readers/callgrind/fd-callgrind-costs.h"

/* Adds stacks that fit the costs, as samples of `thread`, and marks them as estimated unless the file leaves
 * no doubt. They keep the total and every function's self cost. */
void fd_add_estimated_tree (const FdCallgrindCosts *costs, FdId thread);
