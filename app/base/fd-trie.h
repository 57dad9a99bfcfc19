#pragma once

#include "base/fd-id-map.h"

/* The empty stack of a profile, and the node of a tree that holds everything. */
#define FD_ROOT 0U

/* A growing prefix tree of keys. A parent's id is always lower than its children's.
 *
 * Stacks mostly come whole, so most nodes directly follow their parent. Only the others cost a hash table
 * entry. */
typedef struct {
  guint n;
  guint capacity;
  FdId *parent;
  FdId *key;
  FdIdMap branches; /* The nodes that do not follow their parent, by parent and key. */
} FdTrie;

void fd_trie_init (FdTrie *self);
void fd_trie_clear (FdTrie *self);

/* Makes room for so many nodes in all. */
void fd_trie_reserve (FdTrie *self, guint capacity);

/* The caller knows that there is no such child yet. */
FdId fd_trie_add_child (FdTrie *self, FdId parent, FdId key);

/* Asks early for the memory that fd_trie_child() will read. */
G_ALWAYS_INLINE static inline void
fd_trie_prefetch (const FdTrie *self, FdId parent, FdId key)
{
  __builtin_prefetch (&self->parent[parent + 1]);
  __builtin_prefetch (&self->key[parent + 1]);
  fd_id_map_prefetch (&self->branches, fd_id_pair (parent, key));
}

/* The child of `parent` that has `key`, or FD_NONE. */
static inline FdId
fd_trie_find_child (const FdTrie *self, FdId parent, FdId key)
{
  FdId child = parent + 1;

  if (child == self->n)
    return FD_NONE;
  if (self->key[child] == key && self->parent[child] == parent)
    return child;
  return fd_id_map_lookup (&self->branches, fd_id_pair (parent, key));
}

/* Finds or adds that child. */
static inline FdId
fd_trie_child (FdTrie *self, FdId parent, FdId key)
{
  FdId child = fd_trie_find_child (self, parent, key);

  return child != FD_NONE ? child : fd_trie_add_child (self, parent, key);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FdTrie, fd_trie_clear)
