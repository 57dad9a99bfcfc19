#pragma once

#include "analysis/findings/fd-verdict.h"

/* Whether both sides are call graphs whose exact costs still hold under the query. */
gboolean fd_can_blame_calls (const FdAnalysis *analysis);

/* Fills in the verdict's findings from those costs, under its factor. */
void fd_blame_calls (FdVerdict *verdict, const FdAnalysis *analysis);
