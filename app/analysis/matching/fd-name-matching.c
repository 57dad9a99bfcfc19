#include "analysis/matching/fd-name-matching.h"

#include "analysis/matching/fd-stable-name.h"

/* More titles than this that differ only in a number are counting something. */
#define MOST_NUMBERED_STEPS 8

/* The functions that have one name, once some part is left out. */
typedef struct {
  guint n_members;
  guint n_everywhere;    /* The members that all runs have. */
  guint last_run;        /* Counted from 1. */
  gboolean meets_itself; /* Some run has more than one member. */
} Family;

static FdId
add_without (FdFunctionIndex *index, FdId id, FdNamePart part)
{
  const FdFunction *function = fd_function_index_get (index, id);
  const char *qualifier = fd_function_index_get_qualifier (index, id);
  g_autofree char *name = fd_name_without (function->name, function->kind, part);
  g_autofree char *place =
      part == FD_NAME_NOISE && *qualifier ? fd_name_without (qualifier, function->kind, part) : NULL;

  if (name == NULL && place == NULL)
    return id;
  return fd_function_index_add_variant (index, id, name ? name : function->name, place ? place : qualifier);
}

/* Maps each function that has the part to the one without it. */
static void
find_heads (FdFunctionIndex *index, FdNamePart part, FdIdMap *heads)
{
  for (FdId id = 0, n = fd_function_index_size (index); id < n; id++) {
    FdId head = add_without (index, id, part);

    if (head != id)
      fd_id_map_insert (heads, id, head);
  }
}

static Family *
survey_families (const FdTreeDraft *draft, const FdIdMap *heads)
{
  guint n_functions = fd_function_index_size (draft->index);
  Family *families = g_new0 (Family, n_functions);
  g_autofree guint *last_run = g_new0 (guint, n_functions);
  g_autofree guint *n_runs = g_new0 (guint, n_functions);

  for (guint r = 1; r <= draft->runs->len; r++) {
    const FdTreeRun *run = fd_tree_draft_get_run (draft, r - 1);

    for (FdId i = 0; i < run->profile->n_functions; i++) {
      FdId id = run->functions[i];
      Family *family = &families[fd_follow_renaming (heads, id)];

      if (last_run[id] == r)
        continue;
      last_run[id] = r;
      family->n_members += n_runs[id]++ == 0;
      family->n_everywhere += n_runs[id] == draft->runs->len;
      family->meets_itself |= family->last_run == r;
      family->last_run = r;
    }
  }
  return families;
}

static gboolean
is_one_function (const Family *family, FdNamePart part, gboolean is_comparison)
{
  /* The runs of one trace keep the file's spelling, as a single run does, unless they disagree on it. */
  if (!is_comparison && (family->n_members == 1 || family->n_everywhere == family->n_members))
    return FALSE;
  if (part == FD_NAME_ORDINALS)
    return !family->meets_itself;
  if (part == FD_NAME_COUNTERS)
    return family->n_members > MOST_NUMBERED_STEPS || (family->n_members > 1 && family->n_everywhere == 0);
  return TRUE;
}

/* `undecided` may be NULL. */
static void
merge_families (FdTreeDraft *draft, FdNamePart part, FdIdMap *undecided)
{
  g_auto (FdIdMap) heads = { 0 };
  g_auto (FdIdMap) merged = { 0 };

  find_heads (draft->index, part, &heads);
  if (heads.size == 0)
    return;

  g_autofree Family *families = survey_families (draft, &heads);
  for (FdId id = 0; id < fd_function_index_size (draft->index); id++) {
    FdId head = fd_follow_renaming (&heads, id);

    if (is_one_function (&families[head], part, fd_tree_draft_is_comparison (draft)))
      fd_id_map_insert (&merged, id, head);
    else if (undecided && families[head].meets_itself)
      fd_id_map_insert (undecided, id, head);
  }
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    fd_tree_draft_rename (draft, side, &merged);
}

void
fd_match_names (FdTreeDraft *draft, FdIdMap *families)
{
  merge_families (draft, FD_NAME_NOISE, NULL);
  merge_families (draft, FD_NAME_ORDINALS, families);
  merge_families (draft, FD_NAME_COUNTERS, NULL);
}
