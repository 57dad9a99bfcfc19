#pragma once

#include "analysis/tree/fd-tree-draft.h"

/* Gives one id to the functions whose names differ only in what varies between builds. The draft has no
 * stacks yet.
 *
 * Where a run has several that differ only in their ordinals, names cannot tell which is which. Those keep
 * their ids, and `families` maps each of them to the function that has their name without ordinals. */
void fd_match_names (FdTreeDraft *draft, FdIdMap *families);
