/* Ways in which two sides can differ that are no change in the program. */

#pragma once

#include "verdict/fd-cost-table.h"
#include "verdict/fd-verdict.h"

/* Whether the sides share little but what all programs have: an entry point, the system's libraries. */
gboolean fd_programs_differ (const FdCostTable *table);

/* Whether the same code has its callers on one side and lacks them on the other, as when one build has no
 * frame pointers. A function's total then says more of the unwinder than of the function. */
gboolean fd_stacks_are_broken_differently (const FdCostTable *table);

/* Finds the callers that gained or lost a callee to their own caller: main → work → hot on one side, and
 * main → hot on the other. A tail call does that, and so does a leaf that has no frame pointer. The caller's
 * total then changes though no work does. Adds them to `callers`, the most affected first. */
void fd_find_bypassed_callers (const FdCostTable *table, GArray *callers);

/* How far such a caller may have changed apart from what moved, as a share of Before's total. */
double fd_bound_bypassed_callers (const FdCostTable *table, const GArray *callers, double factor);
