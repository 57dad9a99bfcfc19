/* Merges the stacks of all runs into one trie that can still be rewritten. */

#include "analysis/tree/fd-tree-draft.h"

#include "analysis/matching/fd-matching.h"
#include "analysis/tree/fd-namesakes.h"

#define STACKS_AHEAD 24

static void
clear_run (gpointer data)
{
  FdTreeRun *run = data;

  fd_profile_unref (run->profile);
  g_free (run->functions);
  g_free (run->nodes);
}

static void
add_run (FdTreeDraft *self, FdProfile *profile, FdSide side)
{
  FdTreeRun run = { fd_profile_ref (profile), side, g_new (FdId, profile->n_functions),
                    g_new (FdId, profile->samples.n) };

  g_array_append_val (self->runs, run);
}

FdId *
fd_tree_run_map_locations (const FdTreeRun *self)
{
  FdId *functions = g_new (FdId, self->profile->n_locations);

  for (FdId i = 0; i < self->profile->n_locations; i++)
    functions[i] = self->functions[self->profile->locations[i].function];
  return functions;
}

static void
add_stacks_of_run (FdTreeDraft *self, FdTreeRun *run)
{
  const FdProfile *profile = run->profile;
  g_autofree FdId *node_of_stack = g_new (FdId, profile->stacks.n);
  g_autofree FdId *functions = fd_tree_run_map_locations (run);
  const FdId *parents = profile->stacks.parent;
  const FdId *locations = profile->stacks.location;
  guint n_stacks = profile->stacks.n;

  node_of_stack[FD_ROOT] = FD_ROOT;
  for (FdId stack = 1; stack < n_stacks; stack++) {
    FdId later = stack + STACKS_AHEAD;

    /* One that branches off an earlier stack lands anywhere in the tree. */
    if (later < n_stacks && parents[later] < stack)
      fd_trie_prefetch (&self->trie, node_of_stack[parents[later]], functions[locations[later]]);
    node_of_stack[stack] =
        fd_trie_child (&self->trie, node_of_stack[parents[stack]], functions[locations[stack]]);
  }

  for (FdId i = 0; i < profile->samples.n; i++)
    run->nodes[i] = node_of_stack[profile->samples.stack[i]];
}

void
fd_tree_draft_add_stacks (FdTreeDraft *self)
{
  /* The first and the last run are seldom alike, and the others add little to them. */
  fd_trie_reserve (&self->trie, fd_tree_draft_get_run (self, 0)->profile->stacks.n +
                                    fd_tree_draft_get_run (self, self->runs->len - 1)->profile->stacks.n);
  for (guint r = 0; r < self->runs->len; r++)
    add_stacks_of_run (self, fd_tree_draft_get_run (self, r));
}

FdTreeDraft *
fd_tree_draft_new (const FdTrace *before, const FdTrace *after)
{
  FdTreeDraft *self = g_new0 (FdTreeDraft, 1);

  self->index = fd_function_index_new ();
  self->runs = g_array_new (FALSE, FALSE, sizeof (FdTreeRun));
  g_array_set_clear_func (self->runs, clear_run);
  self->matches = g_array_new (FALSE, FALSE, sizeof (FdMatch));
  fd_trie_init (&self->trie);

  for (guint i = 0; i < before->runs->len; i++)
    add_run (self, fd_trace_get_run (before, i), FD_BEFORE);
  for (guint i = 0; after && i < after->runs->len; i++)
    add_run (self, fd_trace_get_run (after, i), FD_AFTER);
  fd_index_functions (self);
  return self;
}

void
fd_tree_draft_free (FdTreeDraft *self)
{
  fd_function_index_unref (self->index);
  g_array_unref (self->runs);
  g_array_unref (self->matches);
  fd_id_map_clear (&self->unmatched);
  fd_trie_clear (&self->trie);
  g_free (self);
}

void
fd_tree_draft_rename (FdTreeDraft *self, FdSide side, const FdIdMap *renaming)
{
  for (guint r = 0; r < self->runs->len; r++) {
    FdTreeRun *run = fd_tree_draft_get_run (self, r);

    for (FdId i = 0; run->side == side && i < run->profile->n_functions; i++)
      run->functions[i] = fd_follow_renaming (renaming, run->functions[i]);
  }
}

void
fd_tree_draft_replace (FdTreeDraft *self, FdTrie *trie, const FdId *moved)
{
  for (guint r = 0; r < self->runs->len; r++) {
    FdTreeRun *run = fd_tree_draft_get_run (self, r);

    for (FdId i = 0; i < run->profile->samples.n; i++)
      if (run->nodes[i] != FD_NONE)
        run->nodes[i] = moved[run->nodes[i]];
  }
  fd_trie_clear (&self->trie);
  self->trie = *trie;
  *trie = (FdTrie){ 0 };
}

void
fd_tree_draft_rewrite (FdTreeDraft *self, FdId root, FdRewriteFunc func, gconstpointer data)
{
  g_autofree FdId *moved = g_new (FdId, self->trie.n);
  FdTrie trie;

  fd_trie_init (&trie);
  moved[FD_ROOT] = root;
  for (FdId node = 1; node < self->trie.n; node++)
    moved[node] = func (&trie, moved[self->trie.parent[node]], self->trie.key[node], data);
  fd_tree_draft_replace (self, &trie, moved);
}

guint8 *
fd_tree_draft_find_ends (const FdTreeDraft *self)
{
  guint8 *is_end = g_new0 (guint8, self->trie.n);

  for (guint r = 0; r < self->runs->len; r++) {
    const FdTreeRun *run = fd_tree_draft_get_run (self, r);

    for (FdId i = 0; i < run->profile->samples.n; i++)
      if (run->nodes[i] != FD_NONE)
        is_end[run->nodes[i]] = TRUE;
  }
  return is_end;
}
