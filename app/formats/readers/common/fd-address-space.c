/* An address space is a search tree of maps that do not overlap, kept shallow by random priorities (a treap).
 * Processes share its nodes, and a change copies only the shared ones on its way down. So a fork costs
 * nothing, and a new map costs the logarithm of their number wherever it lies. */

#include "formats/readers/common/fd-address-space.h"

typedef struct Node Node;

struct Node {
  FdMap map;
  Node *lower, *higher;
  guint32 priority; /* No child's is greater. */
  guint32 n_owners;
};

struct FdAddressSpace {
  Node *root;
};

/* NULL, which is the empty tree, for an empty map. */
static Node *
new_node (const FdMap *map)
{
  if (map->start >= map->end)
    return NULL;
  return g_memdup2 (&(Node){ .map = *map, .priority = g_random_int (), .n_owners = 1 }, sizeof (Node));
}

static Node *
share (Node *node)
{
  if (node)
    node->n_owners++;
  return node;
}

static void
release (Node *node)
{
  if (node == NULL || --node->n_owners > 0)
    return;
  release (node->lower);
  release (node->higher);
  g_free (node);
}

/* Takes a reference, and returns a node that may be changed. */
static Node *
unshare_node (Node *node)
{
  if (node->n_owners == 1)
    return node;

  node->n_owners--;
  return g_memdup2 (&(Node){ node->map, share (node->lower), share (node->higher), node->priority, 1 },
                    sizeof (Node));
}

/* Takes the tree, and returns its maps that start below `address`. The others become `rest`. */
static Node *
split (Node *tree, guint64 address, Node **rest)
{
  Node *below = NULL;
  Node **end = &below;

  while (tree) {
    Node *node = unshare_node (tree);

    if (node->map.start < address) {
      *end = node;
      end = &node->higher;
      tree = node->higher;
    } else {
      *rest = node;
      rest = &node->lower;
      tree = node->lower;
    }
  }
  *end = *rest = NULL;
  return below;
}

/* Takes both trees. */
static Node *
join (Node *lower, Node *higher)
{
  if (lower == NULL || higher == NULL)
    return lower ? lower : higher;

  if (lower->priority > higher->priority) {
    lower = unshare_node (lower);
    lower->higher = join (lower->higher, higher);
    return lower;
  }
  higher = unshare_node (higher);
  higher->lower = join (lower, higher->lower);
  return higher;
}

FdAddressSpace *
fd_address_space_new (void)
{
  return g_new0 (FdAddressSpace, 1);
}

FdAddressSpace *
fd_address_space_fork (FdAddressSpace *parent)
{
  FdAddressSpace *self = fd_address_space_new ();

  self->root = share (parent->root);
  return self;
}

void
fd_address_space_free (FdAddressSpace *self)
{
  release (self->root);
  g_free (self);
}

const FdMap *
fd_address_space_find (FdAddressSpace *self, guint64 address)
{
  for (const Node *node = self->root; node; node = address < node->map.start ? node->lower : node->higher)
    if (node->map.start <= address && address < node->map.end)
      return &node->map;
  return NULL;
}

void
fd_address_space_add (FdAddressSpace *self, const FdMap *map)
{
  if (map->start >= map->end)
    return;

  /* What is left of the maps in which the new one begins and ends. */
  const FdMap *first = fd_address_space_find (self, map->start);
  const FdMap *last = fd_address_space_find (self, map->end - 1);
  FdMap head = first ? *first : *map;
  FdMap tail = last ? *last : *map;

  head.end = map->start;
  tail.offset += map->end - tail.start;
  tail.start = map->end;

  Node *above = NULL;
  Node *below = split (self->root, head.start, &above);

  release (split (above, map->end, &above));
  self->root = join (join (below, join (new_node (&head), new_node (map))), join (new_node (&tail), above));
}

GHashTable *
fd_address_spaces_new (void)
{
  return g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) fd_address_space_free);
}

FdAddressSpace *
fd_address_space_of (GHashTable *spaces, guint32 pid)
{
  FdAddressSpace *self = g_hash_table_lookup (spaces, GUINT_TO_POINTER (pid));

  if (self == NULL)
    g_hash_table_insert (spaces, GUINT_TO_POINTER (pid), self = fd_address_space_new ());
  return self;
}
