/* Every function starts as a chain of its own. From the heaviest edge down, the callee's chain is put behind
 * the caller's. */

#include "export/order/fd-call-clusters.h"

typedef struct {
  FdId caller, callee;
  double weight;
} Edge;

/* One for each function. The first of a chain stands for it, and only its `last` and `heat` are kept up. */
typedef struct {
  FdId leader; /* A function nearer the front of the chain, or itself. */
  FdId next, last;
  double heat;
} Link;

static double *
weigh_nodes (const FdCallTree *tree)
{
  if (fd_tree_shape_get_run (tree->shape, 0)->profile->calls_metric == FD_NONE)
    return g_memdup2 (tree->total[FD_BEFORE], tree->shape->n_nodes * sizeof (double));

  double *calls = g_new0 (double, tree->shape->n_nodes);
  for (guint r = 0; r < tree->n_runs[FD_BEFORE]; r++) {
    const FdTreeRun *run = fd_tree_shape_get_run (tree->shape, r);
    FdSampleFilter filter = tree->filters[r];

    if (run->profile->calls_metric == FD_NONE)
      continue;

    filter.metric = &run->profile->metrics[run->profile->calls_metric];
    for (FdId sample = 0; sample < run->profile->samples.n; sample++)
      if (run->nodes[sample] != FD_NONE)
        calls[run->nodes[sample]] += fd_sample_filter_weigh (&filter, sample);
  }
  return calls;
}

static void
add_to_edge (GArray *edges, FdIdMap *ids, Edge edge)
{
  FdId id = fd_id_map_lookup (ids, fd_id_pair (edge.caller, edge.callee));

  if (id == FD_NONE) {
    fd_id_map_insert (ids, fd_id_pair (edge.caller, edge.callee), edges->len);
    g_array_append_val (edges, edge);
  } else {
    g_array_index (edges, Edge, id).weight += edge.weight;
  }
}

static int
compare_edges (gconstpointer first, gconstpointer second)
{
  const Edge *a = first;
  const Edge *b = second;

  return (a->weight < b->weight) - (a->weight > b->weight);
}

static GArray *
list_heaviest_edges (const FdCallTree *tree, const guint8 *is_listed)
{
  const FdTreeShape *shape = tree->shape;
  g_autofree double *weights = weigh_nodes (tree);
  g_autofree FdId *innermost_listed = g_new (FdId, shape->n_nodes);
  g_auto (FdIdMap) ids = { 0 };
  GArray *edges = g_array_new (FALSE, FALSE, sizeof (Edge));

  innermost_listed[FD_ROOT] = FD_NONE;
  for (FdId node = 1; node < shape->n_nodes; node++) {
    Edge edge = { innermost_listed[shape->parent[node]], shape->function[node], weights[node] };

    innermost_listed[node] = is_listed[edge.callee] ? edge.callee : edge.caller;
    if (is_listed[edge.callee] && edge.caller != FD_NONE && edge.weight > 0)
      add_to_edge (edges, &ids, edge);
  }
  g_array_sort (edges, compare_edges);
  return edges;
}

static FdId
find_first (Link *links, FdId function)
{
  while (links[function].leader != function)
    function = links[function].leader = links[links[function].leader].leader;
  return function;
}

static void
join (Link *links, const Edge *edge)
{
  FdId front = find_first (links, edge->caller);
  FdId back = find_first (links, edge->callee);

  links[front].heat += edge->weight;
  if (front == back)
    return;

  links[links[front].last].next = back;
  links[front].last = links[back].last;
  links[front].heat += links[back].heat;
  links[back].leader = front;
}

static int
compare_heat (gconstpointer first, gconstpointer second, gpointer links)
{
  double a = ((const Link *) links)[*(const FdId *) first].heat;
  double b = ((const Link *) links)[*(const FdId *) second].heat;

  return (a < b) - (a > b);
}

static guint *
number_chains (Link *links, guint n_functions)
{
  g_autoptr (GArray) firsts = g_array_new (FALSE, FALSE, sizeof (FdId));
  guint *ranks = g_new (guint, n_functions);
  guint rank = 0;

  for (FdId function = 0; function < n_functions; function++)
    if (links[function].leader == function)
      g_array_append_val (firsts, function);
  g_array_sort_with_data (firsts, compare_heat, links);

  for (guint i = 0; i < firsts->len; i++)
    for (FdId function = g_array_index (firsts, FdId, i); function != FD_NONE;
         function = links[function].next)
      ranks[function] = rank++;
  return ranks;
}

guint *
fd_rank_by_call_clusters (const FdAnalysis *analysis, const guint8 *is_listed)
{
  guint n_functions = fd_function_index_size (analysis->tree->shape->index);
  g_autoptr (GArray) edges = list_heaviest_edges (analysis->tree, is_listed);
  g_autofree Link *links = g_new0 (Link, n_functions);

  for (FdId function = 0; function < n_functions; function++)
    links[function] = (Link){ .leader = function, .next = FD_NONE, .last = function };
  for (guint i = 0; i < edges->len; i++)
    join (links, &g_array_index (edges, Edge, i));
  return number_chains (links, n_functions);
}
