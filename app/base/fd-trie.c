/* A growing prefix tree, which is how stacks are kept. */

#include "base/fd-trie.h"

void
fd_trie_reserve (FdTrie *self, guint capacity)
{
  self->capacity = MAX (self->capacity, capacity);
  self->parent = g_renew (FdId, self->parent, self->capacity);
  self->key = g_renew (FdId, self->key, self->capacity);
  self->first_child = g_renew (FdTrieChild, self->first_child, self->capacity);
}

static inline FdId
append (FdTrie *self, FdId parent, FdId key)
{
  FdId id = self->n++;

  if (G_UNLIKELY (id == self->capacity))
    fd_trie_reserve (self, MAX (1024, 2 * self->capacity));
  self->parent[id] = parent;
  self->key[id] = key;
  self->first_child[id] = (FdTrieChild){ FD_NONE, FD_NONE };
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
  g_free (self->first_child);
  fd_id_map_clear (&self->later_children);
  *self = (FdTrie){ 0 };
}

FdId
fd_trie_add_child (FdTrie *self, FdId parent, FdId key)
{
  FdId child = append (self, parent, key);

  if (self->first_child[parent].id == FD_NONE)
    self->first_child[parent] = (FdTrieChild){ child, key };
  else
    fd_id_map_insert (&self->later_children, fd_id_pair (parent, key), child);
  return child;
}
