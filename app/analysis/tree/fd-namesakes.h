#pragma once

#include "analysis/tree/fd-tree-draft.h"

/* Adds the functions of the draft's runs to its index, and gives each run their ids. */
void fd_index_functions (FdTreeDraft *draft);
