#pragma once

#include "analysis/tree/fd-tree-draft.h"

/* A draft in which the same code has the same frames in every run, with a list of what that took.
 * `after` may be NULL; then only names that differ between the runs are matched. */
FdTreeDraft *fd_tree_draft_new_matched (const FdTrace *before, const FdTrace *after);
