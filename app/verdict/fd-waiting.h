#pragma once

#include "verdict/fd-cost-table.h"
#include "verdict/fd-verdict.h"

/* Fills in the verdict's usage and waiting, and whether its sides could run together. */
void fd_judge_waiting (FdVerdict *verdict, const FdCostTable *table);
