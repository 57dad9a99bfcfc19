/* Finds the functions that changed, from costs in stacks. */

#pragma once

#include "verdict/fd-cost-table.h"
#include "verdict/fd-run-scales.h"
#include "verdict/fd-verdict.h"

/* Fills in the verdict's findings, suspects, factor and bound on functions, and strikes the findings from the
 * table. `scales` is NULL to have them estimated. */
void fd_search_culprits (FdVerdict *verdict, FdCostTable *table, const FdRunScales *scales);
