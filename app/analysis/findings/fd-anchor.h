#pragma once

#include "analysis/findings/fd-run-scales.h"

/* Scales that follow most of the run would hide a regression in most of the run. So if the sides differ
 * beyond their noise while a sizable part stayed as it was, this makes that part the measure. */
void fd_anchor_scales (FdRunScales *scales, const FdLedger *ledger);
