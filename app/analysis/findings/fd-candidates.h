#pragma once

#include "analysis/findings/fd-change-test.h"

/* A set of stacks that may have changed: those that end in a function, or all that hold it. */
typedef struct {
  FdId function;
  FdValueKind kind;
  const double *row; /* The ledger's, until it is next struck. */
  FdMeasuredChange change;
  double allowance; /* Its part of the chance of a false alarm that all candidates share. */
} FdCandidate;

/* Those that are large enough to matter, as FdCandidates. Calibrates the test on them, and runs it. */
GArray *fd_list_candidates (FdChangeTest *test);

static inline double
fd_candidate_size (const FdCandidate *self)
{
  return self->change.means[FD_AFTER] - self->change.means[FD_BEFORE];
}

/* Whether its change would be worth reporting if it were certain. */
gboolean fd_change_matters (const FdMeasuredChange *change, const FdChangeTest *test);

/* Of several candidates that hold a change, the one to blame for it. `choices` is not empty. */
const FdCandidate *fd_choose_culprit (const GPtrArray *choices, const FdChangeTest *test);

/* The same, but code with no name gives way to named functions that hold its change. */
const FdCandidate *fd_choose_named_culprit (const GPtrArray *choices, const FdChangeTest *test);
