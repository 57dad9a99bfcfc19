/* The sets of stacks that may have changed, and which of several to blame for one change. */

#pragma once

#include "verdict/fd-change-test.h"
#include "verdict/fd-verdict.h"

/* The stacks that end in a function, or all that hold it. */
typedef struct {
  FdId function;
  FdValueKind kind;
  const double *row; /* The table's, until it is next struck. */
  FdMeasuredChange change;
  double concentration; /* Of the change; it is highest for the culprit. */
  double allowance;     /* Its part of the chance of a false alarm that all candidates share. */
} FdCandidate;

/* Those with at least `least_share` of the run, as FdCandidates. Calibrates the test on them, and runs it. */
GArray *fd_list_candidates (FdChangeTest *test, double least_share, const FdVerdict *verdict);

static inline double
fd_candidate_size (const FdCandidate *self)
{
  return self->change.means[FD_AFTER] - self->change.means[FD_BEFORE];
}

/* Of several candidates that hold a change, the one to blame for it; NULL if none explains it. */
const FdCandidate *fd_choose_culprit (const GPtrArray *choices, const FdChangeTest *test);
