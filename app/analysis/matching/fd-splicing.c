/* A frame is extra if the other side never has its function under the same caller. The weight that passes
 * through extra frames runs from a known frame above them to a known one below, or ends in them. If the other
 * side has that weight on the direct way instead, the frames are no new work, and only split the tree. */

#include "analysis/matching/fd-splicing.h"

#include "analysis/matching/fd-matching.h"

#include <math.h>

/* Longer runs of extra frames are new code. */
#define LONGEST_DETOUR 24

/* A direct way that lost most of its weight explains a detour of up to this many times the loss, since the
 * callee may have become slower as well. */
#define LARGEST_GROWTH 4

/* What the other side has more on the direct way explains nothing unless it is this many standard errors. */
#define LEAST_SURPLUS 2

/* A wrapper with this share of the run in its own code keeps a frame for that. */
#define COSTLY_SHARE 0.005

/* A frame that has less than this part of its weight in its own code is a wrapper. */
#define THIN 0.25

/* Stands for all callers of a function that only one side has, which are judged together. */
#define ANY_CALLER (FD_NOBODY - 1)

typedef enum {
  SPLICE_WHOLE,
  SPLICE_CALLS, /* The frame stays for its own code. */
} Splice;

typedef enum {
  IN_OWN_CODE,
  IN_CALLS,
  N_PLACES,
} Place;

typedef struct {
  FdId caller, function;
  FdId main_caller;
  double main_weight;
  double weight[N_PLACES];
  double explained[N_PLACES];
} Extra;

typedef struct {
  double weight;
  double through_itself; /* The part that the side's graph counts for the direct way too. */
} Detour;

typedef struct {
  const FdTreeDraft *draft;
  const FdSideGraph *own, *other;
  GArray *detours;
  FdIdMap detour_ids;
  GArray *extras;
  FdIdMap extra_ids;
} Side;

/* One passage through extra frames, the lowest of which is `stack`. */
typedef struct {
  const FdTreeRun *run;
  const guint8 *n_extra;
  FdId stack;
  FdId upper, lower;
  double weight;
} Passage;

typedef void (*PassageFunc) (Side *self, const Passage *passage);

/* The index of the key's element, which starts out as zeroes. */
static guint
find_or_add (GArray *array, FdIdMap *ids, guint64 key)
{
  FdId id = fd_id_map_lookup (ids, key);

  if (id == FD_NONE) {
    id = array->len;
    fd_id_map_insert (ids, key, id);
    g_array_set_size (array, id + 1);
  }
  return id;
}

static void
walk_run (Side *self, const FdTreeRun *run, PassageFunc func)
{
  const FdProfile *profile = run->profile;
  g_autofree double *ends = fd_weigh_stacks (profile);
  g_autofree double *totals = g_memdup2 (ends, profile->stacks.n * sizeof (double));
  g_autofree FdId *known = g_new (FdId, profile->stacks.n); /* The lowest function that is not extra. */
  g_autofree guint8 *n_extra = g_new0 (guint8, profile->stacks.n);

  for (FdId stack = profile->stacks.n - 1; stack > FD_ROOT; stack--)
    totals[profile->stacks.parent[stack]] += totals[stack];

  known[FD_ROOT] = FD_NOBODY;
  for (FdId stack = 1; stack < profile->stacks.n; stack++) {
    FdId parent = profile->stacks.parent[stack];
    FdId function = fd_tree_run_function_of_stack (run, stack);
    gboolean is_extra = fd_side_graph_may_hide (self->other, known[parent], function);

    known[stack] = is_extra ? known[parent] : function;
    n_extra[stack] = is_extra ? (guint8) MIN (n_extra[parent] + 1, LONGEST_DETOUR + 1) : 0;

    Passage passage = { run,
                        n_extra,
                        is_extra ? stack : parent,
                        known[parent],
                        is_extra ? FD_NOBODY : function,
                        self->own->unit * (is_extra ? ends : totals)[stack] };
    if (passage.weight > 0 && n_extra[passage.stack] > 0)
      func (self, &passage);
  }
}

