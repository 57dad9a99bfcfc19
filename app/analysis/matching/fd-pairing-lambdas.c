#include "analysis/matching/fd-likeness.h"
#include "analysis/matching/fd-pairing.h"

#include <string.h>

/* What speaks for two lambdas being one, beside their neighbors, which count for up to 2. */
#define SAME_NUMBER 0.5
#define SAME_RANK 0.6
#define SAME_COST 0.5
#define LEAST_LAMBDA_SCORE 1.5

/* Edits keep the order of lambdas, so one is compared only with those this near its rank, and its namesake.
 */
#define FARTHEST_SHIFT 24U

typedef struct {
  FdId head;
  FdSide side;
  FdId function;
  const char *name;
  gboolean is_on_both_sides;
} Member;

static int
compare_members (gconstpointer a, gconstpointer b)
{
  const Member *first = a;
  const Member *second = b;

  if (first->head != second->head)
    return first->head < second->head ? -1 : 1;
  return first->side != second->side ? (int) first->side - (int) second->side
                                     : strverscmp (first->name, second->name);
}

static GArray *
list_members (const FdTreeDraft *draft, const FdSideGraph graphs[FD_N_SIDES], const FdIdMap *families)
{
  GArray *members = g_array_new (FALSE, FALSE, sizeof (Member));

  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    for (FdId function = 0; function < graphs[side].n_functions; function++) {
      Member member = { fd_id_map_lookup (families, function), side, function,
                        fd_function_index_get_name (draft->index, function),
                        fd_side_graph_has (&graphs[fd_other_side (side)], function) };

      if (member.head != FD_NONE && fd_side_graph_has (&graphs[side], function))
        g_array_append_val (members, member);
    }
  }
  g_array_sort (members, compare_members);
  return members;
}

static void
score_pair (GArray *pairs, const FdSurroundings *surroundings, FdId before, FdId after,
            gboolean has_same_rank)
{
  FdLikeness likeness = fd_surroundings_compare (surroundings, before, after);
  FdPair pair = { { before, after },
                  likeness.callers + likeness.callees + SAME_COST * likeness.cost +
                      SAME_NUMBER * (before == after) + SAME_RANK * has_same_rank };

  if (pair.score >= LEAST_LAMBDA_SCORE)
    g_array_append_val (pairs, pair);
}

static void
score_family (GArray *pairs, const FdSurroundings *surroundings, const Member *before, guint n_before,
              guint n_after)
{
  const Member *after = before + n_before;

  for (guint i = 0; i < n_before; i++) {
    guint rank = (guint) ((guint64) i * n_after / n_before);

    if (before[i].is_on_both_sides)
      score_pair (pairs, surroundings, before[i].function, before[i].function, FALSE);
    for (guint j = rank - MIN (rank, FARTHEST_SHIFT); j < MIN (rank + FARTHEST_SHIFT + 1, n_after); j++)
      score_pair (pairs, surroundings, before[i].function, after[j].function, n_before == n_after && i == j);
  }
}

static GArray *
find_lambda_pairs (const FdTreeDraft *draft, const GArray *members, const FdSurroundings *surroundings)
{
  GArray *pairs = g_array_new (FALSE, FALSE, sizeof (FdPair));

  for (guint start = 0, end = 0; start < members->len; start = end) {
    const Member *first = &g_array_index (members, Member, start);
    guint counts[FD_N_SIDES] = { 0 };

    for (; end < members->len && g_array_index (members, Member, end).head == first->head; end++)
      counts[g_array_index (members, Member, end).side]++;
    score_family (pairs, surroundings, first, counts[FD_BEFORE], counts[FD_AFTER]);
  }
  fd_keep_best_pairs (pairs, draft);
  return pairs;
}

/* A pair goes by the higher of its numbers, whichever side has it, unless another lambda does already. */
static FdId
name_pair (FdFunctionIndex *index, const FdPair *pair, FdIdMap *taken)
{
  FdId before = pair->functions[FD_BEFORE];
  FdId after = pair->functions[FD_AFTER];
  gboolean is_shifted_up =
      strverscmp (fd_function_index_get_name (index, before), fd_function_index_get_name (index, after)) < 0;
  FdId id = is_shifted_up ? after : before;

  if (fd_id_map_lookup (taken, id) != FD_NONE)
    id = is_shifted_up ? before : after;
  while (fd_id_map_lookup (taken, id) != FD_NONE) {
    g_autofree char *name = g_strconcat (fd_function_index_get_name (index, id), "′", NULL);

    id = fd_function_index_add_variant (index, id, name, fd_function_index_get_qualifier (index, id));
  }
  fd_id_map_insert (taken, id, id);
  return id;
}

void
fd_pair_lambdas (FdTreeDraft *draft, FdSideGraph graphs[FD_N_SIDES], const FdIdMap *families)
{
  g_autoptr (FdSurroundings) surroundings = fd_surroundings_new (graphs, families);
  g_autoptr (GArray) members = list_members (draft, graphs, families);
  g_autoptr (GArray) pairs = find_lambda_pairs (draft, members, surroundings);
  g_auto (FdIdMap) taken = { 0 };
  FdIdMap renamings[FD_N_SIDES] = { 0 };

  for (guint i = 0; i < pairs->len; i++)
    for (FdSide side = 0; side < FD_N_SIDES; side++)
      fd_id_map_insert (&renamings[side], g_array_index (pairs, FdPair, i).functions[side], i);
  for (guint i = 0; i < members->len; i++) {
    const Member *member = &g_array_index (members, Member, i);

    if (fd_id_map_lookup (&renamings[member->side], member->function) == FD_NONE)
      fd_id_map_insert (&taken, member->function, member->function);
  }
  for (guint i = 0; i < pairs->len; i++) {
    const FdPair *pair = &g_array_index (pairs, FdPair, i);
    FdId id = name_pair (draft->index, pair, &taken);

    for (FdSide side = 0; side < FD_N_SIDES; side++)
      fd_id_map_insert (&renamings[side], pair->functions[side], id);
  }
  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    fd_rename_side (draft, graphs, side, &renamings[side]);
    fd_id_map_clear (&renamings[side]);
  }
}
