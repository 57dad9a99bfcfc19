#pragma once

#include "analysis/matching/fd-side-graph.h"

/* These give a function of Before and one of After the same id, in the draft and in the graphs, where their
 * callers, callees and cost say that they are one. The draft has no stacks yet. */

/* Pairs the lambdas of each family, whose numbers may have shifted. See fd_match_names(). */
void fd_pair_lambdas (FdTreeDraft *draft, FdSideGraph graphs[FD_N_SIDES], const FdIdMap *families);

/* Pairs functions that only Before has with those that only After has, and adds matches for them. */
void fd_pair_renamed (FdTreeDraft *draft, FdSideGraph graphs[FD_N_SIDES]);
