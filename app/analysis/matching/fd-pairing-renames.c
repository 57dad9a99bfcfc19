/* Finds the functions that were renamed or moved, by where they stand among the others. */

#include "analysis/matching/fd-likeness.h"
#include "analysis/matching/fd-match.h"
#include "analysis/matching/fd-pairing.h"
#include "analysis/matching/fd-stable-name.h"

/* Each round can pair the callees of what the last one paired. */
#define MOST_ROUNDS 32

/* A round compares all with all, so it takes only so many of each side, the costliest first. */
#define MOST_CANDIDATES 500

#define LEAST_OVERLAP 0.7
#define LEAST_COST 0.3

/* A function with this share of its cost in known callees is told by them, and may have changed in cost. */
#define TELLING_CALLEES 0.3

/* Only its cost says that any other was renamed and not replaced, and so many samples give that within 20%.
 */
#define LEAST_LEAF_COST 0.75
#define FEWEST_LEAF_SAMPLES 25

typedef struct {
  FdId function;
  double weight;
  guint64 own_name;
  gboolean is_nameless;
  guint n_partners; /* The functions of the other side that it could be. */
} Candidate;

static int
costliest_first (gconstpointer a, gconstpointer b)
{
  double order = ((const Candidate *) b)->weight - ((const Candidate *) a)->weight;

  return (order > 0) - (order < 0);
}

static GArray *
list_one_sided (const FdTreeDraft *draft, const FdSideGraph graphs[FD_N_SIDES], FdSide side)
{
  GArray *candidates = g_array_new (FALSE, FALSE, sizeof (Candidate));

  for (FdId function = 0; function < graphs[side].n_functions; function++) {
    Candidate candidate = { .function = function, .weight = graphs[side].entered[function] };

    if (candidate.weight > 0 && candidate.weight >= graphs[side].notable &&
        !fd_side_graph_has (&graphs[fd_other_side (side)], function))
      g_array_append_val (candidates, candidate);
  }
  g_array_sort (candidates, costliest_first);
  g_array_set_size (candidates, MIN (candidates->len, MOST_CANDIDATES));

  for (guint i = 0; i < candidates->len; i++) {
    Candidate *candidate = &g_array_index (candidates, Candidate, i);

    candidate->own_name = fd_hash_own_name (fd_function_index_get_name (draft->index, candidate->function));
    candidate->is_nameless = graphs[side].is_nameless[candidate->function];
  }
  return candidates;
}

static gboolean
keeps_own_name (const Candidate *before, const Candidate *after)
{
  return before->own_name != 0 && before->own_name == after->own_name;
}

static gboolean
could_be_one (const FdLikeness *likeness)
{
  return likeness->callers >= LEAST_OVERLAP && likeness->callees >= LEAST_OVERLAP &&
         likeness->cost >= LEAST_COST;
}

/* Where stacks are broken, all functions have the same callers, so only known ones are evidence. */
static gboolean
is_renamed (const FdSideGraph graphs[FD_N_SIDES], const Candidate *before, const Candidate *after,
            const FdLikeness *likeness)
{
  if (before->n_partners > 1 || after->n_partners > 1 || before->is_nameless != after->is_nameless)
    return FALSE;
  return likeness->known_callees >= TELLING_CALLEES ||
         (likeness->known_callers >= LEAST_OVERLAP && likeness->cost >= LEAST_LEAF_COST &&
          before->weight >= FEWEST_LEAF_SAMPLES * graphs[FD_BEFORE].period &&
          after->weight >= FEWEST_LEAF_SAMPLES * graphs[FD_AFTER].period);
}

typedef struct {
  Candidate *before, *after;
  FdLikeness likeness;
} Possibility;

static GArray *
list_possibilities (const FdSideGraph graphs[FD_N_SIDES], GArray *gone, GArray *added)
{
  GArray *possibilities = g_array_new (FALSE, FALSE, sizeof (Possibility));
  guint n_pairs = gone->len * added->len;
  g_autoptr (FdSurroundings) surroundings =
      n_pairs > 0 ? fd_surroundings_new (graphs, &(FdIdMap){ 0 }) : NULL;

  for (guint i = 0; i < n_pairs; i++) {
    Candidate *before = &g_array_index (gone, Candidate, i / added->len);
    Candidate *after = &g_array_index (added, Candidate, i % added->len);
    Possibility one = { before, after,
                        fd_surroundings_compare (surroundings, before->function, after->function) };

    if (could_be_one (&one.likeness)) {
      before->n_partners++;
      after->n_partners++;
      g_array_append_val (possibilities, one);
    }
  }
  return possibilities;
}

static GArray *
find_renames (const FdTreeDraft *draft, const FdSideGraph graphs[FD_N_SIDES])
{
  g_autoptr (GArray) gone = list_one_sided (draft, graphs, FD_BEFORE);
  g_autoptr (GArray) added = list_one_sided (draft, graphs, FD_AFTER);
  g_autoptr (GArray) possibilities = list_possibilities (graphs, gone, added);
  GArray *pairs = g_array_new (FALSE, FALSE, sizeof (FdPair));

  for (guint i = 0; i < possibilities->len; i++) {
    const Possibility *one = &g_array_index (possibilities, Possibility, i);
    FdPair pair = { { one->before->function, one->after->function },
                    one->likeness.callers + one->likeness.callees + one->likeness.cost };

    if (keeps_own_name (one->before, one->after) ||
        is_renamed (graphs, one->before, one->after, &one->likeness))
      g_array_append_val (pairs, pair);
  }
  fd_keep_best_pairs (pairs, draft);
  return pairs;
}

static void
add_match (FdTreeDraft *draft, const FdPair *pair)
{
  const char *before = fd_function_index_get_name (draft->index, pair->functions[FD_BEFORE]);
  const char *after = fd_function_index_get_name (draft->index, pair->functions[FD_AFTER]);
  gboolean is_moved = fd_hash_own_name (before) != 0 && fd_hash_own_name (before) == fd_hash_own_name (after);
  FdMatch match = { .kind = is_moved ? FD_MATCH_MOVED : FD_MATCH_RENAMED,
                    .function = pair->functions[FD_AFTER],
                    .names = { before, after } };

  g_array_append_val (draft->matches, match);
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

      add_match (draft, pair);
      fd_id_map_insert (&renaming, pair->functions[FD_BEFORE], pair->functions[FD_AFTER]);
    }
    fd_rename_side (draft, graphs, FD_BEFORE, &renaming);
  }
}
