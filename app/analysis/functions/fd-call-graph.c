/* Chooses the part of the call graph that is worth drawing. */

#include "analysis/functions/fd-call-graph.h"

#include "analysis/functions/fd-call-edges.h"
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

  g_autoptr (GArray) indirect = fd_list_indirect_edges (self->analysis, self->is_shown);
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
