/* One thread's calling-context tree. No other thread touches it. */

#pragma once

#include "fd-memo.h"
#include "fd-stack.h"

typedef struct {
  FdNode *current; /* NULL until the tree is started. */
  FdNode *latest;  /* The node that was entered last, or the root. */
  FdMemo *memo;
  FdCallsThread *thread;
  FdNode root;
  FdArena arena;
} FdTree;

/* The node that this same call has led to before, or NULL. `generation` counts the times that code was
 * unloaded, after which an address may belong to another function. */
static inline FdNode *
fd_tree_recall (const FdTree *self, const FdNode *parent, const FdEvent *entry, unsigned generation)
{
  const FdMemo *memo = self->memo;

  return memo->generation == generation
             ? fd_memo_lookup (memo, (FdMemoKey){ parent, entry->function, entry->return_address })
             : NULL;
}

/* Programs mostly repeat themselves, and following the last round touches less memory than a look-up does.
 * Returns the child of the current node whose latest call was just like this one, or NULL. */
static inline FdNode *
fd_tree_guess (const FdTree *self, const FdEvent *entry, unsigned generation)
{
  FdNode *node = self->latest->successor;

  return node && node->parent == self->current && node->entry.function == entry->function &&
                 node->entry.return_address == entry->return_address &&
                 node->entry.hook_site == entry->hook_site &&
                 node->entry.stack_pointer == entry->stack_pointer && self->memo->generation == generation
             ? node
             : NULL;
}

/* The functions below must not be interrupted. They fail when memory or the store runs out. */

bool fd_tree_start (FdTree *self, unsigned generation);

/* Finds or adds the node for a call that fd_tree_recall() does not know. */
FdNode *fd_tree_learn (FdTree *self, FdNode *parent, const FdEvent *entry, unsigned generation);

/* In the child of a fork: leaves the records to the parent, and goes on from the same stack in new ones. */
bool fd_tree_detach (FdTree *self);

/* Programs often name a thread after it has started. */
void fd_tree_note_thread_name (FdTree *self);

/* The records stay. */
void fd_tree_clear (FdTree *self);
