/* Makes one function of those whose names alone show that they are one. */

#include "analysis/matching/fd-name-matching.h"

#include "analysis/fd-pattern.h"
#include "analysis/matching/fd-script-matching.h"
#include "analysis/matching/fd-stable-name.h"

/* More titles than this that differ only in a number are counting something. */
#define MOST_NUMBERED_STEPS 8

/* The functions that have one name once some part is left out. The function of that name is their head. */
typedef struct {
  guint n_members;
  guint n_everywhere;      /* The members that all runs have. */
  guint last_run;          /* Counted from 1. */
  guint last_head_run;     /* The same for the head, which may be in no run. */
  guint last_other_run;    /* The same for all but the head. */
  FdId other;              /* One of those. */
  gboolean meets_itself;   /* Some run has more than one member. */
  gboolean meets_head;     /* Some run has the head and another. */
  gboolean has_two_scopes; /* Those others are more than the overloads of one function. */
  gboolean is_unmatched;
} Family;

static void
rename_everywhere (FdTreeDraft *draft, const FdIdMap *renaming)
{
  for (FdSide side = 0; side < FD_N_SIDES && renaming->size > 0; side++)
    fd_tree_draft_rename (draft, side, renaming);
}

static gboolean
apply_rename (FdTreeDraft *draft, const char *rule, GError **error)
{
  g_autoptr (FdPattern) pattern = fd_pattern_new_replacing (rule, NULL);
  g_auto (FdIdMap) renaming = { 0 };
  FdFunctionIndex *index = draft->index;

  for (FdId id = 0, n = fd_function_index_size (index); id < n; id++) {
    g_autofree char *replaced = fd_pattern_replace (pattern, fd_function_index_get_name (index, id));
    g_autofree char *name = replaced && *replaced ? g_utf8_make_valid (replaced, -1) : NULL;

    if (name)
      fd_id_map_insert (
          &renaming, id,
          fd_function_index_add_variant (index, id, name, fd_function_index_get_qualifier (index, id)));
  }
  rename_everywhere (draft, &renaming);
  return fd_pattern_check (pattern, error);
}

gboolean
fd_apply_renames (FdTreeDraft *draft, const FdQuery *query, GError **error)
{
  for (guint i = 0; i < query->renames->len; i++)
    if (!apply_rename (draft, g_ptr_array_index (query->renames, i), error))
      return FALSE;
  return TRUE;
}

/* An "L" before the length of its name marks a static function in a namespace. */
static gboolean
is_static (const FdFunction *function)
{
  for (const char *mark = function->mangled; (mark = strchr (mark, 'L')); mark++)
    if (g_ascii_isdigit (mark[1]))
      return TRUE;
  return strstr (function->name, "(anonymous namespace)") != NULL;
}

/* Only their file shows that "next" and "Lexer::next()" may be one function. */
static FdId
find_inlined_copy (FdFunctionIndex *index, FdId id)
{
  const FdFunction *function = fd_function_index_get (index, id);
  const char *file = fd_path_tail (function->file);
  g_autofree char *name =
      *file && is_static (function) ? fd_name_without (function->name, function->kind, FD_NAME_SCOPE) : NULL;
  FdId copy = name && fd_function_index_has (index, name, "")
                  ? fd_function_index_add_variant (index, id, name, "")
                  : id;

  return g_str_equal (file, fd_path_tail (fd_function_index_get (index, copy)->file)) ? copy : id;
}

static FdId
find_head (FdFunctionIndex *index, FdId id, FdNamePart part)
{
  const FdFunction *function = fd_function_index_get (index, id);
  const char *qualifier = fd_function_index_get_qualifier (index, id);
  g_autofree char *name = fd_name_without (function->name, function->kind, part);
  g_autofree char *place =
      part == FD_NAME_NOISE && *qualifier ? fd_name_without (qualifier, function->kind, part) : NULL;

  /* A name that no run has without its parameters keeps them. */
  if ((name == NULL && place == NULL) ||
      (part == FD_NAME_PARAMETERS && !fd_function_index_has (index, name, qualifier)))
    return id;
  return fd_function_index_add_variant (index, id, name ? name : function->name, place ? place : qualifier);
}

/* Maps each function that has the part to the one without it. */
static void
find_heads (FdFunctionIndex *index, FdNamePart part, FdIdMap *heads)
{
  for (FdId id = 0, n = fd_function_index_size (index); id < n; id++) {
    FdId head = part == FD_NAME_SCOPE ? find_inlined_copy (index, id) : find_head (index, id, part);

    if (head != id)
      fd_id_map_insert (heads, id, head);
  }
}

void
fd_merge_lines (FdTreeDraft *draft)
{
  g_auto (FdIdMap) heads = { 0 };

  find_heads (draft->index, FD_NAME_LINE, &heads);
  rename_everywhere (draft, &heads);
}

static void
note_member (Family *family, FdId member, gboolean is_head, guint run)
{
  family->meets_itself |= family->last_run == run;
  family->last_run = run;
  *(is_head ? &family->last_head_run : &family->last_other_run) = run;
  family->meets_head |= family->last_head_run == family->last_other_run;
  if (!is_head)
    family->other = member;
}

static gboolean
are_overloads (const FdFunctionIndex *index, FdId one, FdId other)
{
  g_autofree char *first =
      fd_name_without (fd_function_index_get_name (index, one), FD_FUNCTION_NATIVE, FD_NAME_PARAMETERS);
  g_autofree char *second =
      fd_name_without (fd_function_index_get_name (index, other), FD_FUNCTION_NATIVE, FD_NAME_PARAMETERS);

  return one == other || (first && g_strcmp0 (first, second) == 0);
}

