/* Holds a verdict against a budget for the growth of the whole. */

#pragma once

#include "verdict/fd-verdict.h"

typedef enum {
  FD_GATE_PASSED,
  FD_GATE_OVER_BUDGET,
  FD_GATE_INCOMPARABLE,
  FD_GATE_CANNOT_TELL,
} FdGateResult;

/* `budget` is a share of Before's total. `reason` gets sentences for people, whatever the result. */
FdGateResult fd_gate_check (const FdVerdict *verdict, double budget, char **reason);
