/* Finds the circles of a call graph, and the inclusive costs that do not count them twice. */

#include "formats/readers/callgrind/fd-cost-graph.h"

#include "model/fd-limits.h"

/* The state of Tarjan's search for strongly connected components, with its recursion as an array. */
typedef struct {
  guint *order;  /* When each vertex was reached, from 1. */
  guint *lowest; /* The earliest unfinished vertex that it leads to. */
  guint *next_edge;
  FdId *path, *unfinished;
  guint n_reached, depth, n_unfinished;
} Search;

static double *
new_values (const FdCostGraph *self, guint count)
{
  return g_new0 (double, (gsize) count * self->n_metrics);
}

static void
add_values (const FdCostGraph *self, double *sums, FdId id, const double *values)
{
  for (guint i = 0; i < self->n_metrics; i++)
    fd_cost_graph_at (self, sums, id)[i] += values[i];
}

static FdId
vertex_of (const FdCallgrindCosts *costs, FdVertexKind kind, FdId context)
{
  return kind == FD_VERTEX_PER_NAME ? fd_callgrind_context (costs, context)->namesake : context;
}

static guint64
edge_key (const FdCallgrindCosts *costs, FdVertexKind kind, const FdCallgrindRow *row)
{
  return fd_id_pair (vertex_of (costs, kind, row->context), vertex_of (costs, kind, row->callee));
}

/* Sets `first_edge`, and has `ranks` tell which of its caller's edges each one is. */
static void
count_edges (FdCostGraph *self, const FdCallgrindCosts *costs, FdVertexKind kind, FdIdMap *ranks)
{
  self->first_edge = g_new0 (guint, self->n_vertices + 1);
  for (guint i = 0; i < costs->rows->len; i++) {
    const FdCallgrindRow *row = fd_callgrind_row (costs, i);

    if (row->callee != FD_NONE && fd_id_map_lookup (ranks, edge_key (costs, kind, row)) == FD_NONE)
      fd_id_map_insert (ranks, edge_key (costs, kind, row),
                        self->first_edge[vertex_of (costs, kind, row->context) + 1]++);
  }
  for (FdId vertex = 0; vertex < self->n_vertices; vertex++)
    self->first_edge[vertex + 1] += self->first_edge[vertex];
}

static void
add_rows (FdCostGraph *self, const FdCallgrindCosts *costs, FdVertexKind kind)
{
  g_auto (FdIdMap) ranks = { 0 };

  count_edges (self, costs, kind, &ranks);
  self->self = new_values (self, self->n_vertices);
  self->callee = g_new0 (FdId, self->first_edge[self->n_vertices]);
  self->cost = new_values (self, self->first_edge[self->n_vertices]);

  for (guint i = 0; i < costs->rows->len; i++) {
    const FdCallgrindRow *row = fd_callgrind_row (costs, i);
    FdId vertex = vertex_of (costs, kind, row->context);

    if (row->callee == FD_NONE) {
      add_values (self, self->self, vertex, fd_callgrind_values (costs, i));
    } else {
      guint edge = self->first_edge[vertex] + fd_id_map_lookup (&ranks, edge_key (costs, kind, row));

      self->callee[edge] = vertex_of (costs, kind, row->callee);
      add_values (self, self->cost, edge, fd_callgrind_values (costs, i));
    }
  }
}

static void
reach (FdCostGraph *self, Search *search, FdId vertex)
{
  search->order[vertex] = search->lowest[vertex] = ++search->n_reached;
  search->next_edge[vertex] = self->first_edge[vertex];
  search->path[search->depth++] = vertex;
  search->unfinished[search->n_unfinished++] = vertex;
  self->unit[vertex] = FD_NONE;
}

/* Makes a unit of `first` and all the unfinished vertices that were reached after it. */
static void
close_unit (FdCostGraph *self, Search *search, FdId first)
{
  guint end = self->first_member[self->n_units];

  while (self->unit[first] == FD_NONE) {
    FdId member = search->unfinished[--search->n_unfinished];

    self->unit[member] = self->n_units;
    self->members[end++] = member;
  }
  self->first_member[++self->n_units] = end;
}

/* An edge to a new vertex is looked at twice: to go down it, and after coming back. */
static void
take_step (FdCostGraph *self, Search *search)
{
  FdId vertex = search->path[search->depth - 1];

  if (search->next_edge[vertex] == self->first_edge[vertex + 1]) {
    search->depth--;
    if (search->lowest[vertex] == search->order[vertex])
      close_unit (self, search, vertex);
    return;
  }

  FdId callee = self->callee[search->next_edge[vertex]];
  if (search->order[callee] == 0) {
    reach (self, search, callee);
    return;
  }
  if (self->unit[callee] == FD_NONE)
    search->lowest[vertex] = MIN (search->lowest[vertex], search->lowest[callee]);
  search->next_edge[vertex]++;
}

static void
find_units (FdCostGraph *self)
{
  g_autofree guint *order = g_new0 (guint, self->n_vertices);
  g_autofree guint *lowest = g_new0 (guint, self->n_vertices);
  g_autofree guint *next_edge = g_new0 (guint, self->n_vertices);
  g_autofree FdId *path = g_new0 (FdId, self->n_vertices);
  g_autofree FdId *unfinished = g_new0 (FdId, self->n_vertices);
  Search search = {
    .order = order, .lowest = lowest, .next_edge = next_edge, .path = path, .unfinished = unfinished
  };

  self->unit = g_new0 (FdId, self->n_vertices);
  self->members = g_new0 (FdId, self->n_vertices);
  self->first_member = g_new0 (guint, self->n_vertices + 1);
  for (FdId vertex = 0; vertex < self->n_vertices; vertex++) {
    if (order[vertex] == 0)
      reach (self, &search, vertex);
    while (search.depth > 0)
      take_step (self, &search);
  }
}

