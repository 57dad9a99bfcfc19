#include "analysis/functions/fd-call-edges.h"

typedef struct {
  const FdAnalysis *analysis;
  GArray *edges;
  GArray *counted_until; /* For each edge, the end of the last subtree that was added to it. */
  FdIdMap ids;
} Collector;

static Collector
start (const FdAnalysis *analysis)
{
  return (Collector){ .analysis = analysis,
                      .edges = g_array_new (FALSE, FALSE, sizeof (FdCallEdge)),
                      .counted_until = g_array_new (FALSE, TRUE, sizeof (FdId)) };
}

static GArray *
finish (Collector *self)
{
  fd_id_map_clear (&self->ids);
  g_array_unref (self->counted_until);
  return self->edges;
}

static FdId
find_or_add (Collector *self, FdCallEdge edge)
{
  FdId id = fd_id_map_lookup (&self->ids, fd_id_pair (edge.caller, edge.callee));

  if (id == FD_NONE) {
    id = self->edges->len;
    fd_id_map_insert (&self->ids, fd_id_pair (edge.caller, edge.callee), id);
    g_array_append_val (self->edges, edge);
    g_array_set_size (self->counted_until, self->edges->len);
  }
  return id;
}

static FdCallEdge *
edge_between (Collector *self, FdId caller, FdId callee)
{
  FdId id = find_or_add (self, (FdCallEdge){ .caller = caller, .callee = callee });

  return fd_call_edges_get (self->edges, id);
}

/* Call it in the order of the nodes. */
static void
add_frame (Collector *self, FdId caller, FdId node, gboolean is_indirect)
{
  const FdTreeShape *shape = self->analysis->tree->shape;
  FdId id = find_or_add (
      self, (FdCallEdge){ .caller = caller, .callee = shape->function[node], .is_indirect = is_indirect });

  if (node >= g_array_index (self->counted_until, FdId, id)) {
    fd_values_add (&fd_call_edges_get (self->edges, id)->values, self->analysis, FD_TOTAL, node);
    g_array_index (self->counted_until, FdId, id) = shape->end[node];
  }
}

static void
add_counted_calls (Collector *self, const FdTreeRun *run, FdSampleFilter filter, double share)
{
  const FdTreeShape *shape = self->analysis->tree->shape;

  filter.metric = &run->profile->metrics[run->profile->calls_metric];
  for (FdId i = 0; i < run->profile->samples.n; i++) {
    FdId node = run->nodes[i];
    FdId stack = run->profile->samples.stack[i];

    /* The sample of a hidden function ends in its caller, which was not called again. */
    if (node != FD_NONE && stack != FD_ROOT && shape->parent[node] != FD_ROOT &&
        shape->function[node] == fd_tree_run_function_of_stack (run, stack))
      edge_between (self, shape->function[shape->parent[node]], shape->function[node])->calls[run->side] +=
          fd_sample_filter_weigh (&filter, i) * share;
  }
}

static void
add_exact_calls (Collector *self, const FdTreeRun *run, const FdMetric *metric, double share)
{
  for (guint i = 0; i < run->profile->n_costs; i++) {
    const FdCost *cost = &run->profile->costs[i];

    if (cost->callee == FD_NONE)
      continue;

    FdCallEdge *edge = edge_between (self, run->functions[run->profile->locations[cost->location].function],
                                     run->functions[cost->callee]);
    edge->values.of[FD_TOTAL][run->side] += metric->costs[i] * share;
    edge->calls[run->side] += cost->calls * share;
  }
}

GArray *
fd_list_call_edges (const FdAnalysis *analysis)
{
  const FdCallTree *tree = analysis->tree;
  Collector collector = start (analysis);

  for (FdId node = 1; node < tree->shape->n_nodes; node++)
    if (tree->shape->parent[node] != FD_ROOT)
      add_frame (&collector, tree->shape->function[tree->shape->parent[node]], node, FALSE);

  for (FdSide side = 0; side < tree->n_sides; side++)
    for (guint i = 0; tree->has_exact_costs[side] && i < collector.edges->len; i++)
      fd_call_edges_get (collector.edges, i)->values.of[FD_TOTAL][side] = 0;

  for (guint r = 0; r < tree->shape->runs->len; r++) {
    const FdTreeRun *run = fd_tree_shape_get_run (tree->shape, r);
    double share = tree->choices[r].share;

    if (tree->has_exact_costs[run->side])
      add_exact_calls (&collector, run, tree->filters[r].metric, share);
    else if (run->profile->calls_metric != FD_NONE && run->profile->n_costs == 0)
      add_counted_calls (&collector, run, tree->filters[r], share);
  }
  return finish (&collector);
}

GArray *
fd_list_indirect_edges (const FdAnalysis *analysis, const guint8 *is_shown)
{
  const FdTreeShape *shape = analysis->tree->shape;
  g_autofree FdId *innermost_shown = g_new (FdId, shape->n_nodes);
  Collector collector = start (analysis);

  innermost_shown[FD_ROOT] = FD_NONE;
  for (FdId node = 1; node < shape->n_nodes; node++) {
    FdId caller = innermost_shown[shape->parent[node]];

    innermost_shown[node] = is_shown[shape->function[node]] ? node : caller;
    if (is_shown[shape->function[node]] && caller != FD_NONE && caller != shape->parent[node])
      add_frame (&collector, shape->function[caller], node, TRUE);
  }
  return finish (&collector);
}
