#pragma once

#include "formats/readers/callgrind/fd-callgrind-costs.h"

/* Hands the rows to the builder, marked so that recursion does not count twice in inclusive values. */
void fd_add_exact_costs (const FdCallgrindCosts *costs);
