/* A growing prefix tree, which is how stacks are kept. */

#include "base/fd-trie.h"

void
fd_trie_reserve (FdTrie *self, guint capacity)
{
  self->capacity = MAX (self->capacity, capacity);
  self->parent = g_renew (FdId, self->parent, self->capacity);
  self->key = g_renew (FdId, self->key, self->capacity);
}

static inline FdId
append (FdTrie *self, FdId parent, FdId key)
{
  FdId id = self->n++;

  if (G_UNLIKELY (id == self->capacity))
    fd_trie_reserve (self, MAX (1024, 2 * self->capacity));
  self->parent[id] = parent;
  self->key[id] = key;
  return id;
}

void
fd_trie_init (FdTrie *self)
{
  *self = (FdTrie){ 0 };
  append (self, FD_NONE, FD_NONE);
}

void
fd_trie_clear (FdTrie *self)
{
  g_free (self->parent);
  g_free (self->key);
  fd_id_map_clear (&self->branches);
  *self = (FdTrie){ 0 };
}

FdId
fd_trie_add_child (FdTrie *self, FdId parent, FdId key)
{
  FdId child = append (self, parent, key);

  if (child != parent + 1)
    fd_id_map_insert (&self->branches, fd_id_pair (parent, key), child);
  return child;
}
