/* Who calls whom on one side, which is the evidence for matching. */

#include "analysis/matching/fd-side-graph.h"

#include "analysis/tree/fd-sample-period.h"
#include "base/fd-zeroed.h"
#include "model/fd-function-traits.h"
#include "stats/fd-statistics.h"

#include <math.h>

#define NOTABLE_SHARE 0.0025

/* Chance puts so many samples all on one side once in 256 times. */
#define NOTABLE_SAMPLES 8

#define MOST_PENDING_BITS 16
#define HASH_FACTOR G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)

double *
fd_weigh_stacks (const FdProfile *profile)
{
  double *weights = fd_new_zeroed (double, profile->stacks.n);

  for (FdId i = 0; i < profile->samples.n; i++)
    weights[profile->samples.stack[i]] += fabs (profile->metrics[profile->default_metric].weights[i]);
  return weights;
}

static inline void
add_edge (FdSideGraph *self, FdId caller, FdId callee, double weight)
{
  FdId id = fd_id_map_lookup (&self->edge_ids, fd_id_pair (caller, callee));

  if (id != FD_NONE) {
    g_array_index (self->edges, FdSideEdge, id).weight += weight;
  } else {
    fd_id_map_insert (&self->edge_ids, fd_id_pair (caller, callee), self->edges->len);
    g_array_append_vals (self->edges, &(FdSideEdge){ caller, callee, weight }, 1);
  }
}

static void
flush (FdSideGraph *self, const FdSideEdge *edge)
{
  if (edge->weight > 0)
    add_edge (self, edge->caller, edge->callee, edge->weight);
}

/* A large tree repeats a few thousand edges a million times. Adding them up in a sparse table, where a
 * newcomer evicts what it meets, saves the map's probing and its second memory access. */
static inline void
add_pending (FdSideGraph *self, FdSideEdge *pending, guint n_bits, FdSideEdge edge)
{
  FdSideEdge *slot = &pending[fd_id_pair (edge.caller, edge.callee) * HASH_FACTOR >> (64 - n_bits)];

  if (slot->caller == edge.caller && slot->callee == edge.callee) {
    slot->weight += edge.weight;
  } else {
    flush (self, slot);
    *slot = edge;
  }
}

static void
add_run (FdSideGraph *self, const FdTreeRun *run)
{
  const FdProfile *profile = run->profile;
  g_autofree double *weights = fd_weigh_stacks (profile);
  g_autofree double *own = g_new0 (double, profile->n_functions);
  g_autofree FdId *functions = fd_tree_run_map_locations (run);
  const FdId *locations = profile->stacks.location;
  guint n_bits = MIN (g_bit_storage (profile->stacks.n), MOST_PENDING_BITS);
  g_autofree FdSideEdge *pending = g_new0 (FdSideEdge, 1U << n_bits);

  for (FdId i = 0; i < profile->samples.n; i++)
    if (profile->samples.stack[i] != FD_ROOT)
      own[fd_profile_function_of_stack (profile, profile->samples.stack[i])] +=
          fabs (profile->metrics[profile->default_metric].weights[i]);
  for (FdId i = 0; i < profile->n_functions; i++)
    flush (self, &(FdSideEdge){ run->functions[i], FD_NOBODY, own[i] });

  for (FdId stack = profile->stacks.n - 1; stack > FD_ROOT; stack--) {
    FdId parent = profile->stacks.parent[stack];
    FdId caller = parent == FD_ROOT ? FD_NOBODY : functions[locations[parent]];

    weights[parent] += weights[stack];
    add_pending (self, pending, n_bits, (FdSideEdge){ caller, functions[locations[stack]], weights[stack] });
  }
  for (guint i = 0; i < 1U << n_bits; i++)
    flush (self, &pending[i]);
  self->total += weights[FD_ROOT];
}

static void
add_up_functions (FdSideGraph *self)
{
  g_free (self->entered);
  self->entered = g_new0 (double, self->n_functions);
  for (guint i = 0; i < self->edges->len; i++) {
    const FdSideEdge *edge = fd_side_graph_get_edge (self, i);

    if (edge->callee != FD_NOBODY && edge->callee != edge->caller)
      self->entered[edge->callee] += edge->weight;
  }
}

