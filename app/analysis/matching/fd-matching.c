/* Runs the steps that give the same code the same frames on both sides, and says what they did. */

#include "analysis/matching/fd-matching.h"

#include "analysis/matching/fd-name-matching.h"
#include "analysis/matching/fd-pairing.h"
#include "analysis/matching/fd-splicing.h"
#include "analysis/matching/fd-stable-name.h"
#include "base/fd-parallel.h"
#include "base/fd-text.h"
#include "model/fd-function-traits.h"
#include "model/fd-short-name.h"

#include <glib/gi18n.h>
#include <math.h>

#define LONGEST_NAME 48

static const struct {
  const char *id;
  const char *title;
} kinds[] = {
  [FD_MATCH_SPELLING] = { "spelling", N_ ("Same function") },
  [FD_MATCH_RENAMED] = { "renamed", N_ ("Renamed") },
  [FD_MATCH_MOVED] = { "moved", N_ ("Moved") },
  [FD_MATCH_INLINED] = { "inlined", N_ ("Inlined") },
  [FD_MATCH_OUTLINED] = { "outlined", N_ ("Split from its caller") },
  [FD_MATCH_WRAPPER_ADDED] = { "wrapper-added", N_ ("Wrapper added") },
  [FD_MATCH_WRAPPER_REMOVED] = { "wrapper-removed", N_ ("Wrapper removed") },
};

const char *
fd_match_kind_id (FdMatchKind kind)
{
  return kinds[kind].id;
}

const char *
fd_match_kind_title (FdMatchKind kind)
{
  return _ (kinds[kind].title);
}

/* Where the word begins in which two names first differ. */
static gsize
find_difference (const char *before, const char *after)
{
  gsize at = fd_span_count_shared (fd_span (before), fd_span (after));

  while (at > 0 && !strchr (" :(<", before[at - 1]))
    at--;
  return at;
}

/* Names may differ only in what shortening drops. A path stays whole, or nothing could take it out of a
 * report that is sent. */
static char *
describe_pair (const char *before, const char *after)
{
  g_autofree char *short_before = fd_fit_name (before, LONGEST_NAME);
  g_autofree char *short_after = fd_fit_name (after, LONGEST_NAME);
  g_autofree char *whole = g_strdup_printf ("%s → %s", before, after);
  gsize same = find_difference (before, after);

  if (!g_str_equal (short_before, short_after))
    return g_strdup_printf ("%s → %s", short_before, short_after);
  if (same < LONGEST_NAME || strpbrk (whole, "/\\"))
    return fd_text_printable (whole);

  g_autofree char *old_end = fd_text_abridge (before + same, LONGEST_NAME);
  g_autofree char *new_end = fd_text_abridge (after + same, LONGEST_NAME);
  return g_strdup_printf ("%s: …%s → …%s", short_before, old_end, new_end);
}

char *
fd_match_describe (const FdMatch *self)
{
  const char *before = self->names[FD_BEFORE];
  const char *after = self->names[FD_AFTER];

  if (before && after)
    return describe_pair (before, after);

  g_autofree char *name = fd_fit_name (before ? before : after, LONGEST_NAME);
  g_autofree char *caller = self->caller ? fd_fit_name (self->caller, LONGEST_NAME) : NULL;
  return caller ? g_strdup_printf (_ ("%s, called by %s"), name, caller) : g_steal_pointer (&name);
}

char *
fd_matches_dup_heading (const GArray *matches, guint most)
{
  if (matches->len > most)
    return g_strdup_printf (_ ("Matched across the builds (%u of %u)"), most, matches->len);
  return g_strdup_printf (_ ("Matched across the builds (%u)"), matches->len);
}

typedef struct {
  FdTreeDraft *draft;
  FdSideGraph graphs[FD_N_SIDES];
} Matching;

static gboolean
draw_graph (guint side, gpointer data, GError **error)
{
  Matching *self = data;

  fd_side_graph_init (&self->graphs[side], self->draft, side);
  return TRUE;
}

/* The names that the functions of all runs have now, one run after the other. */
static GPtrArray *
note_spellings (const FdTreeDraft *draft)
{
  GPtrArray *names = g_ptr_array_new ();

  for (guint r = 0; r < draft->runs->len; r++) {
    const FdTreeRun *run = fd_tree_draft_get_run (draft, r);

    for (FdId i = 0; i < run->profile->n_functions; i++)
      g_ptr_array_add (names, (gpointer) fd_function_index_get_name (draft->index, run->functions[i]));
  }
  return names;
}

/* Lists each function that After spells in a way that Before never does. */
static void
list_spellings (FdTreeDraft *draft, const GPtrArray *spellings)
{
  guint n_functions = fd_function_index_size (draft->index);
  g_autofree FdMatch *matches = g_new0 (FdMatch, n_functions);
  g_autoptr (GHashTable) old_names = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint r = 0, n_seen = 0; r < draft->runs->len; r++) {
    const FdTreeRun *run = fd_tree_draft_get_run (draft, r);

    for (FdId i = 0; i < run->profile->n_functions; i++) {
      const char **names = matches[run->functions[i]].names;
      const char *name = g_ptr_array_index (spellings, n_seen++);

      if (run->side == FD_BEFORE)
        g_hash_table_add (old_names, (gpointer) name);
      if (names[run->side] == NULL && (run->side == FD_BEFORE || !g_hash_table_contains (old_names, name)))
        names[run->side] = name;
    }
  }
  for (FdId id = 0; id < n_functions; id++) {
    const char **names = matches[id].names;
    const FdFunction *function = fd_function_index_get (draft->index, id);

    /* The JVM's own generated classes are spelled anew in every run, which is no news. */
    matches[id].function = id;
    if (names[FD_BEFORE] && names[FD_AFTER] &&
        !(function->kind == FD_FUNCTION_MANAGED && fd_function_is_system (function)))
      g_array_append_val (draft->matches, matches[id]);
  }
}

