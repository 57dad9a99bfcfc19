#include "analysis/matching/fd-matching.h"

#include "analysis/matching/fd-match.h"
#include "analysis/matching/fd-name-matching.h"
#include "analysis/matching/fd-pairing.h"
#include "analysis/matching/fd-splicing.h"
#include "model/fd-parallel.h"

#include <math.h>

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

/* Lists each function that some run spells in another way than the other side's first does. */
static void
list_spellings (FdTreeDraft *draft)
{
  guint n_functions = fd_function_index_size (draft->index);
  g_autofree FdMatch *matches = g_new0 (FdMatch, n_functions);

  for (guint r = 0; r < draft->runs->len; r++) {
    const FdTreeRun *run = fd_tree_draft_get_run (draft, r);

    for (FdId i = 0; i < run->profile->n_functions; i++) {
      const char **names = matches[run->functions[i]].names;
      const char *name = run->profile->functions[i].name;

      if (names[run->side] == NULL ||
          (run->side == FD_AFTER && g_strcmp0 (names[FD_BEFORE], names[FD_AFTER]) == 0))
        names[run->side] = name;
    }
  }
  for (FdId id = 0; id < n_functions; id++) {
    const char **names = matches[id].names;

    matches[id].function = id;
    if (names[FD_BEFORE] && names[FD_AFTER] && !g_str_equal (names[FD_BEFORE], names[FD_AFTER]))
      g_array_append_val (draft->matches, matches[id]);
  }
}

/* Without one, there is nothing to tell a renamed function by. */
static gboolean
has_common_function (const FdSideGraph graphs[FD_N_SIDES])
{
  for (FdId id = 0; id < graphs[FD_BEFORE].n_functions; id++)
    if (fd_side_graph_has (&graphs[FD_BEFORE], id) && fd_side_graph_has (&graphs[FD_AFTER], id))
      return TRUE;
  return FALSE;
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
match_sides (FdTreeDraft *draft, const FdIdMap *families)
{
  Matching self = { .draft = draft };

  fd_parallel_for (FD_N_SIDES, draw_graph, &self, NULL);
  fd_side_graphs_level (self.graphs);
  if (families->size > 0)
    fd_pair_lambdas (draft, self.graphs, families);
  list_spellings (draft);
  if (has_common_function (self.graphs))
    fd_pair_renamed (draft, self.graphs);

  fd_tree_draft_add_stacks (draft);
  fd_splice_extra_frames (draft, self.graphs);

  g_array_sort_with_data (draft->matches, compare_matches, self.graphs);
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    fd_side_graph_clear (&self.graphs[side]);
}

FdTreeDraft *
fd_tree_draft_new_matched (const FdTrace *before, const FdTrace *after)
{
  FdTreeDraft *draft = fd_tree_draft_new_without_stacks (before, after);
  g_auto (FdIdMap) families = { 0 };

  if (draft->runs->len > 1)
    fd_match_names (draft, &families);
  if (after)
    match_sides (draft, &families);
  else
    fd_tree_draft_add_stacks (draft);
  return draft;
}
