/* Pairs functions whose names differ between the sides: renumbered lambdas, and renamed code. */

#include "analysis/matching/fd-pairing.h"

#include "analysis/matching/fd-likeness.h"
#include "analysis/matching/fd-matching.h"
#include "analysis/matching/fd-stable-name.h"
#include "model/fd-short-name.h"

#include <string.h>

/* What speaks for two lambdas being one, beside their neighbors, which count for up to 2. */
#define SAME_NUMBER 0.5
#define SAME_RANK 0.6
#define SAME_COST 0.5
#define LEAST_LAMBDA_SCORE 1.5

/* Edits keep the order of lambdas, so one is compared only with those this near its rank, and its namesake.
 */
#define FARTHEST_SHIFT 24U

/* Each round can pair the callees of what the last one paired. */
#define MOST_ROUNDS 32

/* A round compares all with all, so it takes only so many of each side, the costliest first. */
#define MOST_CANDIDATES 500

/* A function whose body has moved may stay as a wrapper that ends in a tail call, with this part of its cost.
 */
#define LARGEST_REMNANT 0.02

#define LEAST_OVERLAP 0.7
#define LEAST_COST 0.3

/* A function with this share of its cost in known callees is told by them, and may have changed in cost. */
#define TELLING_CALLEES 0.3

/* Only its cost says that any other was renamed and not replaced, and so many samples give that within 20%.
 */
#define LEAST_LEAF_COST 0.75
#define FEWEST_LEAF_SAMPLES 25

typedef struct {
  FdId functions[FD_N_SIDES];
  double score;
} Pair;

static int
compare_scores (gconstpointer a, gconstpointer b)
{
  double order = ((const Pair *) b)->score - ((const Pair *) a)->score;

  return (order > 0) - (order < 0);
}

/* Keeps the best pairs that share no function. One that the user undid is dropped, and no lesser one takes
 * its place. */
static void
keep_best_pairs (GArray *pairs, const FdTreeDraft *draft)
{
  g_auto (FdIdMap) taken = { 0 };
  guint n_kept = 0;

  g_array_sort (pairs, compare_scores);
  for (guint i = 0; i < pairs->len; i++) {
    Pair pair = g_array_index (pairs, Pair, i);
    guint64 before = fd_id_pair (FD_BEFORE, pair.functions[FD_BEFORE]);
    guint64 after = fd_id_pair (FD_AFTER, pair.functions[FD_AFTER]);

    if (fd_id_map_lookup (&taken, before) == FD_NONE && fd_id_map_lookup (&taken, after) == FD_NONE) {
      fd_id_map_insert (&taken, before, i);
      fd_id_map_insert (&taken, after, i);
      if (!fd_tree_draft_is_unmatched (draft, pair.functions[FD_BEFORE]) &&
          !fd_tree_draft_is_unmatched (draft, pair.functions[FD_AFTER]))
        g_array_index (pairs, Pair, n_kept++) = pair;
    }
  }
  g_array_set_size (pairs, n_kept);
}

static void
rename_side (FdTreeDraft *draft, FdSideGraph graphs[FD_N_SIDES], FdSide side, const FdIdMap *renaming)
{
  fd_tree_draft_rename (draft, side, renaming);
  fd_side_graph_rename (&graphs[side], draft->index, renaming);
}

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
  Pair pair = { { before, after },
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
  GArray *pairs = g_array_new (FALSE, FALSE, sizeof (Pair));

  for (guint start = 0, end = 0; start < members->len; start = end) {
    const Member *first = &g_array_index (members, Member, start);
    guint counts[FD_N_SIDES] = { 0 };

    for (; end < members->len && g_array_index (members, Member, end).head == first->head; end++)
      counts[g_array_index (members, Member, end).side]++;
    score_family (pairs, surroundings, first, counts[FD_BEFORE], counts[FD_AFTER]);
  }
  keep_best_pairs (pairs, draft);
  return pairs;
}

/* A pair goes by the higher of its numbers, whichever side has it, unless another lambda does already. */
static FdId
name_pair (FdFunctionIndex *index, const Pair *pair, FdIdMap *taken)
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
      fd_id_map_insert (&renamings[side], g_array_index (pairs, Pair, i).functions[side], i);
  for (guint i = 0; i < members->len; i++) {
    const Member *member = &g_array_index (members, Member, i);

    if (fd_id_map_lookup (&renamings[member->side], member->function) == FD_NONE)
      fd_id_map_insert (&taken, member->function, member->function);
  }
  for (guint i = 0; i < pairs->len; i++) {
    const Pair *pair = &g_array_index (pairs, Pair, i);
    FdId id = name_pair (draft->index, pair, &taken);

    for (FdSide side = 0; side < FD_N_SIDES; side++)
      fd_id_map_insert (&renamings[side], pair->functions[side], id);
  }
  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    rename_side (draft, graphs, side, &renamings[side]);
    fd_id_map_clear (&renamings[side]);
  }
}

