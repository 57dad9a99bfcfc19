#pragma once

#include "analysis/fd-query.h"
#include "analysis/tree/fd-tree-draft.h"

/* All of these are for a draft that has no stacks yet. */

/* Applies the query's renames. Fails if one of them takes too long. */
gboolean fd_apply_renames (FdTreeDraft *draft, const FdQuery *query, GError **error);

/* Gives one id to the frames that are lines of one function. */
void fd_merge_lines (FdTreeDraft *draft);

/* Gives one id to the functions whose names differ only in what varies between builds and runs, unless the
 * query keeps one of them unmatched.
 *
 * Where a run has several that differ only in their ordinals, names cannot tell which is which. Those keep
 * their ids, and `families` maps each of them to the function that has their name without ordinals. */
void fd_match_names (FdTreeDraft *draft, const FdQuery *query, FdIdMap *families);
