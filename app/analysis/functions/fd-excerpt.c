#include "analysis/functions/fd-excerpt.h"

#include <math.h>

void
fd_values_add (FdValues *self, const FdAnalysis *analysis, FdValueKind kind, FdId node)
{
  for (FdSide side = 0; side < analysis->tree->n_sides; side++)
    self->of[kind][side] += fd_analysis_raw (analysis, side, kind, node);
  self->role = MAX (self->role, fd_analysis_role (analysis, node));
}

void
fd_excerpt_init (FdExcerpt *self, FdAnalysis *source)
{
  self->source = source;
  self->values = g_array_new (FALSE, TRUE, sizeof (FdValues));
  fd_trie_init (&self->trie);
  fd_values_add (fd_excerpt_get_values (self, FD_ROOT), source, FD_TOTAL, FD_ROOT);
}

void
fd_excerpt_clear (FdExcerpt *self)
{
  fd_trie_clear (&self->trie);
  g_clear_pointer (&self->values, g_array_unref);
}

FdValues *
fd_excerpt_get_values (FdExcerpt *self, FdId node)
{
  if (node >= self->values->len)
    g_array_set_size (self->values, node + 1);
  return &g_array_index (self->values, FdValues, node);
}

/* Parents come before their children, so this is also an order in which nodes can be placed. */
static int
compare_nodes (gconstpointer a, gconstpointer b, gpointer data)
{
  const FdExcerpt *self = data;
  const FdFunctionIndex *index = self->source->tree->shape->index;
  FdId first = *(const FdId *) a;
  FdId second = *(const FdId *) b;

  if (self->trie.parent[first] != self->trie.parent[second])
    return self->trie.parent[first] < self->trie.parent[second] ? -1 : 1;
  return strcmp (fd_function_index_get_name (index, self->trie.key[first]),
                 fd_function_index_get_name (index, self->trie.key[second]));
}

/* Fills in the shape's nodes, and returns where each node of the trie went. */
static FdId *
arrange (FdExcerpt *self, FdTreeShape *shape)
{
  const FdTrie *trie = &self->trie;
  g_autoptr (GArray) order = g_array_new (FALSE, FALSE, sizeof (FdId));
  g_autofree guint32 *n_below = g_new0 (guint32, trie->n);
  FdId *place = g_new0 (FdId, trie->n);

  for (FdId node = trie->n - 1; node > FD_ROOT; node--) {
    n_below[trie->parent[node]] += n_below[node] + 1;
    g_array_append_val (order, node);
  }
  g_array_sort_with_data (order, compare_nodes, self);

  shape->function[FD_ROOT] = self->source->tree->shape->function[FD_ROOT];
  shape->parent[FD_ROOT] = FD_NONE;
  shape->end[FD_ROOT] = 1;
  for (guint i = 0; i < order->len; i++) {
    FdId node = g_array_index (order, FdId, i);
    FdId parent = place[trie->parent[node]];
    FdId id = place[node] = shape->end[parent];

    shape->function[id] = trie->key[node];
    shape->parent[id] = parent;
    shape->end[id] = id + 1;
    shape->end[parent] += n_below[node] + 1;
  }
  return place;
}

static FdTreeShape *
new_shape (const FdTreeShape *source, guint n_nodes)
{
  FdTreeShape *shape = g_atomic_rc_box_new0 (FdTreeShape);

  shape->index = fd_function_index_new ();
  g_array_append_vals (shape->index->functions, source->index->functions->data,
                       fd_function_index_size (source->index));
  g_ptr_array_extend (shape->index->qualifiers, source->index->qualifiers, NULL, NULL);
  shape->runs = g_array_new (FALSE, FALSE, sizeof (FdTreeRun));
  shape->matches = g_array_ref (source->matches);
  shape->n_nodes = n_nodes;
  shape->function = g_new (FdId, n_nodes);
  shape->parent = g_new (FdId, n_nodes);
  shape->end = g_new (FdId, n_nodes);
  return shape;
}

static FdAnalysis *
new_analysis (FdAnalysis *source, guint n_nodes)
{
  FdAnalysis *analysis = g_atomic_rc_box_new0 (FdAnalysis);

  analysis->plain = fd_analysis_ref (source);
  analysis->judged = fd_analysis_ref (source);
  analysis->query = fd_query_copy (source->query);
  analysis->notes = g_ptr_array_ref (source->notes);
  analysis->verdict = source->verdict;
  analysis->scale = source->scale;
  analysis->is_time = source->is_time;
  analysis->by_share = source->by_share;
  analysis->roles = source->roles ? g_new0 (guint8, n_nodes) : NULL;
  analysis->tree = g_new0 (FdCallTree, 1);
  analysis->tree->shape = new_shape (source->tree->shape, n_nodes);
  analysis->tree->n_sides = source->tree->n_sides;
  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    analysis->traces[side] = source->traces[side] ? fd_trace_ref (source->traces[side]) : NULL;
    analysis->names[side] = g_strdup (source->names[side]);
    analysis->metrics[side] = source->metrics[side];
    analysis->tree->n_runs[side] = source->tree->n_runs[side];
    analysis->tree->n_used[side] = source->tree->n_used[side];
    analysis->tree->self[side] = g_new0 (double, n_nodes);
    analysis->tree->total[side] = g_new0 (double, n_nodes);
  }
  return analysis;
}

/* No less than the source's, so that a small change does not look large for want of others. */
static void
find_largest_change (FdAnalysis *analysis, FdValueKind kind)
{
  double largest = analysis->plain->largest_change[kind];

  for (FdId node = 1; node < analysis->tree->shape->n_nodes; node++)
    largest = fmax (largest, fabs (fd_analysis_change (analysis, kind, node)));
  analysis->largest_change[kind] = largest;
}

FdAnalysis *
fd_excerpt_finish (FdExcerpt *self)
{
  FdAnalysis *analysis = new_analysis (self->source, self->trie.n);
  g_autofree FdId *place = arrange (self, analysis->tree->shape);

  for (FdId node = 0; node < self->trie.n; node++) {
    const FdValues *values = fd_excerpt_get_values (self, node);

    for (FdSide side = 0; side < FD_N_SIDES; side++) {
      analysis->tree->self[side][place[node]] = values->of[FD_SELF][side];
      analysis->tree->total[side][place[node]] = values->of[FD_TOTAL][side];
    }
    if (analysis->roles)
      analysis->roles[place[node]] = (guint8) values->role;
  }
  for (FdValueKind kind = 0; fd_analysis_is_comparison (analysis) && kind < FD_N_VALUE_KINDS; kind++)
    find_largest_change (analysis, kind);
  return analysis;
}
