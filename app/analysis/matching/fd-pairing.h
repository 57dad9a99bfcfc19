#pragma once

#include "analysis/matching/fd-side-graph.h"

/* These give a function of Before and one of After the same id, in the draft and in the graphs, where their
 * callers, callees and cost say that they are one. The draft has no stacks yet. */

/* Pairs the lambdas of each family, whose numbers may have shifted. See fd_match_names(). */
void fd_pair_lambdas (FdTreeDraft *draft, FdSideGraph graphs[FD_N_SIDES], const FdIdMap *families);

/* Pairs functions that only Before has with those that only After has, and adds matches for them. */
void fd_pair_renamed (FdTreeDraft *draft, FdSideGraph graphs[FD_N_SIDES]);

/* What those two have in common. */

typedef struct {
  FdId functions[FD_N_SIDES];
  double score;
} FdPair;

/* Keeps the best FdPairs that share no function. One that the user undid is dropped, and no lesser
 * one takes its place. */
void fd_keep_best_pairs (GArray *pairs, const FdTreeDraft *draft);

void fd_rename_side (FdTreeDraft *draft, FdSideGraph graphs[FD_N_SIDES], FdSide side,
                     const FdIdMap *renaming);
