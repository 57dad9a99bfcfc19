#pragma once

#include "analysis/tree/fd-function-index.h"
#include "model/fd-trace.h"

/* How one run lies in a tree. */
typedef struct {
  FdProfile *profile;
  FdSide side;
  FdId *functions; /* For each of the profile's functions, its id in the index. */
  FdId *nodes;     /* For each sample, the node where its stack ends; FD_NONE if it was left out. */
} FdTreeRun;

static inline FdId
fd_tree_run_function_of_stack (const FdTreeRun *self, FdId stack)
{
  return self->functions[fd_profile_function_of_stack (self->profile, stack)];
}

/* The function of each of the profile's locations, for the loops over all of its stacks. */
FdId *fd_tree_run_map_locations (const FdTreeRun *self);

/* The merged stacks of all runs while matching and transforms still rewrite them. */
typedef struct {
  FdFunctionIndex *index;
  FdTrie trie;       /* Its keys are ids in the index. */
  GArray *runs;      /* FdTreeRun, Before's first. */
  GArray *matches;   /* FdMatch. */
  FdIdMap unmatched; /* The functions that matching must leave alone, each mapped to itself. */
  gboolean has_folded_towers;
} FdTreeDraft;

/* `after` may be NULL. Until the stacks are added, the runs' functions can be given other ids. */
FdTreeDraft *fd_tree_draft_new (const FdTrace *before, const FdTrace *after);
void fd_tree_draft_add_stacks (FdTreeDraft *self);

void fd_tree_draft_free (FdTreeDraft *self);

static inline FdTreeRun *
fd_tree_draft_get_run (const FdTreeDraft *self, guint index)
{
  return &g_array_index (self->runs, FdTreeRun, index);
}

static inline gboolean
fd_tree_draft_is_comparison (const FdTreeDraft *self)
{
  return fd_tree_draft_get_run (self, self->runs->len - 1)->side == FD_AFTER;
}

static inline gboolean
fd_tree_draft_is_unmatched (const FdTreeDraft *self, FdId function)
{
  return fd_id_map_lookup (&self->unmatched, function) != FD_NONE;
}

/* A renaming maps some functions to others, and leaves the rest as they are. */
static inline FdId
fd_follow_renaming (const FdIdMap *renaming, FdId function)
{
  FdId renamed = fd_id_map_lookup (renaming, function);

  return renamed != FD_NONE ? renamed : function;
}

/* Only for a draft that has no stacks yet. */
void fd_tree_draft_rename (FdTreeDraft *self, FdSide side, const FdIdMap *renaming);

/* Says where a node goes in the new trie, given where its parent went. Returning `parent` takes the frame
 * out of its stacks, and FD_NONE leaves out the samples that end in it. */
typedef FdId (*FdRewriteFunc) (FdTrie *trie, FdId parent, FdId function, gconstpointer data);

/* `root` is where the root goes: FD_ROOT or FD_NONE. */
void fd_tree_draft_rewrite (FdTreeDraft *self, FdId root, FdRewriteFunc func, gconstpointer data);

/* Takes `trie` for its own, and moves each sample from its node to `moved[node]`. */
void fd_tree_draft_replace (FdTreeDraft *self, FdTrie *trie, const FdId *moved);

/* For each node, whether a sample ends in it. */
guint8 *fd_tree_draft_find_ends (const FdTreeDraft *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdTreeDraft, fd_tree_draft_free)