typedef struct {
  FdId function;
  double weight;
  guint64 own_name;
  guint64 method; /* Of its class and own name; 0 if it has no class. */
  gboolean is_nameless;
  gboolean has_remnant;
  guint n_partners; /* The functions of the other side that it could be. */
} Candidate;

static int
costliest_first (gconstpointer a, gconstpointer b)
{
  double order = ((const Candidate *) b)->weight - ((const Candidate *) a)->weight;

  return (order > 0) - (order < 0);
}

/* Only its capital tells a class from a namespace or a package. */
static guint64
hash_method (const FdFunction *function)
{
  g_autoptr (GString) member = g_string_new (NULL);

  fd_short_name (function->name, FD_NAME_MEMBER, member);
  return function->kind != FD_FUNCTION_LABEL && g_ascii_isupper (*member->str) && strpbrk (member->str, ".:")
             ? fd_span_hash (fd_span (member->str), 0)
             : 0;
}

static GArray *
list_one_sided (const FdTreeDraft *draft, const FdSideGraph graphs[FD_N_SIDES], FdSide side)
{
  const FdSideGraph *other = &graphs[fd_other_side (side)];
  GArray *candidates = g_array_new (FALSE, FALSE, sizeof (Candidate));

  for (FdId function = 0; function < graphs[side].n_functions; function++) {
    Candidate candidate = { .function = function,
                            .weight = graphs[side].entered[function],
                            .has_remnant = fd_side_graph_has (other, function) };

    if (candidate.weight > 0 && candidate.weight >= graphs[side].notable &&
        (!candidate.has_remnant || other->entered[function] <= LARGEST_REMNANT * candidate.weight))
      g_array_append_val (candidates, candidate);
  }
  g_array_sort (candidates, costliest_first);
  g_array_set_size (candidates, MIN (candidates->len, MOST_CANDIDATES));

  for (guint i = 0; i < candidates->len; i++) {
    Candidate *candidate = &g_array_index (candidates, Candidate, i);

    candidate->own_name = fd_hash_own_name (fd_function_index_get_name (draft->index, candidate->function));
    candidate->method = hash_method (fd_function_index_get (draft->index, candidate->function));
    candidate->is_nameless = graphs[side].is_nameless[candidate->function];
  }
  return candidates;
}

static gboolean
keeps_own_name (const Candidate *before, const Candidate *after)
{
  return !before->has_remnant && !after->has_remnant && before->own_name != 0 &&
         before->own_name == after->own_name;
}

/* A class that went to another package needs no evidence from its callers, which may all have changed. */
static gboolean
keeps_class (const Candidate *before, const Candidate *after)
{
  return keeps_own_name (before, after) && before->method != 0 && before->method == after->method;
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
  if (before->has_remnant || after->has_remnant)
    return likeness->known_callees >= TELLING_CALLEES && likeness->cost >= LEAST_LEAF_COST &&
           before->has_remnant != after->has_remnant;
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

    if (could_be_one (&one.likeness) || keeps_class (before, after)) {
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
  GArray *pairs = g_array_new (FALSE, FALSE, sizeof (Pair));

  for (guint i = 0; i < possibilities->len; i++) {
    const Possibility *one = &g_array_index (possibilities, Possibility, i);
    Pair pair = { { one->before->function, one->after->function },
                  one->likeness.callers + one->likeness.callees + one->likeness.cost };

    if (keeps_own_name (one->before, one->after) ||
        is_renamed (graphs, one->before, one->after, &one->likeness))
      g_array_append_val (pairs, pair);
  }
  keep_best_pairs (pairs, draft);
  return pairs;
}

static void
add_match (FdTreeDraft *draft, const Pair *pair)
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
      const Pair *pair = &g_array_index (pairs, Pair, i);

      add_match (draft, pair);
      fd_id_map_insert (&renaming, pair->functions[FD_BEFORE], pair->functions[FD_AFTER]);
    }
    rename_side (draft, graphs, FD_BEFORE, &renaming);
  }
}
