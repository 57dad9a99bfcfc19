/* A call graph says what g cost when f called it, but not how that part of g divided among g's callees. So we
 * assume that a function behaves alike for all its callers: each path that arrives at it gets a share of its
 * self cost and of each of its calls.
 *
 * A few thousand functions have millions of paths. A path whose part is too small to see leaves it to the
 * widest path to the same function, so no cost is lost and no function disappears. */

#include "formats/readers/callgrind/fd-estimated-tree.h"

#include "formats/readers/callgrind/fd-cost-graph.h"
#include "model/fd-limits.h"

#include <math.h>

/* Of a metric's total. */
#define SMALLEST_PATH 2e-6
#define SMALLEST_ROOT 1e-4

/* Writers round each figure by itself, so a function's calls may fall short of its cost by this much. */
#define ROUNDING_SHARE 0.01

/* Effort counts the values of paths. Past its limit, only the widest path to each function is followed. The
 * limit grows with the file, so that a small one cannot make a huge tree. Graphviz has four paths for each
 * call. */
#define PATHS_PER_CALL 128
#define HARMLESS_PATHS 16384
#define MAX_EFFORT ((gsize) 4 << 20)

/* A path into a unit. */
typedef struct {
  FdId stack;      /* That of the caller. */
  FdId vertex;     /* The member that it calls. */
  double width;    /* The largest of its shares. */
  double shares[]; /* Of the unit's cost, in each metric. */
} Arrival;

typedef struct {
  const FdCallgrindCosts *costs;
  FdCostGraph *graph;
  FdId thread;
  double totals[FD_MAX_METRICS];
  GPtrArray **arrivals; /* Of each unit, until it is placed. */
  GArray **stacks;      /* Of each vertex, while its unit is placed: one for each arrival. */
  gsize effort, effort_limit;
  gboolean has_guessed;
} Estimate;

/* A call within a unit, from a member that is placed already. */
typedef struct {
  FdId stack;
  FdId vertex;
  double cost;
} Candidate;

static guint
count_members (const FdCostGraph *graph, FdId unit)
{
  return graph->first_member[unit + 1] - graph->first_member[unit];
}

/* The largest fraction of a total that any of the values is. */
static double
size_of (const Estimate *self, const double *values)
{
  double size = 0;

  for (guint i = 0; i < self->graph->n_metrics; i++)
    if (self->totals[i] > 0)
      size = MAX (size, fabs (values[i]) / self->totals[i]);
  return size;
}

static gboolean
is_worth_following (const Estimate *self, const Arrival *arrival, double size)
{
  return arrival->width * size >= SMALLEST_PATH && self->effort < self->effort_limit;
}

/* The share of a unit that no call pays for. A thread's work hangs under clone(), which is cheap to call. */
static double
unpaid_share (const Estimate *self, FdId unit, guint metric)
{
  double entering = fd_cost_graph_at (self->graph, self->graph->entering, unit)[metric];
  double own = fd_cost_graph_at (self->graph, self->graph->own, unit)[metric];

  if (entering <= 0)
    return 1;
  return own - entering > MAX (ROUNDING_SHARE * own, SMALLEST_ROOT * self->totals[metric])
             ? 1 - entering / own
             : 0;
}

static Arrival *
add_arrival (Estimate *self, FdId stack, FdId vertex)
{
  Arrival *arrival = g_malloc0 (sizeof (Arrival) + self->graph->n_metrics * sizeof (double));

  arrival->stack = stack;
  arrival->vertex = vertex;
  g_ptr_array_add (self->arrivals[self->graph->unit[vertex]], arrival);
  self->effort += self->graph->n_metrics;
  return arrival;
}

/* The member whose calls cost most is taken to be the outermost. */
static FdId
outermost_member (const FdCostGraph *graph, FdId unit)
{
  FdId outermost = FD_NONE;
  double most = -HUGE_VAL;

  for (guint i = graph->first_member[unit]; i < graph->first_member[unit + 1]; i++) {
    FdId member = graph->members[i];
    double cost = *fd_cost_graph_at (graph, graph->self, member);

    for (guint edge = graph->first_edge[member]; edge < graph->first_edge[member + 1]; edge++)
      cost += graph->callee[edge] != member ? *fd_cost_graph_at (graph, graph->cost, edge) : 0;
    if (cost > most) {
      most = cost;
      outermost = member;
    }
  }
  return outermost;
}

