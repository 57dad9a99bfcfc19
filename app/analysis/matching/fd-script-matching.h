#pragma once

#include "analysis/tree/fd-tree-draft.h"

/* As in "node old.js --vs node new.js": a file that only After has is taken for one that only Before has, if
 * at least half of its functions are there. It is for a draft that has no stacks yet. */
void fd_match_scripts (FdTreeDraft *draft);