static Family *
survey_families (const FdTreeDraft *draft, const FdIdMap *heads, FdNamePart part)
{
  guint n_functions = fd_function_index_size (draft->index);
  Family *families = g_new0 (Family, n_functions);
  g_autofree guint *last_run = g_new0 (guint, n_functions);
  g_autofree guint *n_runs = g_new0 (guint, n_functions);

  for (guint r = 1; r <= draft->runs->len; r++) {
    const FdTreeRun *run = fd_tree_draft_get_run (draft, r - 1);

    for (FdId i = 0; i < run->profile->n_functions; i++) {
      FdId id = run->functions[i];
      FdId head = fd_follow_renaming (heads, id);

      if (last_run[id] == r)
        continue;
      last_run[id] = r;
      families[head].n_members += n_runs[id]++ == 0;
      families[head].n_everywhere += n_runs[id] == draft->runs->len;
      note_member (&families[head], id, id == head, r);
    }
  }
  for (FdId id = 0; id < n_functions; id++) {
    Family *family = &families[fd_follow_renaming (heads, id)];

    family->is_unmatched |= fd_tree_draft_is_unmatched (draft, id);
    if (part == FD_NAME_SCOPE && n_runs[id] > 0 && family != &families[id])
      family->has_two_scopes |= !are_overloads (draft->index, id, family->other);
  }
  return families;
}

/* A run that leaves parameters out has all overloads in one, so only their sum can be compared with it.
 * Within one run, "read" may be C's and "read(File&)" the program's own. */
static gboolean
differ_by_symbolizer (const FdFunctionIndex *index, FdId head, const Family *family)
{
  const FdFunction *bare = fd_function_index_get (index, head);

  if (family->last_head_run == 0 || !family->meets_head)
    return family->last_head_run != 0;
  return family->n_members == 2 &&
         (strstr (bare->name, "::") ||
          (*bare->library &&
           g_str_equal (bare->library, fd_function_index_get (index, family->other)->library)));
}

static gboolean
is_one_function (const FdTreeDraft *draft, FdId head, const Family *family, FdNamePart part)
{
  gboolean varies = family->n_members > 1 && family->n_everywhere == 0;

  if (part == FD_NAME_GENERATED)
    return TRUE;
  if (part == FD_NAME_PARAMETERS)
    return differ_by_symbolizer (draft->index, head, family);
  if (part == FD_NAME_SCOPE)
    return fd_tree_draft_is_comparison (draft) && family->last_head_run != 0 && !family->has_two_scopes;

  /* The runs of one trace keep the file's spelling, as a single run does, unless they disagree on it. */
  if (!fd_tree_draft_is_comparison (draft) &&
      (family->n_members == 1 || family->n_everywhere == family->n_members))
    return FALSE;

  /* A function with no name of its own is known by its number or line, so it keeps one that never varies. */
  if (part == FD_NAME_ORDINALS)
    return !family->meets_itself &&
           (family->n_members > 1 || fd_hash_own_name (fd_function_index_get_name (draft->index, head)) != 0);
  if (part == FD_NAME_PLACE)
    return varies && !family->meets_itself;
  return part != FD_NAME_COUNTERS || varies || family->n_members > MOST_NUMBERED_STEPS;
}

static void
find_unmatched (FdTreeDraft *draft, const FdQuery *query)
{
  for (FdId id = 0; query->unmatched->len > 0 && id < fd_function_index_size (draft->index); id++)
    if (g_ptr_array_find_with_equal_func (query->unmatched, fd_function_index_get_name (draft->index, id),
                                          g_str_equal, NULL))
      fd_id_map_insert (&draft->unmatched, id, id);
}

static void
merge_families (FdTreeDraft *draft, const FdQuery *query, FdNamePart part, FdIdMap *undecided)
{
  g_auto (FdIdMap) heads = { 0 };
  g_auto (FdIdMap) merged = { 0 };

  find_heads (draft->index, part, &heads);
  find_unmatched (draft, query);
  if (heads.size == 0)
    return;

  g_autofree Family *families = survey_families (draft, &heads, part);
  for (FdId id = 0; id < fd_function_index_size (draft->index); id++) {
    FdId head = fd_follow_renaming (&heads, id);
    gboolean is_one = is_one_function (draft, head, &families[head], part);

    if (is_one && families[head].is_unmatched)
      fd_id_map_insert (&draft->unmatched, id, id);
    else if (is_one && head != id)
      fd_id_map_insert (&merged, id, head);
    else if (!is_one && part == FD_NAME_ORDINALS && families[head].meets_itself)
      fd_id_map_insert (undecided, id, head);
  }
  rename_everywhere (draft, &merged);
}

void
fd_match_names (FdTreeDraft *draft, const FdQuery *query, FdIdMap *families)
{
  static const FdNamePart within_a_run[] = { FD_NAME_GENERATED, FD_NAME_PARAMETERS };
  static const FdNamePart between_runs[] = { FD_NAME_GENERATED, FD_NAME_NOISE, FD_NAME_PARAMETERS,
                                             FD_NAME_SCOPE,     FD_NAME_PLACE, FD_NAME_ORDINALS,
                                             FD_NAME_COUNTERS };
  gboolean is_alone = draft->runs->len == 1;

  if (fd_tree_draft_is_comparison (draft)) {
    find_unmatched (draft, query);
    fd_match_scripts (draft);
  }
  for (gsize i = 0; i < (is_alone ? G_N_ELEMENTS (within_a_run) : G_N_ELEMENTS (between_runs)); i++)
    merge_families (draft, query, (is_alone ? within_a_run : between_runs)[i], families);
}
