#include "formats/readers/v8/fd-frame-tree.h"

#include <glib/gi18n.h>

typedef struct {
  FdId parent; /* An index. */
  FdId location;
  FdId stack; /* FD_NONE until it is asked for. */
  gboolean is_added;
  gboolean is_visited;
} Node;

struct FdFrameTree {
  FdBuilder *builder;
  FdIdMap indexes;
  GArray *nodes;
  GPtrArray *path; /* The nodes whose stacks are being worked out, innermost first. */
};

FdFrameTree *
fd_frame_tree_new (FdBuilder *builder)
{
  FdFrameTree *self = g_new0 (FdFrameTree, 1);

  self->builder = builder;
  self->nodes = g_array_new (FALSE, FALSE, sizeof (Node));
  self->path = g_ptr_array_new ();
  return self;
}

void
fd_frame_tree_free (FdFrameTree *self)
{
  fd_id_map_clear (&self->indexes);
  g_array_unref (self->nodes);
  g_ptr_array_unref (self->path);
  g_free (self);
}

static FdId
index_of (FdFrameTree *self, gint64 id)
{
  FdId index = fd_id_map_lookup (&self->indexes, (guint64) id);

  if (index == FD_NONE) {
    Node node = { .parent = FD_NONE, .location = FD_NONE, .stack = FD_NONE };

    index = self->nodes->len;
    fd_id_map_insert (&self->indexes, (guint64) id, index);
    g_array_append_val (self->nodes, node);
  }
  return index;
}

static Node *
node_at (FdFrameTree *self, FdId index)
{
  return index == FD_NONE ? NULL : &g_array_index (self->nodes, Node, index);
}

void
fd_frame_tree_add (FdFrameTree *self, gint64 id, FdId location)
{
  Node *node = node_at (self, index_of (self, id));

  node->location = location;
  node->is_added = TRUE;
}

void
fd_frame_tree_link (FdFrameTree *self, gint64 id, gint64 parent)
{
  FdId parent_index = index_of (self, parent);

  node_at (self, index_of (self, id))->parent = parent_index;
}

/* Fills the path, and returns the stack of the nearest ancestor that has one. */
static FdId
climb (FdFrameTree *self, Node *node)
{
  for (; node && !node->is_visited; node = node_at (self, node->parent)) {
    node->is_visited = TRUE;
    g_ptr_array_add (self->path, node);
  }
  if (node && node->stack == FD_NONE)
    fd_builder_warn (self->builder,
                     _ ("The call tree in the file has a loop, so some stacks are incomplete."));
  return node && node->stack != FD_NONE ? node->stack : FD_ROOT;
}

FdId
fd_frame_tree_get_stack (FdFrameTree *self, gint64 id)
{
  Node *leaf = node_at (self, fd_id_map_lookup (&self->indexes, (guint64) id));

  if (leaf == NULL || !leaf->is_added)
    return FD_NONE;

  FdId stack = climb (self, leaf);
  while (self->path->len > 0) {
    Node *node = g_ptr_array_steal_index (self->path, self->path->len - 1);

    if (node->location != FD_NONE)
      stack = fd_builder_push (self->builder, stack, node->location);
    node->stack = stack;
  }
  return stack;
}

FdId
fd_frame_tree_get_location (FdFrameTree *self, gint64 id)
{
  const Node *node = node_at (self, fd_id_map_lookup (&self->indexes, (guint64) id));

  return node ? node->location : FD_NONE;
}
