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
 * itself, with its source's function ids, scale and grand totals, so that it is colored, searched and put
 * into words as any other. It has no runs. */
typedef struct {
  FdAnalysis *source;
  FdTrie trie; /* Its keys are functions. */
  GArray *values;
} FdExcerpt;

void fd_excerpt_init (FdExcerpt *self, FdAnalysis *source);
void fd_excerpt_clear (FdExcerpt *self);

/* Of a node of the trie. The result lasts until the next call. */
FdValues *fd_excerpt_get_values (FdExcerpt *self, FdId node);

FdAnalysis *fd_excerpt_finish (FdExcerpt *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FdExcerpt, fd_excerpt_clear)
