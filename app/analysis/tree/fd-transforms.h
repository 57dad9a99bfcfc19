#pragma once

#include "analysis/fd-query.h"
#include "analysis/tree/fd-tree-draft.h"

/* Applies the query's transforms in order, then its direction, then its grouping. Fails if they leave no
 * stack. */
gboolean fd_apply_transforms (FdTreeDraft *draft, const FdQuery *query, GError **error);

/* For each function, whether the transform is about it. */
guint8 *fd_transform_find_matches (const FdFunctionIndex *index, const FdTransform *transform,
                                   GError **error);

/* Whether a transform with a pattern is about any of the functions. TRUE if that takes too long to tell,
 * so that applying it says so. */
gboolean fd_transform_matches_any (const FdTransform *transform, const FdFunctionIndex *index);
