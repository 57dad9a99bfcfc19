#pragma once

#include "analysis/fd-analysis.h"

/* Raw values, as in a call tree. */
typedef struct {
  double of[FD_N_VALUE_KINDS][FD_N_SIDES];
  FdRole role; /* The strongest of its frames'. */
} FdValues;

/* Adds one value of a frame on both sides. */
void fd_values_add (FdValues *self, const FdAnalysis *analysis, FdValueKind kind, FdId node);

/* A tree that is being drawn from an analysis, such as the callers of one function. It ends as an analysis
 * itself, with the whole's function ids, scale and grand totals, so that it is colored, searched and put
 * into words as any other. It has no runs. */
typedef struct {
  FdAnalysis *whole;
  FdTrie trie; /* Its keys are functions. */
  GArray *values;
} FdExcerpt;

void fd_excerpt_init (FdExcerpt *self, FdAnalysis *whole);
void fd_excerpt_clear (FdExcerpt *self);

/* Of a node of the trie. The result lasts until the next call. */
FdValues *fd_excerpt_get_values (FdExcerpt *self, FdId node);

FdAnalysis *fd_excerpt_finish (FdExcerpt *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FdExcerpt, fd_excerpt_clear)

/* The function's own node in both of the trees below. It is the root's only child. */
#define FD_CALLERS_CENTER 1U

/* Both take a top-down analysis and return an excerpt of it, or NULL if the function is in no stack. A stack
 * counts once, at the function's outermost frame, so recursion shows among the callees. */

/* Under the function are its callers, then theirs. Each has the function's total and self value along that
 * path. */
FdAnalysis *fd_find_callers (FdAnalysis *analysis, FdId function);
FdAnalysis *fd_find_callees (FdAnalysis *analysis, FdId function);