static void
walk (Side *self, FdSide side, PassageFunc func)
{
  for (guint r = 0; r < self->draft->runs->len; r++)
    if (fd_tree_draft_get_run (self->draft, r)->side == side)
      walk_run (self, fd_tree_draft_get_run (self->draft, r), func);
}

static Detour *
get_detour (Side *self, const Passage *passage)
{
  guint id = find_or_add (self->detours, &self->detour_ids, fd_id_pair (passage->upper, passage->lower));

  return &g_array_index (self->detours, Detour, id);
}

/* Whether the last extra frame, and no other, is the upper function again. That is a part which the compiler
 * split off, or inlined code to which perf gave its host's name. More such frames are recursion. */
static gboolean
ends_in_upper (const Passage *passage)
{
  FdId stack = passage->stack;

  for (guint i = 0; i < passage->n_extra[passage->stack];
       i++, stack = passage->run->profile->stacks.parent[stack])
    if ((fd_tree_run_function_of_stack (passage->run, stack) == passage->upper) != (i == 0))
      return FALSE;
  return TRUE;
}

static void
add_to_detour (Side *self, const Passage *passage)
{
  Detour *detour = get_detour (self, passage);

  detour->weight += passage->weight;
  if (ends_in_upper (passage))
    detour->through_itself += passage->weight;
}

/* The part of a detour's weight that the other side has on the direct way. */
static double
explain_detour (Side *self, const Passage *passage)
{
  const Detour *detour = get_detour (self, passage);
  double here = fd_side_graph_weight (self->own, passage->upper, passage->lower) - detour->through_itself;
  double there = fd_side_graph_weight (self->other, passage->upper, passage->lower);
  double surplus = there - here;
  double noise = sqrt (fmax (here, 0) * (self->own->period + self->other->period));
  double part = surplus / detour->weight;

  if (surplus < LEAST_SURPLUS * noise)
    return 0;
  if (passage->lower != FD_NOBODY && surplus > here && part * LARGEST_GROWTH >= 1)
    return 1;
  return CLAMP (part, 0, 1);
}

static void
add_to_extras (Side *self, const Passage *passage)
{
  double explained = passage->n_extra[passage->stack] <= LONGEST_DETOUR ? explain_detour (self, passage) : 0;
  FdId stack = passage->stack;

  for (guint i = 0; i < passage->n_extra[passage->stack];
       i++, stack = passage->run->profile->stacks.parent[stack]) {
    FdId function = fd_tree_run_function_of_stack (passage->run, stack);
    FdId caller = fd_side_graph_has (self->other, function) ? passage->upper : ANY_CALLER;
    guint id = find_or_add (self->extras, &self->extra_ids, fd_id_pair (caller, function));
    Extra *extra = &g_array_index (self->extras, Extra, id);
    Place place = i == 0 && passage->lower == FD_NOBODY ? IN_OWN_CODE : IN_CALLS;

    extra->caller = caller;
    extra->function = function;
    extra->weight[place] += passage->weight;
    extra->explained[place] += passage->weight * explained;
    if (passage->weight > extra->main_weight) {
      extra->main_weight = passage->weight;
      extra->main_caller = passage->upper;
    }
  }
}

static gboolean
is_explained (const Extra *extra, Place place)
{
  return extra->explained[place] > extra->weight[place] / 2;
}

static void
add_match (FdTreeDraft *draft, const Extra *extra, FdSide side, gboolean is_wrapper)
{
  static const FdMatchKind inlining[FD_N_SIDES] = { FD_MATCH_INLINED, FD_MATCH_OUTLINED };
  static const FdMatchKind wrapping[FD_N_SIDES] = { FD_MATCH_WRAPPER_REMOVED, FD_MATCH_WRAPPER_ADDED };
  FdMatch match = { .kind = (is_wrapper ? wrapping : inlining)[side], .function = extra->function };

  match.names[side] = fd_function_index_get_name (draft->index, extra->function);
  if (extra->main_caller != FD_NOBODY)
    match.caller = fd_function_index_get_name (draft->index, extra->main_caller);

  /* A function under itself is a part that the compiler split off, which its spelling already tells. */
  if (extra->main_caller != extra->function)
    g_array_append_val (draft->matches, match);
}

