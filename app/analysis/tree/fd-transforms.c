/* Rewrites the stacks as the query asks: focus, hide, drop, bottom-up and the like. */

#include "analysis/tree/fd-transforms.h"

#include "analysis/tree/fd-threads.h"
#include "base/fd-error.h"
#include "base/fd-text.h"
#include "model/fd-function-traits.h"

#include <glib/gi18n.h>

/* A bottom-up tree shares no callers, so deep recursion would make it grow with the square of the depth. */
#define MAX_CALLERS 1024

#define LONGEST_QUOTE 80

guint8 *
fd_transform_find_matches (const FdFunctionIndex *index, const FdTransform *transform, GError **error)
{
  g_autoptr (FdPattern) pattern = transform->pattern ? fd_pattern_new (transform->pattern, 0, NULL) : NULL;
  g_autofree guint8 *matches = g_new0 (guint8, fd_function_index_size (index));

  for (FdId id = 0; id < fd_function_index_size (index); id++) {
    const FdFunction *function = fd_function_index_get (index, id);
    const char *text =
        transform->kind == FD_TRANSFORM_HIDE_LIBRARY ? fd_function_get_owner (function) : function->name;

    matches[id] = pattern ? fd_pattern_matches (pattern, text) != 0 : fd_function_is_system (function) != 0;
  }
  return pattern == NULL || fd_pattern_check (pattern, error) ? g_steal_pointer (&matches) : NULL;
}

gboolean
fd_transform_matches_any (const FdTransform *transform, const FdFunctionIndex *index)
{
  g_autofree guint8 *matches = fd_transform_find_matches (index, transform, NULL);

  return matches == NULL || memchr (matches, TRUE, fd_function_index_size (index)) != NULL;
}

static FdId
focus (FdTrie *trie, FdId parent, FdId function, gconstpointer matches)
{
  if (parent != FD_NONE)
    return fd_trie_child (trie, parent, function);
  return ((const guint8 *) matches)[function] ? fd_trie_child (trie, FD_ROOT, function) : FD_NONE;
}

static FdId
hide (FdTrie *trie, FdId parent, FdId function, gconstpointer matches)
{
  return ((const guint8 *) matches)[function] ? parent : fd_trie_child (trie, parent, function);
}

static FdId
drop (FdTrie *trie, FdId parent, FdId function, gconstpointer matches)
{
  return parent == FD_NONE || ((const guint8 *) matches)[function] ? FD_NONE
                                                                   : fd_trie_child (trie, parent, function);
}

static FdId
collapse_recursion (FdTrie *trie, FdId parent, FdId function, gconstpointer unused)
{
  FdId caller = parent;

  for (guint i = 0; i < MAX_CALLERS && caller != FD_ROOT; i++, caller = trie->parent[caller])
    if (trie->key[caller] == function)
      return caller;
  return fd_trie_child (trie, parent, function);
}

static FdId
merge (FdTrie *trie, FdId parent, FdId function, gconstpointer owners)
{
  FdId owner = ((const FdId *) owners)[function];

  return parent != FD_ROOT && trie->key[parent] == owner ? parent : fd_trie_child (trie, parent, owner);
}

/* Folders differ between checkouts, so a file goes by its name, unless its folder names a module.
 */
static const char *
name_file (const char *path)
{
  static const char *const of_modules[] = { "mod.rs", "__init__.py", NULL };
  const char *name = fd_path_tail (path);

  if (name > path && g_strv_contains (of_modules, name))
    for (name--; name > path && name[-1] != '/';)
      name--;
  return name;
}