static void
find_traits (FdSideGraph *self, const FdFunctionIndex *index)
{
  g_free (self->is_trap);
  g_free (self->is_nameless);
  self->is_trap = g_new (guint8, self->n_functions);
  self->is_nameless = g_new (guint8, self->n_functions);
  for (FdId id = 0; id < self->n_functions; id++) {
    const FdFunction *function = fd_function_index_get (index, id);

    self->is_trap[id] = fd_function_is_interrupt (function) || fd_function_is_page_fault (function);
    self->is_nameless[id] = (guint8) fd_function_is_nameless (function);
  }
}

static void
multiply (FdSideGraph *self, double factor)
{
  for (guint i = 0; i < self->edges->len; i++)
    g_array_index (self->edges, FdSideEdge, i).weight *= factor;
  self->total *= factor;
  self->unit *= factor;
  self->period *= factor;
  self->notable = fmax (NOTABLE_SAMPLES * self->period, NOTABLE_SHARE * self->total);
  add_up_functions (self);
}

void
fd_side_graph_init (FdSideGraph *self, const FdTreeDraft *draft, FdSide side)
{
  guint n_runs = 0;

  *self = (FdSideGraph){ .edges = g_array_new (FALSE, FALSE, sizeof (FdSideEdge)),
                         .n_functions = fd_function_index_size (draft->index),
                         .unit = 1 };
  for (guint r = 0; r < draft->runs->len; r++) {
    const FdTreeRun *run = fd_tree_draft_get_run (draft, r);

    if (run->side == side) {
      add_run (self, run);
      self->period =
          fmax (self->period,
                fd_sample_period (run->profile, &run->profile->metrics[run->profile->default_metric]));
      n_runs++;
    }
  }
  multiply (self, 1.0 / n_runs);
  find_traits (self, draft->index);
}

void
fd_side_graph_clear (FdSideGraph *self)
{
  g_array_unref (self->edges);
  fd_id_map_clear (&self->edge_ids);
  g_free (self->entered);
  g_free (self->is_trap);
  g_free (self->is_nameless);
}

void
fd_side_graph_rename (FdSideGraph *self, const FdFunctionIndex *index, const FdIdMap *renaming)
{
  g_autoptr (GArray) old = self->edges;

  self->edges = g_array_new (FALSE, FALSE, sizeof (FdSideEdge));
  self->n_functions = fd_function_index_size (index);
  fd_id_map_clear (&self->edge_ids);
  for (guint i = 0; i < old->len; i++) {
    const FdSideEdge *edge = &g_array_index (old, FdSideEdge, i);

    add_edge (self, fd_follow_renaming (renaming, edge->caller), fd_follow_renaming (renaming, edge->callee),
              edge->weight);
  }
  add_up_functions (self);
  find_traits (self, index);
}

double
fd_side_graph_weight (const FdSideGraph *self, FdId caller, FdId callee)
{
  FdId id = fd_id_map_lookup (&self->edge_ids, fd_id_pair (caller, callee));

  return id != FD_NONE ? fd_side_graph_get_edge (self, id)->weight : 0;
}

/* For each function, its own code and the calls that the other side may have inlined. */
static double *
weigh_bodies (const FdSideGraph *self, const FdSideGraph *other)
{
  double *bodies = g_new0 (double, self->n_functions);

  for (guint i = 0; i < self->edges->len; i++) {
    const FdSideEdge *edge = fd_side_graph_get_edge (self, i);

    if (edge->caller != FD_NOBODY && edge->caller != edge->callee &&
        (edge->callee == FD_NOBODY || fd_side_graph_may_hide (other, edge->caller, edge->callee)))
      bodies[edge->caller] += edge->weight;
  }
  return bodies;
}

void
fd_side_graphs_level (FdSideGraph graphs[FD_N_SIDES])
{
  g_autofree double *before = weigh_bodies (&graphs[FD_BEFORE], &graphs[FD_AFTER]);
  g_autofree double *after = weigh_bodies (&graphs[FD_AFTER], &graphs[FD_BEFORE]);
  g_autoptr (GArray) ratios = g_array_new (FALSE, FALSE, sizeof (FdWeighted));

  for (FdId function = 0; function < graphs[FD_BEFORE].n_functions; function++) {
    FdWeighted ratio = { log (before[function] / after[function]), 1 };

    if (before[function] > graphs[FD_BEFORE].notable && after[function] > graphs[FD_AFTER].notable)
      g_array_append_val (ratios, ratio);
  }

  /* One or two functions may well be those that changed. */
  if (ratios->len > 2)
    multiply (&graphs[FD_AFTER], exp (fd_weighted_median (ratios)));
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    graphs[side].notable = fmax (graphs[side].notable, NOTABLE_SAMPLES * graphs[fd_other_side (side)].period);
}
