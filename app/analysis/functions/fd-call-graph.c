/* Lists the calls between functions, and chooses those that are worth drawing. */

#include "analysis/functions/fd-call-graph.h"

#include "analysis/functions/fd-function-table.h"

#include <math.h>

#define MOST_HOT_FUNCTIONS 24
#define MOST_CALLERS 8
#define MOST_CALLEES 12
#define MOST_LINKS 48

/* Of the whole, or of the function in the center: what is lighter is left out. */
#define LEAST_SHARE 0.005

/* What a call counts for that is two steps from the center, and a cost that a function only passes on. */
#define DISTANT_WORTH 0.25
#define PASSING_WORTH 0.02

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

/* The paths between shown functions that lead through others only. They are always read off the tree. */
static GArray *
list_indirect_edges (const FdAnalysis *analysis, const guint8 *is_shown)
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

typedef struct {
  FdAnalysis *analysis;
  FdView view;
  guint n_functions;
  FdValues *values; /* For each function. */
  guint8 *is_shown;
  GArray *edges;
  double least;
} Chooser;

static double
weigh (const Chooser *self, const FdValues *values)
{
  double before = fabs (values->of[FD_TOTAL][FD_BEFORE]);
  double after = fabs (values->of[FD_TOTAL][FD_AFTER]) / self->analysis->scale;

  return fmax (self->view == FD_VIEW_AFTER ? 0 : before, self->view == FD_VIEW_BEFORE ? 0 : after);
}

static void
read_functions (Chooser *self)
{
  const FdTreeShape *shape = self->analysis->tree->shape;
  g_autoptr (FdFunctionTable) table = fd_function_table_new (self->analysis);

  for (guint i = 0; i < table->rows->len; i++) {
    const FdFunctionRow *row = fd_function_table_get (table, i);

    memcpy (self->values[row->function].of[FD_TOTAL], row->total, sizeof row->total);
    memcpy (self->values[row->function].of[FD_SELF], row->self, sizeof row->self);
  }
  for (FdId node = 1; node < shape->n_nodes; node++) {
    FdValues *values = &self->values[shape->function[node]];

    values->role = MAX (values->role, fd_analysis_role (self->analysis, node));
  }
}

static int
compare_edges (gconstpointer a, gconstpointer b, gpointer self)
{
  double first = weigh (self, &((const FdCallEdge *) a)->values);
  double second = weigh (self, &((const FdCallEdge *) b)->values);

  return (first < second) - (first > second);
}

/* A file with exact costs counts a recursive call again at each depth. */
static void
read_edges (Chooser *self)
{
  self->edges = fd_list_call_edges (self->analysis);
  for (guint i = 0; i < self->edges->len; i++) {
    FdCallEdge *edge = fd_call_edges_get (self->edges, i);

    for (FdSide side = 0; side < self->analysis->tree->n_sides; side++)
      if (self->analysis->tree->has_exact_costs[side])
        edge->values.of[FD_TOTAL][side] =
            fmin (edge->values.of[FD_TOTAL][side], fmin (self->values[edge->caller].of[FD_TOTAL][side],
                                                         self->values[edge->callee].of[FD_TOTAL][side]));
  }
}

static void
show_best (Chooser *self, const double *scores, guint most)
{
  for (; most > 0; most--) {
    FdId best = FD_NONE;

    for (FdId id = 0; id < self->n_functions; id++)
      if (!self->is_shown[id] && scores[id] > 0 && (best == FD_NONE || scores[id] > scores[best]))
        best = id;
    if (best == FD_NONE)
      return;
    self->is_shown[best] = TRUE;
  }
}