static void
add_up_units (FdCostGraph *self)
{
  self->entering = new_values (self, self->n_units);
  self->own = new_values (self, self->n_units);

  for (FdId vertex = 0; vertex < self->n_vertices; vertex++) {
    add_values (self, self->own, self->unit[vertex], fd_cost_graph_at (self, self->self, vertex));
    for (guint edge = self->first_edge[vertex]; edge < self->first_edge[vertex + 1]; edge++) {
      FdId target = self->unit[self->callee[edge]];

      if (target != self->unit[vertex]) {
        add_values (self, self->own, self->unit[vertex], fd_cost_graph_at (self, self->cost, edge));
        add_values (self, self->entering, target, fd_cost_graph_at (self, self->cost, edge));
      }
    }
  }
}

FdCostGraph *
fd_cost_graph_new (const FdCallgrindCosts *costs, FdVertexKind kind)
{
  FdCostGraph *self = g_new0 (FdCostGraph, 1);

  self->n_metrics = costs->n_metrics;
  self->n_vertices = costs->contexts->len;
  add_rows (self, costs, kind);
  find_units (self);
  add_up_units (self);
  return self;
}

void
fd_cost_graph_free (FdCostGraph *self)
{
  g_free (self->self);
  g_free (self->unit);
  g_free (self->first_edge);
  g_free (self->callee);
  g_free (self->cost);
  g_free (self->first_member);
  g_free (self->members);
  g_free (self->entering);
  g_free (self->own);
  g_free (self);
}

/* A function's inclusive value is its self cost and that of its calls, unless a call leads back to it.
 * Valgrind names the deeper activations apart, and a call to itself is plain to see. For any other circle the
 * file does not have the answer, and we take the most that it can be: the cost of the circle as a whole. */

/* For each vertex, how much its calls within its unit may add to its inclusive value. */
static double *
new_allowances (const FdCostGraph *graph, const FdCallgrindCosts *costs)
{
  double *allowances = g_new0 (double, (gsize) graph->n_vertices * graph->n_metrics);

  for (FdId vertex = 0; vertex < graph->n_vertices; vertex++) {
    for (guint i = 0; i < graph->n_metrics; i++) {
      double known = fd_callgrind_context (costs, vertex)->inclusive;
      double rest = (known > 0 ? known : fd_cost_graph_at (graph, graph->own, graph->unit[vertex])[i]) -
                    fd_cost_graph_at (graph, graph->self, vertex)[i];

      for (guint edge = graph->first_edge[vertex]; edge < graph->first_edge[vertex + 1]; edge++)
        if (graph->unit[graph->callee[edge]] != graph->unit[vertex])
          rest -= fd_cost_graph_at (graph, graph->cost, edge)[i];
      fd_cost_graph_at (graph, allowances, vertex)[i] = MAX (rest, 0);
    }
  }
  return allowances;
}

/* What is past the allowance becomes a nested row of its own, so that the call's cost still adds up. */
static void
add_call_within_unit (const FdCallgrindCosts *costs, FdCost cost, const double *values, double *allowance)
{
  double counted[FD_MAX_METRICS] = { 0 };
  double excess[FD_MAX_METRICS];
  gboolean has_excess = FALSE;

  for (guint i = 0; i < costs->n_metrics; i++) {
    counted[i] = MIN (values[i], allowance[i]);
    excess[i] = values[i] - counted[i];
    allowance[i] -= counted[i];
    has_excess |= excess[i] != 0;
  }
  fd_builder_add_cost (costs->builder, &cost, counted);
  if (has_excess)
    fd_builder_add_cost (costs->builder, &(FdCost){ cost.location, cost.callee, 0, TRUE }, excess);
}

void
fd_add_exact_costs (const FdCallgrindCosts *costs)
{
  g_autoptr (FdCostGraph) graph = fd_cost_graph_new (costs, FD_VERTEX_PER_NAME);
  g_autofree double *allowances = new_allowances (graph, costs);

  for (guint i = 0; i < costs->rows->len; i++) {
    const FdCallgrindRow *row = fd_callgrind_row (costs, i);
    const FdCallgrindContext *caller = fd_callgrind_context (costs, row->context);
    gboolean is_call = row->callee != FD_NONE;
    const FdCallgrindContext *callee = is_call ? fd_callgrind_context (costs, row->callee) : caller;
    FdCost cost = {
      .location = row->location,
      .callee = is_call ? callee->function : FD_NONE,
      .calls = row->calls,
      .nested = caller->is_deeper || (is_call && callee->namesake == caller->namesake),
    };

    if (is_call && !cost.nested && graph->unit[callee->namesake] == graph->unit[caller->namesake])
      add_call_within_unit (costs, cost, fd_callgrind_values (costs, i),
                            fd_cost_graph_at (graph, allowances, caller->namesake));
    else
      fd_builder_add_cost (costs->builder, &cost, fd_callgrind_values (costs, i));
  }
}