static void
judge (const Side *self, FdTreeDraft *draft, FdSide side, const Extra *extra, FdIdMap *splices)
{
  double own_code = extra->weight[IN_OWN_CODE];
  double weight = own_code + extra->weight[IN_CALLS];
  double explained = extra->explained[IN_OWN_CODE] + extra->explained[IN_CALLS];
  gboolean is_new_work = !is_explained (extra, IN_OWN_CODE) && own_code >= COSTLY_SHARE * self->own->total;

  if (weight < self->own->notable || explained <= weight / 2 ||
      fd_tree_draft_is_unmatched (draft, extra->function))
    return;
  fd_id_map_insert (splices, fd_id_pair (extra->caller, extra->function),
                    is_new_work ? SPLICE_CALLS : SPLICE_WHOLE);
  add_match (draft, extra, side, is_new_work || own_code < THIN * weight);
}

static gboolean
has_notable_extra (const FdSideGraph *own, const FdSideGraph *other)
{
  for (guint i = 0; i < own->edges->len; i++) {
    const FdSideEdge *edge = fd_side_graph_get_edge (own, i);

    if (edge->callee != FD_NOBODY && fd_side_graph_may_hide (other, edge->caller, edge->callee) &&
        (fd_side_graph_has (other, edge->callee) ? edge->weight : own->entered[edge->callee]) >= own->notable)
      return TRUE;
  }
  return FALSE;
}

static void
find_splices (FdTreeDraft *draft, const FdSideGraph graphs[FD_N_SIDES], FdSide side, FdIdMap *splices)
{
  g_autoptr (GArray) detours = g_array_new (FALSE, TRUE, sizeof (Detour));
  g_autoptr (GArray) extras = g_array_new (FALSE, TRUE, sizeof (Extra));
  Side self = { draft, &graphs[side], &graphs[fd_other_side (side)], detours, { 0 }, extras, { 0 } };

  if (!has_notable_extra (self.own, self.other))
    return;

  walk (&self, side, add_to_detour);
  walk (&self, side, add_to_extras);
  for (guint i = 0; i < extras->len; i++)
    judge (&self, draft, side, &g_array_index (extras, Extra, i), splices);
  fd_id_map_clear (&self.detour_ids);
  fd_id_map_clear (&self.extra_ids);
}

static void
apply_splices (FdTreeDraft *draft, const FdIdMap *splices)
{
  g_autofree FdId *for_calls = g_new0 (FdId, draft->trie.n);
  g_autofree FdId *moved = g_new0 (FdId, draft->trie.n);
  FdTrie trie;

  fd_trie_init (&trie);
  for (FdId node = 1; node < draft->trie.n; node++) {
    FdId parent = for_calls[draft->trie.parent[node]];
    FdId function = draft->trie.key[node];
    FdId splice = MIN (fd_id_map_lookup (splices, fd_id_pair (ANY_CALLER, function)),
                       fd_id_map_lookup (splices, fd_id_pair (trie.key[parent], function)));

    moved[node] =
        splice == SPLICE_WHOLE && parent != FD_ROOT ? parent : fd_trie_child (&trie, parent, function);
    for_calls[node] = splice == FD_NONE ? moved[node] : parent;
  }
  fd_tree_draft_replace (draft, &trie, moved);
}

void
fd_splice_extra_frames (FdTreeDraft *draft, const FdSideGraph graphs[FD_N_SIDES])
{
  g_auto (FdIdMap) splices = { 0 };

  for (FdSide side = 0; side < FD_N_SIDES; side++)
    find_splices (draft, graphs, side, &splices);
  if (splices.size > 0)
    apply_splices (draft, &splices);
}
