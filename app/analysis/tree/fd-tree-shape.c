/* Numbers the nodes of a finished tree in depth-first order. */

#include "analysis/tree/fd-tree-shape.h"

#include "analysis/matching/fd-matching.h"
#include "analysis/tree/fd-transforms.h"
#include "base/fd-parallel.h"
#include "base/fd-zeroed.h"

#include <string.h>

/* Enough work to be worth handing to another thread. */
#define NODES_IN_SHARE 100000U

/* The number of nodes in each subtree; 0 where `is_end`, which may be NULL, has none of them. */
static guint32 *
measure_subtrees (const FdTrie *trie, const guint8 *is_end)
{
  guint32 *size = fd_new_zeroed (guint32, trie->n);

  for (FdId node = trie->n - 1; node > FD_ROOT; node--) {
    size[node] += size[node] > 0 || is_end == NULL || is_end[node];
    size[trie->parent[node]] += size[node];
  }
  size[FD_ROOT]++;
  return size;
}

/* The nodes that have siblings, by name. One counting sort of them all orders every family at once. */
static FdId *
sort_siblings (const FdTrie *trie, const FdFunctionIndex *index, const guint32 *size, guint *n_sorted)
{
  guint n_functions = fd_function_index_size (index);
  g_autofree guint *rank = fd_function_index_rank (index);
  g_autofree guint *starts = g_new0 (guint, n_functions + 1);
  g_autofree FdId *siblings = g_new (FdId, trie->n);
  guint n = 0;

  /* With no branch, which could not be predicted. */
  for (FdId node = 1; node < trie->n; node++) {
    siblings[n] = node;
    n += (size[node] > 0) & (size[node] + 1 < size[trie->parent[node]]);
  }
  for (guint i = 0; i < n; i++)
    starts[rank[trie->key[siblings[i]]] + 1]++;
  for (guint i = 0; i < n_functions; i++)
    starts[i + 1] += starts[i];

  FdId *sorted = g_new (FdId, n);
  for (guint i = 0; i < n; i++)
    sorted[starts[rank[trie->key[siblings[i]]]]++] = siblings[i];
  *n_sorted = n;
  return sorted;
}

/* Each node's id in depth-first order. */
static FdId *
number_nodes (const FdTrie *trie, const FdFunctionIndex *index, const guint32 *size)
{
  guint n_sorted = 0;
  g_autofree FdId *sorted = sort_siblings (trie, index, size, &n_sorted);
  g_autofree guint32 *taken = fd_new_zeroed (guint32, trie->n);
  FdId *ids = fd_new_zeroed (FdId, trie->n);

  for (guint i = 0; i < n_sorted; i++) {
    FdId node = sorted[i];

    ids[node] = taken[trie->parent[node]];
    taken[trie->parent[node]] += size[node];
  }
  for (FdId node = 1; node < trie->n; node++)
    ids[node] += ids[trie->parent[node]] + 1;
  return ids;
}

typedef struct {
  FdTreeShape *shape;
  const FdTrie *trie;
  const guint32 *size;
  const FdId *id;
} Numbering;

static gboolean
place_nodes (guint share, gpointer data, GError **error)
{
  const Numbering *self = data;
  const FdTrie *trie = self->trie;
  FdId end = MIN ((share + 1) * NODES_IN_SHARE, trie->n);

  for (FdId node = MAX (share * NODES_IN_SHARE, 1); node < end; node++) {
    FdId id = self->id[node];

    if (self->size[node] > 0) {
      self->shape->function[id] = trie->key[node];
      self->shape->parent[id] = self->id[trie->parent[node]];
      self->shape->end[id] = id + self->size[node];
    }
  }
  return TRUE;
}

static FdTreeShape *
new_from_trie (const FdTrie *trie, const guint8 *is_end, FdFunctionIndex *index, FdId everything, FdId **ids)
{
  FdTreeShape *self = g_atomic_rc_box_new0 (FdTreeShape);
  g_autofree guint32 *size = measure_subtrees (trie, is_end);

  *ids = number_nodes (trie, index, size);
  self->index = g_atomic_rc_box_acquire (index);
  self->n_nodes = size[FD_ROOT];
  self->function = g_new (FdId, self->n_nodes);
  self->parent = g_new (FdId, self->n_nodes);
  self->end = g_new (FdId, self->n_nodes);
  self->function[FD_ROOT] = everything;
  self->parent[FD_ROOT] = FD_NONE;
  self->end[FD_ROOT] = self->n_nodes;
  fd_parallel_for (trie->n / NODES_IN_SHARE + 1, place_nodes, &(Numbering){ self, trie, size, *ids }, NULL);
  return self;
}

FdTreeShape *
fd_tree_shape_new (const FdTrace *before, const FdTrace *after, const FdQuery *query, GError **error)
{
  g_autoptr (FdTreeDraft) draft = fd_tree_draft_new_matched (before, after, query, error);

  if (draft == NULL || !fd_apply_transforms (draft, query, error))
    return NULL;

  g_autofree guint8 *is_end = fd_tree_draft_find_ends (draft);
  g_autofree FdId *ids = NULL;
  FdId everything = fd_function_index_add_label (draft->index, "[all]");
  FdTreeShape *self = new_from_trie (&draft->trie, is_end, draft->index, everything, &ids);

  fd_tree_draft_replace (draft, &(FdTrie){ 0 }, ids);
  self->runs = g_array_ref (draft->runs);
  self->matches = g_array_ref (draft->matches);
  self->has_folded_towers = draft->has_folded_towers;
  self->is_bottom_up = query->bottom_up;
  self->is_grouped = query->grouping != FD_GROUP_NONE;
  return self;
}

FdTreeShape *
fd_tree_shape_new_excerpt (const FdTreeShape *whole, const FdTrie *trie, FdId **ids)
{
  FdTreeShape *self = new_from_trie (trie, NULL, whole->index, whole->function[FD_ROOT], ids);

  self->runs = g_array_new (FALSE, FALSE, sizeof (FdTreeRun));
  self->matches = g_array_ref (whole->matches);
  return self;
}

FdTreeShape *
fd_tree_shape_ref (FdTreeShape *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  FdTreeShape *self = data;

  fd_function_index_unref (self->index);
  g_array_unref (self->runs);
  g_array_unref (self->matches);
  g_free (self->function);
  g_free (self->parent);
  g_free (self->end);
}

void
fd_tree_shape_unref (FdTreeShape *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

guint
fd_tree_shape_depth (const FdTreeShape *self, FdId node)
{
  guint depth = 0;

  for (; node != FD_ROOT; node = self->parent[node])
    depth++;
  return depth;
}

GStrv
fd_tree_shape_dup_path (const FdTreeShape *self, FdId node)
{
  guint depth = fd_tree_shape_depth (self, node);
  GStrv path = g_new0 (char *, depth + 1);

  for (; depth > 0; node = self->parent[node])
    path[--depth] = g_strdup (fd_tree_shape_function (self, node)->name);
  return path;
}

static FdId
find_child (const FdTreeShape *self, FdId node, const char *name)
{
  for (FdId child = node + 1; child < self->end[node]; child = self->end[child])
    if (g_str_equal (fd_tree_shape_function (self, child)->name, name))
      return child;
  return FD_NONE;
}

FdId
fd_tree_shape_follow_path (const FdTreeShape *self, const char *const *path)
{
  FdId node = FD_ROOT;

  for (FdId child; path && *path && (child = find_child (self, node, *path)) != FD_NONE; path++)
    node = child;
  return node;
}