/* Puts a frame for each library or file in place of its functions. */
static void
merge_functions (FdTreeDraft *draft, gboolean by_file)
{
  guint n_functions = fd_function_index_size (draft->index);
  g_autofree FdId *owners = g_new (FdId, n_functions);

  for (FdId id = 0; id < n_functions; id++) {
    FdFunction owner = *fd_function_index_get (draft->index, id);

    owner.name = name_file (by_file ? owner.file : fd_function_get_owner (&owner));
    owner.mangled = "";
    owner.file = by_file || *owner.library == '\0' ? owner.file : "";
    owner.kind = owner.kind == FD_FUNCTION_KERNEL ? owner.kind : FD_FUNCTION_LABEL;
    owners[id] = *owner.name
                     ? fd_function_index_add (draft->index, &owner)
                     : fd_function_index_add_label (draft->index, by_file ? "[no file]" : "[no library]");

    /* Any folder may have one of these, so they stay apart, though under one name. */
    if (g_str_has_prefix (owner.name, "index."))
      owners[id] = fd_function_index_add_variant (draft->index, owners[id], owner.name, owner.file);
  }
  fd_tree_draft_rewrite (draft, FD_ROOT, merge, owners);
}

static gboolean
has_samples (const FdTreeDraft *draft)
{
  for (guint r = 0; r < draft->runs->len; r++) {
    const FdTreeRun *run = fd_tree_draft_get_run (draft, r);

    for (FdId i = 0; i < run->profile->samples.n; i++)
      if (run->nodes[i] != FD_NONE)
        return TRUE;
  }
  return FALSE;
}

static gboolean
apply (FdTreeDraft *draft, const FdTransform *transform, GError **error)
{
  static const FdRewriteFunc rewriters[] = {
    [FD_TRANSFORM_FOCUS] = focus,
    [FD_TRANSFORM_HIDE] = hide,
    [FD_TRANSFORM_HIDE_LIBRARY] = hide,
    [FD_TRANSFORM_DROP] = drop,
    [FD_TRANSFORM_COLLAPSE_RECURSION] = collapse_recursion,
    [FD_TRANSFORM_HIDE_SYSTEM] = hide,
  };
  g_autofree guint8 *matches = fd_transform_find_matches (draft->index, transform, error);

  if (matches == NULL)
    return FALSE;

  gboolean is_focus = transform->kind == FD_TRANSFORM_FOCUS;
  fd_tree_draft_rewrite (draft, is_focus ? FD_NONE : FD_ROOT, rewriters[transform->kind], matches);
  if (!(is_focus || transform->kind == FD_TRANSFORM_DROP) || has_samples (draft))
    return TRUE;

  g_autofree char *quote = fd_text_abridge (transform->pattern, LONGEST_QUOTE);
  return fd_fail (error, FD_ERROR_USAGE,
                  is_focus ? _ ("no stack is left after focusing on “%s”")
                           : _ ("no stack is left after dropping those with “%s”"),
                  quote);
}

/* An address that calls itself is true recursion, so only "[unknown]" and "[libz.so]" count. */
static gboolean
is_tower (const FdTrie *trie, FdId parent, FdId id, const FdFunctionIndex *index)
{
  return parent != FD_ROOT && trie->key[parent] == id && *fd_function_index_get_name (index, id) == '[' &&
         fd_function_is_nameless (fd_function_index_get (index, id));
}

static FdId
fold_tower (FdTrie *trie, FdId parent, FdId function, gconstpointer index)
{
  return is_tower (trie, parent, function, index) ? parent : fd_trie_child (trie, parent, function);
}

/* A tower's height is chance, and would split what it calls into many frames that seem to come and go. */
static void
fold_towers (FdTreeDraft *draft)
{
  for (FdId node = 1; node < draft->trie.n && !draft->has_folded_towers; node++)
    draft->has_folded_towers =
        is_tower (&draft->trie, draft->trie.parent[node], draft->trie.key[node], draft->index);
  if (draft->has_folded_towers)
    fd_tree_draft_rewrite (draft, FD_ROOT, fold_tower, draft->index);
}