static void
collect_own_names (const FdFunctionIndex *index, const FdSideGraph *graph, FdIdMap *names)
{
  for (FdId id = 0; id < graph->n_functions; id++) {
    guint64 name = graph->entered[id] > 0 && graph->entered[id] >= graph->notable
                       ? fd_hash_own_name (fd_function_index_get_name (index, id))
                       : 0;

    if (name != 0)
      fd_id_map_insert (names, name, id);
  }
}

/* Whether the other side has most of the code in which this one does its own work, by number or by cost,
 * though perhaps in another namespace. All programs share `main` and the system's code, so those say little.
 */
static gboolean
is_mostly_shared (const FdFunctionIndex *index, const FdSideGraph *graph, const FdSideGraph *other)
{
  g_auto (FdIdMap) own_names = { 0 };
  double lead_by_number = 0;
  double lead_by_cost = 0;

  collect_own_names (index, other, &own_names);
  for (FdId id = 0; id < graph->n_functions; id++) {
    const FdFunction *function = fd_function_index_get (index, id);
    double cost = fd_side_graph_weight (graph, id, FD_NOBODY);

    if (cost == 0 || cost < graph->notable || graph->is_nameless[id] || fd_function_is_system (function))
      continue;

    gboolean is_shared = fd_side_graph_has (other, id) ||
                         fd_id_map_lookup (&own_names, fd_hash_own_name (function->name)) != FD_NONE;
    lead_by_number += is_shared ? 1 : -1;
    lead_by_cost += is_shared ? cost : -cost;
  }
  return lead_by_number > 0 || lead_by_cost > 0;
}

/* Two programs have functions in like places and of like cost by chance alone. */
static gboolean
are_one_program (const FdFunctionIndex *index, const FdSideGraph graphs[FD_N_SIDES])
{
  return is_mostly_shared (index, &graphs[FD_BEFORE], &graphs[FD_AFTER]) ||
         is_mostly_shared (index, &graphs[FD_AFTER], &graphs[FD_BEFORE]);
}

static double
share_of (const FdMatch *match, const FdSideGraph graphs[FD_N_SIDES])
{
  double share = 0;

  for (FdSide side = 0; side < FD_N_SIDES; side++)
    if (fd_side_graph_has (&graphs[side], match->function))
      share = fmax (share, graphs[side].entered[match->function] / graphs[side].total);
  return share;
}

static int
compare_matches (gconstpointer a, gconstpointer b, gpointer graphs)
{
  int plainness =
      (((const FdMatch *) a)->kind == FD_MATCH_SPELLING) - (((const FdMatch *) b)->kind == FD_MATCH_SPELLING);
  double order = share_of (b, graphs) - share_of (a, graphs);

  return plainness != 0 ? plainness : (order > 0) - (order < 0);
}

static void
match_sides (FdTreeDraft *draft, const FdIdMap *families, const GPtrArray *spellings)
{
  Matching self = { .draft = draft };

  fd_parallel_for (FD_N_SIDES, draw_graph, &self, NULL);
  fd_side_graphs_level (self.graphs);
  if (families->size > 0)
    fd_pair_lambdas (draft, self.graphs, families);
  list_spellings (draft, spellings);

  gboolean is_one_program = are_one_program (draft->index, self.graphs);
  if (is_one_program)
    fd_pair_renamed (draft, self.graphs);
  fd_tree_draft_add_stacks (draft);
  if (is_one_program)
    fd_splice_extra_frames (draft, self.graphs);

  g_array_sort_with_data (draft->matches, compare_matches, self.graphs);
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    fd_side_graph_clear (&self.graphs[side]);
}

static void
match (FdTreeDraft *draft, const FdQuery *query)
{
  g_auto (FdIdMap) families = { 0 };

  fd_merge_lines (draft);

  g_autoptr (GPtrArray) spellings = fd_tree_draft_is_comparison (draft) ? note_spellings (draft) : NULL;
  fd_match_names (draft, query, &families);
  if (spellings)
    match_sides (draft, &families, spellings);
  else
    fd_tree_draft_add_stacks (draft);
}

FdTreeDraft *
fd_tree_draft_new_matched (const FdTrace *before, const FdTrace *after, const FdQuery *query, GError **error)
{
  g_autoptr (FdTreeDraft) draft = fd_tree_draft_new (before, after);

  if (!fd_apply_renames (draft, query, error))
    return NULL;
  if (query->exact_names)
    fd_tree_draft_add_stacks (draft);
  else
    match (draft, query);
  return g_steal_pointer (&draft);
}
