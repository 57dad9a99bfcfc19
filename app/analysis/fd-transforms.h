#pragma once

#include "analysis/fd-query.h"
#include "analysis/fd-tree-draft.h"

/* Applies the query's transforms in order, then its direction, then its grouping. Fails if they leave no
 * stack. */
gboolean fd_apply_transforms (FdTreeDraft *draft, const FdQuery *query, GError **error);

/* Whether the function belongs to the kernel, the platform or a language's runtime. */
gboolean fd_function_is_system (const FdFunction *function);
