#pragma once

#include "analysis/fd-query.h"
#include "analysis/tree/fd-tree-draft.h"

/* A draft in which the same code has the same frames in every run, with a list of what that took.
 * `after` may be NULL; then only names are matched. For exact names, only the query's renames apply. */
FdTreeDraft *fd_tree_draft_new_matched (const FdTrace *before, const FdTrace *after, const FdQuery *query,
                                        GError **error);
