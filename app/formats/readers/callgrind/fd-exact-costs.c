/* A function's inclusive value is its self cost and that of its calls, unless a call leads back to it.
 * Valgrind names the deeper activations apart, and a call to itself is plain to see. For any other circle the
 * file does not have the answer, and we take the most that it can be: the cost of the circle as a whole. */

#include "formats/readers/callgrind/fd-exact-costs.h"

#include "formats/readers/callgrind/fd-cost-graph.h"
#include "model/fd-limits.h"

/* For each vertex, how much its calls within its unit may add to its inclusive value. */
static double *
new_allowances (const FdCostGraph *graph)
{
  double *allowances = g_new0 (double, (gsize) graph->n_vertices * graph->n_metrics);

  for (FdId vertex = 0; vertex < graph->n_vertices; vertex++) {
    for (guint i = 0; i < graph->n_metrics; i++) {
      double rest = fd_cost_graph_at (graph, graph->own, graph->unit[vertex])[i] -
                    fd_cost_graph_at (graph, graph->self, vertex)[i];

      for (guint edge = graph->first_edge[vertex]; edge < graph->first_edge[vertex + 1]; edge++)
        if (graph->unit[graph->callee[edge]] != graph->unit[vertex])
          rest -= fd_cost_graph_at (graph, graph->cost, edge)[i];
      fd_cost_graph_at (graph, allowances, vertex)[i] = rest;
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
  g_autofree double *allowances = new_allowances (graph);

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