/* By total alone, the picture would be the long chain of frames that leads to the program's main loop. */
static void
choose_hottest (Chooser *self)
{
  g_autofree double *passed_on = g_new0 (double, self->n_functions);
  g_autofree double *scores = g_new0 (double, self->n_functions);
  gboolean compares = self->view != FD_VIEW_BEFORE && self->view != FD_VIEW_AFTER;

  for (guint i = 0; i < self->edges->len; i++) {
    const FdCallEdge *edge = fd_call_edges_get (self->edges, i);

    if (edge->caller != edge->callee)
      passed_on[edge->caller] = fmax (passed_on[edge->caller], weigh (self, &edge->values));
  }
  for (FdId id = 0; id < self->n_functions; id++) {
    const FdValues *values = &self->values[id];
    double total = weigh (self, values);
    double change = values->of[FD_TOTAL][FD_AFTER] / self->analysis->scale - values->of[FD_TOTAL][FD_BEFORE];

    if (total > 0 && total >= self->least)
      scores[id] = fmax (total - passed_on[id], 0) + PASSING_WORTH * total +
                   (compares && values->role >= FD_ROLE_CALLER ? fabs (change) : 0);
  }
  show_best (self, scores, MOST_HOT_FUNCTIONS);
}

/* A function scores less than the one that it is reached through, so it never shows without it. */
static void
choose_neighbors (Chooser *self, FdId center, gboolean upwards)
{
  g_autofree double *near = g_new0 (double, self->n_functions);
  g_autofree double *scores = g_new0 (double, self->n_functions);

  for (guint i = 0; i < self->edges->len; i++) {
    const FdCallEdge *edge = fd_call_edges_get (self->edges, i);
    FdId to = upwards ? edge->caller : edge->callee;

    if ((upwards ? edge->callee : edge->caller) == center && to != center)
      near[to] = scores[to] = weigh (self, &edge->values);
  }
  for (guint i = 0; i < self->edges->len; i++) {
    const FdCallEdge *edge = fd_call_edges_get (self->edges, i);
    FdId to = upwards ? edge->caller : edge->callee;
    double weight = fmin (weigh (self, &edge->values), near[upwards ? edge->callee : edge->caller]);

    if (weight >= self->least)
      scores[to] = fmax (scores[to], DISTANT_WORTH * weight);
  }
  show_best (self, scores, upwards ? MOST_CALLERS : MOST_CALLEES);
}

/* Two functions have one edge at most, the heaviest. A function keeps its heaviest way in and out, however
 * light, and so do all edges of the center. */
static GArray *
choose_edges (Chooser *self, FdId center)
{
  GArray *chosen = g_array_new (FALSE, FALSE, sizeof (FdCallEdge));
  g_autofree guint8 *is_entered = g_new0 (guint8, self->n_functions);
  g_autofree guint8 *is_left = g_new0 (guint8, self->n_functions);
  g_auto (FdIdMap) pairs = { 0 };

  g_array_sort_with_data (self->edges, compare_edges, self);
  for (guint i = 0; i < self->edges->len; i++) {
    const FdCallEdge *edge = fd_call_edges_get (self->edges, i);
    double weight = weigh (self, &edge->values);
    gboolean is_needed = !is_entered[edge->callee] || edge->caller == center || edge->callee == center ||
                         (center != FD_NONE && !is_left[edge->caller]);

    if (!self->is_shown[edge->caller] || !self->is_shown[edge->callee] || weight == 0 ||
        fd_id_map_lookup (&pairs, fd_id_pair (edge->caller, edge->callee)) != FD_NONE ||
        (!is_needed && (weight < self->least || chosen->len >= MOST_LINKS)))
      continue;

    fd_id_map_insert (&pairs, fd_id_pair (edge->caller, edge->callee), i);
    is_entered[edge->callee] |= edge->caller != edge->callee;
    is_left[edge->caller] |= edge->caller != edge->callee;
    g_array_append_vals (chosen, edge, 1);
  }
  return chosen;
}

