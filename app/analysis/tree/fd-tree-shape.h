#pragma once

#include "analysis/fd-query.h"
#include "analysis/tree/fd-tree-draft.h"

/* The nodes of a call tree, without their values. It is immutable.
 *
 * Nodes are in depth-first order with siblings in name order, so the subtree of `node` is the ids from
 * `node` up to `end[node]`, and its children are
 *
 *   for (FdId child = node + 1; child < end[node]; child = end[child])
 *
 * The metric, time range, threads and scale change only values, so under them ids stay the same. */
typedef struct {
  FdFunctionIndex *index;
  GArray *runs;    /* FdTreeRun, Before's first. */
  GArray *matches; /* FdMatch, largest first, with mere spellings last; see matching/fd-matching.h. */
  guint n_nodes;
  FdId *function; /* The root's is a label of its own. */
  FdId *parent;
  FdId *end;
  gboolean is_bottom_up;
  gboolean is_grouped; /* The root's children are threads or processes. */
  gboolean has_folded_towers;
} FdTreeShape;

/* `after` may be NULL. */
FdTreeShape *fd_tree_shape_new (const FdTrace *before, const FdTrace *after, const FdQuery *query,
                                GError **error);

/* The nodes of `trie`, whose keys are functions of `whole`, and no runs. `ids` gets the id of each. */
FdTreeShape *fd_tree_shape_new_excerpt (const FdTreeShape *whole, const FdTrie *trie, FdId **ids);
FdTreeShape *fd_tree_shape_ref (FdTreeShape *self);
void fd_tree_shape_unref (FdTreeShape *self);

static inline const FdFunction *
fd_tree_shape_function (const FdTreeShape *self, FdId node)
{
  return fd_function_index_get (self->index, self->function[node]);
}

static inline const FdTreeRun *
fd_tree_shape_get_run (const FdTreeShape *self, guint index)
{
  return &g_array_index (self->runs, FdTreeRun, index);
}

/* FALSE for the root and for groups. */
static inline gboolean
fd_tree_shape_is_frame (const FdTreeShape *self, FdId node)
{
  return node != FD_ROOT && !(self->is_grouped && self->parent[node] == FD_ROOT);
}

guint fd_tree_shape_depth (const FdTreeShape *self, FdId node);

/* The names from below the root down to the node, which identify it in another shape or a saved file. */
GStrv fd_tree_shape_dup_path (const FdTreeShape *self, FdId node);

/* The deepest node along the path that exists. */
FdId fd_tree_shape_follow_path (const FdTreeShape *self, const char *const *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdTreeShape, fd_tree_shape_unref)
