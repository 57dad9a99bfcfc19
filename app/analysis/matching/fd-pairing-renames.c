#include "analysis/matching/fd-likeness.h"
#include "analysis/matching/fd-match.h"
#include "analysis/matching/fd-pairing.h"
#include "model/fd-span.h"

/* Each round can pair the callees of what the last one paired. */
#define MOST_ROUNDS 32

#define LEAST_OVERLAP 0.7

/* Only its cost says that a leaf was renamed and not replaced. A function that has telling callees, or that
 * kept its last name, may have changed in cost too. */
#define LEAST_LEAF_COST 0.75
#define LEAST_COST 0.3
#define MOSTLY_OWN_CODE 0.7

/* The name without its namespace, class or package, and without its parameters or file. */
static FdSpan
last_name (const char *name)
{
  const char *end = name + strcspn (name, "( ");
  const char *start = end;

  while (start > name && !strchr (":./", start[-1]))
    start--;
  return fd_span_between (start, end);
}

static gboolean
keeps_last_name (const FdTreeDraft *draft, const FdPair *pair)
{
  FdSpan before = last_name (fd_function_index_get_name (draft->index, pair->functions[FD_BEFORE]));
  FdSpan after = last_name (fd_function_index_get_name (draft->index, pair->functions[FD_AFTER]));

  return before.length > 0 && before.length == after.length &&
         memcmp (before.data, after.data, before.length) == 0;
}

static GArray *
list_one_sided (const FdSideGraph graphs[FD_N_SIDES], FdSide side)
{
  GArray *functions = g_array_new (FALSE, FALSE, sizeof (FdId));

  for (FdId function = 0; function < graphs[side].n_functions; function++)
    if (graphs[side].entered[function] >= graphs[side].notable &&
        !fd_side_graph_has (&graphs[fd_other_side (side)], function))
      g_array_append_val (functions, function);
  return functions;
}

/* 0 unless the two are alike enough to be one. */
static double
score_rename (const FdTreeDraft *draft, const FdSurroundings *surroundings, const FdPair *pair)
{
  FdLikeness likeness =
      fd_surroundings_compare (surroundings, pair->functions[FD_BEFORE], pair->functions[FD_AFTER]);

  if (likeness.callers < LEAST_OVERLAP || likeness.callees < LEAST_OVERLAP)
    return 0;

  gboolean is_moved = keeps_last_name (draft, pair);
  if (likeness.cost < (is_moved || likeness.own < MOSTLY_OWN_CODE ? LEAST_COST : LEAST_LEAF_COST))
    return 0;
  return likeness.callers + likeness.callees + likeness.cost + is_moved;
}

static GArray *
find_renames (const FdTreeDraft *draft, const FdSideGraph graphs[FD_N_SIDES])
{
  g_autoptr (GArray) gone = list_one_sided (graphs, FD_BEFORE);
  g_autoptr (GArray) added = list_one_sided (graphs, FD_AFTER);
  guint64 n_pairs = (guint64) gone->len * added->len;
  GArray *pairs = g_array_new (FALSE, FALSE, sizeof (FdPair));

  if (n_pairs == 0 || n_pairs > FD_MOST_PAIRS)
    return pairs;

  g_autoptr (FdSurroundings) surroundings = fd_surroundings_new (graphs, &(FdIdMap){ 0 });
  for (guint i = 0; i < n_pairs; i++) {
    FdPair pair = {
      { g_array_index (gone, FdId, i / added->len), g_array_index (added, FdId, i % added->len) }, 0
    };

    pair.score = score_rename (draft, surroundings, &pair);
    if (pair.score > 0)
      g_array_append_val (pairs, pair);
  }
  fd_keep_best_pairs (pairs);
  return pairs;
}

void
fd_pair_renamed (FdTreeDraft *draft, FdSideGraph graphs[FD_N_SIDES])
{
  for (guint round = 0; round < MOST_ROUNDS; round++) {
    g_autoptr (GArray) pairs = find_renames (draft, graphs);
    g_auto (FdIdMap) renaming = { 0 };

    if (pairs->len == 0)
      return;
    for (guint i = 0; i < pairs->len; i++) {
      const FdPair *pair = &g_array_index (pairs, FdPair, i);
      FdMatch match = {
        .kind = keeps_last_name (draft, pair) ? FD_MATCH_MOVED : FD_MATCH_RENAMED,
        .function = pair->functions[FD_AFTER],
        .names = { fd_function_index_get_name (draft->index, pair->functions[FD_BEFORE]),
                   fd_function_index_get_name (draft->index, pair->functions[FD_AFTER]) },
      };

      g_array_append_val (draft->matches, match);
      fd_id_map_insert (&renaming, pair->functions[FD_BEFORE], pair->functions[FD_AFTER]);
    }
    fd_rename_side (draft, graphs, FD_BEFORE, &renaming);
  }
}