/* Gives a frame to the samples that have none. */
static void
name_empty_stacks (FdTreeDraft *draft)
{
  FdId no_stack = FD_NONE;

  for (guint r = 0; r < draft->runs->len; r++) {
    FdTreeRun *run = fd_tree_draft_get_run (draft, r);

    for (FdId i = 0; i < run->profile->samples.n; i++) {
      if (run->nodes[i] != FD_ROOT)
        continue;
      if (no_stack == FD_NONE)
        no_stack =
            fd_trie_child (&draft->trie, FD_ROOT, fd_function_index_add_label (draft->index, "[no stack]"));
      run->nodes[i] = no_stack;
    }
  }
}

static void
turn_bottom_up (FdTreeDraft *draft)
{
  g_autofree guint8 *is_end = fd_tree_draft_find_ends (draft);
  g_autofree FdId *moved = g_new0 (FdId, draft->trie.n);
  FdTrie trie;

  fd_trie_init (&trie);
  for (FdId end = 1; end < draft->trie.n; end++) {
    FdId node = is_end[end] ? end : FD_ROOT;

    for (guint i = 0; i < MAX_CALLERS && node != FD_ROOT; i++, node = draft->trie.parent[node])
      moved[end] = fd_trie_child (&trie, moved[end], draft->trie.key[node]);
  }
  fd_tree_draft_replace (draft, &trie, moved);
}

typedef struct {
  const FdTrie *old;
  FdTrie trie;
  FdId *last_group; /* For each old node, the group that it was last copied into, and that copy. */
  FdId *last_copy;
  FdId *path;
} Grouping;

static FdId
copy_into_group (Grouping *self, FdId node, FdId group)
{
  guint depth = 0;

  for (; node != FD_ROOT && self->last_group[node] != group; node = self->old->parent[node])
    self->path[depth++] = node;

  FdId copy = node == FD_ROOT ? group : self->last_copy[node];
  while (depth > 0) {
    node = self->path[--depth];
    copy = self->last_copy[node] = fd_trie_child (&self->trie, copy, self->old->key[node]);
    self->last_group[node] = group;
  }
  return copy;
}

static void
group (FdTreeDraft *draft, FdGrouping by)
{
  g_autofree FdId *last_group = g_new0 (FdId, draft->trie.n);
  g_autofree FdId *last_copy = g_new (FdId, draft->trie.n);
  g_autofree FdId *path = g_new (FdId, draft->trie.n);
  Grouping grouping = { &draft->trie, { 0 }, last_group, last_copy, path };

  fd_trie_init (&grouping.trie);
  for (guint r = 0; r < draft->runs->len; r++) {
    FdTreeRun *run = fd_tree_draft_get_run (draft, r);
    g_autofree FdId *groups = g_new0 (FdId, run->profile->n_threads);

    for (FdId i = 0; i < run->profile->n_threads; i++) {
      g_autofree char *label = fd_thread_group_label (&run->profile->threads[i], by, draft->runs->len > 1);

      groups[i] = fd_trie_child (&grouping.trie, FD_ROOT, fd_function_index_add_label (draft->index, label));
    }
    for (FdId i = 0; i < run->profile->samples.n; i++)
      if (run->nodes[i] != FD_NONE)
        run->nodes[i] = copy_into_group (&grouping, run->nodes[i], groups[run->profile->samples.thread[i]]);
  }
  fd_trie_clear (&draft->trie);
  draft->trie = grouping.trie;
}

gboolean
fd_apply_transforms (FdTreeDraft *draft, const FdQuery *query, GError **error)
{
  for (guint i = 0; i < query->transforms->len; i++) {
    const FdTransform *transform = &g_array_index (query->transforms, FdTransform, i);

    if (transform->kind >= FD_TRANSFORM_BY_LIBRARY)
      merge_functions (draft, transform->kind == FD_TRANSFORM_BY_FILE);
    else if (!apply (draft, transform, error))
      return FALSE;
  }

  if (!query->exact_names && !query->whole_stacks)
    fold_towers (draft);
  name_empty_stacks (draft);
  if (query->bottom_up)
    turn_bottom_up (draft);
  if (query->grouping != FD_GROUP_NONE)
    group (draft, query->grouping);
  return TRUE;
}
