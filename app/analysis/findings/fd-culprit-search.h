#pragma once

#include "analysis/findings/fd-change-test.h"
#include "analysis/findings/fd-verdict.h"

/* Smaller changes are not reported: as a share of the run, and relative to the function itself. */
#define FD_SMALLEST_SHARE 0.005
#define FD_SMALLEST_EFFECT 0.05
#define FD_SMALLEST_EXACT_EFFECT 0.01

#define FD_MOST_FINDINGS 25

/* Fills in the verdict's findings, suspects, factor and resolution, and strikes the findings from the
 * ledger. `scales` is NULL to have them estimated. For `prefers_names`, see fd_choose_named_culprit(). */
void fd_search_culprits (FdVerdict *verdict, FdLedger *ledger, const FdRunScales *scales,
                         gboolean prefers_names);