static FdAnalysis *
make_excerpt (const Chooser *self, const GArray *edges)
{
  g_auto (FdExcerpt) excerpt = { 0 };
  FdTrie *trie = &excerpt.trie;

  fd_excerpt_init (&excerpt, self->analysis);
  for (FdId id = 0; id < self->n_functions; id++)
    if (self->is_shown[id])
      *fd_excerpt_get_values (&excerpt, fd_trie_child (trie, FD_ROOT, id)) = self->values[id];
  for (guint i = 0; i < edges->len; i++) {
    const FdCallEdge *edge = fd_call_edges_get (edges, i);
    FdId node = fd_trie_child (trie, fd_trie_child (trie, FD_ROOT, edge->caller), edge->callee);

    *fd_excerpt_get_values (&excerpt, node) = edge->values;
  }
  return fd_excerpt_finish (&excerpt);
}

static FdId
find_child (const FdTreeShape *shape, FdId parent, FdId function)
{
  FdId child = parent + 1;

  while (child < shape->end[parent] && shape->function[child] != function)
    child = shape->end[child];
  return child < shape->end[parent] ? child : FD_NONE;
}

static FdCallGraph *
make_graph (Chooser *chooser, FdId center)
{
  g_autoptr (GArray) edges = choose_edges (chooser, center);
  FdCallGraph *self = g_new0 (FdCallGraph, 1);

  self->excerpt = make_excerpt (chooser, edges);
  self->functions = g_array_new (FALSE, FALSE, sizeof (FdId));
  self->links = g_array_new (FALSE, FALSE, sizeof (FdCallLink));

  const FdTreeShape *shape = self->excerpt->tree->shape;
  self->center = find_child (shape, FD_ROOT, center);
  for (FdId node = 1; node < shape->n_nodes; node = shape->end[node])
    g_array_append_val (self->functions, node);
  for (guint i = 0; i < edges->len; i++) {
    const FdCallEdge *edge = fd_call_edges_get (edges, i);
    FdId caller = find_child (shape, FD_ROOT, edge->caller);
    FdCallLink link = { caller,
                        find_child (shape, FD_ROOT, edge->callee),
                        find_child (shape, caller, edge->callee),
                        { edge->calls[FD_BEFORE], edge->calls[FD_AFTER] },
                        edge->is_indirect };

    g_array_append_val (self->links, link);
  }
  for (FdId id = 0; id < chooser->n_functions; id++)
    self->n_functions += weigh (chooser, &chooser->values[id]) > 0;
  return self;
}

static void
choose_whole (Chooser *self)
{
  FdValues whole = { 0 };

  fd_values_add (&whole, self->analysis, FD_TOTAL, FD_ROOT);
  self->least = LEAST_SHARE * weigh (self, &whole);
  choose_hottest (self);

  g_autoptr (GArray) indirect = list_indirect_edges (self->analysis, self->is_shown);
  g_array_append_vals (self->edges, indirect->data, indirect->len);
}

static void
choose_around (Chooser *self, FdId center)
{
  if (center >= self->n_functions || weigh (self, &self->values[center]) == 0)
    return;

  self->least = LEAST_SHARE * weigh (self, &self->values[center]);
  self->is_shown[center] = TRUE;
  choose_neighbors (self, center, TRUE);
  choose_neighbors (self, center, FALSE);
}

FdCallGraph *
fd_call_graph_new (FdAnalysis *analysis, FdId function, FdView view)
{
  guint n_functions = fd_function_index_size (analysis->tree->shape->index);
  g_autofree FdValues *values = g_new0 (FdValues, n_functions);
  g_autofree guint8 *is_shown = g_new0 (guint8, n_functions);
  Chooser chooser = { analysis, view, n_functions, values, is_shown, NULL, 0 };

  read_functions (&chooser);
  read_edges (&chooser);
  if (function == FD_NONE)
    choose_whole (&chooser);
  else
    choose_around (&chooser, function);

  FdCallGraph *self = memchr (is_shown, TRUE, n_functions) ? make_graph (&chooser, function) : NULL;
  g_array_unref (chooser.edges);
  return self;
}

void
fd_call_graph_free (FdCallGraph *self)
{
  fd_analysis_unref (self->excerpt);
  g_array_unref (self->functions);
  g_array_unref (self->links);
  g_free (self);
}
