#include "analysis/matching/fd-pairing.h"

static int
compare_scores (gconstpointer a, gconstpointer b)
{
  double order = ((const FdPair *) b)->score - ((const FdPair *) a)->score;

  return (order > 0) - (order < 0);
}

void
fd_keep_best_pairs (GArray *pairs, const FdTreeDraft *draft)
{
  g_auto (FdIdMap) taken = { 0 };
  guint n_kept = 0;

  g_array_sort (pairs, compare_scores);
  for (guint i = 0; i < pairs->len; i++) {
    FdPair pair = g_array_index (pairs, FdPair, i);
    guint64 before = fd_id_pair (FD_BEFORE, pair.functions[FD_BEFORE]);
    guint64 after = fd_id_pair (FD_AFTER, pair.functions[FD_AFTER]);

    if (fd_id_map_lookup (&taken, before) == FD_NONE && fd_id_map_lookup (&taken, after) == FD_NONE) {
      fd_id_map_insert (&taken, before, i);
      fd_id_map_insert (&taken, after, i);
      if (!fd_tree_draft_is_unmatched (draft, pair.functions[FD_BEFORE]) &&
          !fd_tree_draft_is_unmatched (draft, pair.functions[FD_AFTER]))
        g_array_index (pairs, FdPair, n_kept++) = pair;
    }
  }
  g_array_set_size (pairs, n_kept);
}

void
fd_rename_side (FdTreeDraft *draft, FdSideGraph graphs[FD_N_SIDES], FdSide side, const FdIdMap *renaming)
{
  fd_tree_draft_rename (draft, side, renaming);
  fd_side_graph_rename (&graphs[side], draft->index, renaming);
}
