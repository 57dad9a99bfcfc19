#pragma once

#include "analysis/fd-query.h"
#include "analysis/tree/fd-tree-draft.h"

/* Applies the query's transforms in order, then its direction, then its grouping. Fails if they leave no
 * stack. */
gboolean fd_apply_transforms (FdTreeDraft *draft, const FdQuery *query, GError **error);

/* Whether a transform with a pattern is about any of the functions. */
gboolean fd_transform_matches_any (const FdTransform *transform, const FdFunctionIndex *index);