static void
add_root (Estimate *self, FdId unit)
{
  const double *own = fd_cost_graph_at (self->graph, self->graph->own, unit);
  Arrival *root = NULL;

  for (guint i = 0; i < self->graph->n_metrics; i++) {
    double share = unpaid_share (self, unit, i);

    if (share > 0 && own[i] != 0) {
      root = root ? root : add_arrival (self, FD_ROOT, outermost_member (self->graph, unit));
      root->shares[i] = share;
    }
  }
}

static int
compare_widths (gconstpointer a, gconstpointer b)
{
  const Arrival *first = *(Arrival *const *) a;
  const Arrival *second = *(Arrival *const *) b;

  return (first->width < second->width) - (first->width > second->width);
}

static void
sort_arrivals (const Estimate *self, GPtrArray *arrivals)
{
  for (guint i = 0; i < arrivals->len; i++) {
    Arrival *arrival = arrivals->pdata[i];

    for (guint metric = 0; metric < self->graph->n_metrics; metric++)
      arrival->width = MAX (arrival->width, arrival->shares[metric]);
  }
  g_ptr_array_sort (arrivals, compare_widths);
}

static int
compare_candidates (gconstpointer a, gconstpointer b, gpointer unused)
{
  const Candidate *first = a;
  const Candidate *second = b;

  return (first->cost < second->cost) - (first->cost > second->cost);
}

/* Gives a member its stack for one arrival, and proposes its callees within the unit. */
static void
place_member (Estimate *self, FdId caller_stack, FdId vertex, GSequence *candidates)
{
  const FdCostGraph *graph = self->graph;
  FdLocation location = { .function = fd_callgrind_context (self->costs, vertex)->function,
                          .mapping = FD_NONE };
  FdId stack = fd_builder_push (self->costs->builder, caller_stack,
                                fd_builder_location (self->costs->builder, &location));

  g_array_append_val (self->stacks[vertex], stack);
  for (guint edge = graph->first_edge[vertex]; candidates && edge < graph->first_edge[vertex + 1]; edge++) {
    Candidate candidate = { stack, graph->callee[edge], *fd_cost_graph_at (graph, graph->cost, edge) };

    if (graph->unit[candidate.vertex] == graph->unit[vertex])
      g_sequence_insert_sorted (candidates, g_memdup2 (&candidate, sizeof candidate), compare_candidates,
                                NULL);
    self->effort += graph->n_metrics;
  }
}

/* Places each member of a circle once, along the costliest calls from the one that the path arrives at. */
static void
place_circle (Estimate *self, const Arrival *arrival)
{
  g_autoptr (GSequence) candidates = g_sequence_new (g_free);
  guint n_placed_before = self->stacks[arrival->vertex]->len;

  place_member (self, arrival->stack, arrival->vertex, candidates);
  while (!g_sequence_is_empty (candidates)) {
    GSequenceIter *first = g_sequence_get_begin_iter (candidates);
    Candidate best = *(Candidate *) g_sequence_get (first);

    g_sequence_remove (first);
    if (self->stacks[best.vertex]->len == n_placed_before)
      place_member (self, best.stack, best.vertex, candidates);
  }
  self->has_guessed = TRUE;
}

static void
place_arrivals (Estimate *self, FdId unit)
{
  GPtrArray *arrivals = self->arrivals[unit];
  guint n_members = count_members (self->graph, unit);
  double member_size = size_of (self, fd_cost_graph_at (self->graph, self->graph->own, unit)) / n_members;

  for (guint i = 0; i < arrivals->len; i++) {
    const Arrival *arrival = arrivals->pdata[i];

    if (n_members == 1)
      place_member (self, arrival->stack, arrival->vertex, NULL);
    else if (i == 0 || is_worth_following (self, arrival, member_size))
      place_circle (self, arrival);
    else
      break;
  }
}

/* Going from the narrowest to the widest, each takes a whole number and the widest takes what is left. */
static void
divide_self_cost (Estimate *self, FdId vertex, GPtrArray *arrivals)
{
  const double *cost = fd_cost_graph_at (self->graph, self->graph->self, vertex);
  double due[FD_MAX_METRICS] = { 0 };

  for (guint i = self->stacks[vertex]->len; i-- > 0;) {
    const Arrival *arrival = arrivals->pdata[i];
    FdId stack = g_array_index (self->stacks[vertex], FdId, i);
    FdId sample = FD_NONE;

    for (guint metric = 0; metric < self->graph->n_metrics; metric++) {
      double given = round (due[metric]);

      due[metric] = i > 0 ? due[metric] + arrival->shares[metric] * cost[metric] : cost[metric];
      if (round (due[metric]) == given)
        continue;
      if (sample == FD_NONE)
        sample = fd_builder_add_sample (self->costs->builder, stack, self->thread, FD_NO_TIME);
      fd_builder_add_weight (self->costs->builder, sample, metric, round (due[metric]) - given);
    }
  }
}

static void
divide_call (Estimate *self, FdId vertex, guint edge, GPtrArray *arrivals)
{
  const FdCostGraph *graph = self->graph;
  const GArray *stacks = self->stacks[vertex];
  const double *cost = fd_cost_graph_at (graph, graph->cost, edge);
  FdId callee = graph->callee[edge];
  const double *entering = fd_cost_graph_at (graph, graph->entering, graph->unit[callee]);
  Arrival *widest = add_arrival (self, g_array_index (stacks, FdId, 0), callee);
  double whole[FD_MAX_METRICS];

  for (guint i = 0; i < graph->n_metrics; i++) {
    double paid = 1 - unpaid_share (self, graph->unit[callee], i);

    whole[i] = widest->shares[i] = entering[i] > 0 ? paid * CLAMP (cost[i] / entering[i], 0, 1) : 0;
  }
  for (guint i = 1; i < stacks->len && is_worth_following (self, arrivals->pdata[i], size_of (self, cost));
       i++) {
    const Arrival *from = arrivals->pdata[i];
    Arrival *arrival = add_arrival (self, g_array_index (stacks, FdId, i), callee);

    for (guint metric = 0; metric < graph->n_metrics; metric++) {
      arrival->shares[metric] = MIN (from->shares[metric] * whole[metric], widest->shares[metric]);
      widest->shares[metric] -= arrival->shares[metric];
    }
  }
  self->has_guessed |= stacks->len > 1;
}

static void
divide_costs (Estimate *self, FdId vertex)
{
  const FdCostGraph *graph = self->graph;
  GPtrArray *arrivals = self->arrivals[graph->unit[vertex]];

  divide_self_cost (self, vertex, arrivals);
  for (guint edge = graph->first_edge[vertex]; edge < graph->first_edge[vertex + 1]; edge++)
    if (graph->unit[graph->callee[edge]] != graph->unit[vertex])
      divide_call (self, vertex, edge, arrivals);
}

static void
place_unit (Estimate *self, FdId unit)
{
  const FdId *members = &self->graph->members[self->graph->first_member[unit]];
  guint n_members = count_members (self->graph, unit);

  add_root (self, unit);
  if (self->arrivals[unit]->len == 0)
    add_arrival (self, FD_ROOT, members[0]);
  sort_arrivals (self, self->arrivals[unit]);

  for (guint i = 0; i < n_members; i++)
    self->stacks[members[i]] = g_array_new (FALSE, FALSE, sizeof (FdId));
  place_arrivals (self, unit);
  for (guint i = 0; i < n_members; i++) {
    divide_costs (self, members[i]);
    g_array_unref (self->stacks[members[i]]);
  }
  g_ptr_array_unref (self->arrivals[unit]);
}

void
fd_add_estimated_tree (const FdCallgrindCosts *costs, FdId thread)
{
  g_autoptr (FdCostGraph) graph = fd_cost_graph_new (costs, FD_VERTEX_PER_CONTEXT);
  g_autofree GPtrArray **arrivals = g_new0 (GPtrArray *, graph->n_units);
  g_autofree GArray **stacks = g_new0 (GArray *, graph->n_vertices);
  gsize n_calls = graph->first_edge[graph->n_vertices];
  Estimate self = {
    .costs = costs,
    .graph = graph,
    .thread = thread,
    .arrivals = arrivals,
    .stacks = stacks,
    .effort_limit = MIN ((HARMLESS_PATHS + PATHS_PER_CALL * n_calls) * graph->n_metrics, MAX_EFFORT),
  };

  for (FdId vertex = 0; vertex < graph->n_vertices; vertex++)
    for (guint i = 0; i < graph->n_metrics; i++)
      self.totals[i] += fabs (fd_cost_graph_at (graph, graph->self, vertex)[i]);
  for (FdId unit = 0; unit < graph->n_units; unit++)
    arrivals[unit] = g_ptr_array_new_with_free_func (g_free);
  for (FdId unit = graph->n_units; unit-- > 0;)
    place_unit (&self, unit);

  if (n_calls > 0 && (self.has_guessed || !costs->names_have_callers))
    fd_builder_mark_estimated (costs->builder);
}
