#include "analysis/functions/fd-function-table.h"

#include <string.h>

static void
add_tree_values (FdFunctionRow *rows, const FdCallTree *tree, FdSide side)
{
  const FdTreeShape *shape = tree->shape;
  g_autofree FdId *counted_until = g_new0 (FdId, fd_function_index_size (shape->index));

  for (FdId node = 0; node < shape->n_nodes; node++) {
    FdId function = shape->function[node];

    if (!fd_tree_shape_is_frame (shape, node))
      continue;
    if (node >= counted_until[function]) {
      rows[function].total[side] += tree->total[side][node];
      counted_until[function] = shape->end[node];
    }
    if (!shape->is_bottom_up)
      rows[function].self[side] += tree->self[side][node];
    else if (!fd_tree_shape_is_frame (shape, shape->parent[node]))
      rows[function].self[side] += tree->total[side][node];
  }
}

static void
add_exact_costs (FdFunctionRow *rows, const FdTreeRun *run, const FdMetric *metric, double share)
{
  for (guint i = 0; i < run->profile->n_costs; i++) {
    const FdCost *cost = &run->profile->costs[i];
    FdFunctionRow *row = &rows[run->functions[run->profile->locations[cost->location].function]];

    row->self[run->side] += cost->callee == FD_NONE ? metric->costs[i] * share : 0;
    row->total[run->side] += cost->nested ? 0 : metric->costs[i] * share;
  }
}

static void
add_calls (FdFunctionRow *rows, const FdTreeRun *run, FdSampleFilter filter, double share)
{
  const FdProfile *profile = run->profile;

  for (guint i = 0; i < profile->n_costs; i++)
    if (profile->costs[i].callee != FD_NONE)
      rows[run->functions[profile->costs[i].callee]].calls[run->side] += profile->costs[i].calls * share;
  if (profile->calls_metric == FD_NONE || profile->n_costs > 0)
    return;

  filter.metric = &profile->metrics[profile->calls_metric];
  for (FdId i = 0; i < profile->samples.n; i++) {
    FdId stack = profile->samples.stack[i];

    if (run->nodes[i] != FD_NONE && stack != FD_ROOT)
      rows[run->functions[fd_profile_function_of_stack (profile, stack)]].calls[run->side] +=
          fd_sample_filter_weigh (&filter, i) * share;
  }
}

static int
compare_rows (gconstpointer a, gconstpointer b, gpointer index)
{
  const FdFunctionRow *first = a;
  const FdFunctionRow *second = b;
  double order =
      second->self[FD_BEFORE] + second->self[FD_AFTER] - first->self[FD_BEFORE] - first->self[FD_AFTER];

  if (order == 0)
    order =
        second->total[FD_BEFORE] + second->total[FD_AFTER] - first->total[FD_BEFORE] - first->total[FD_AFTER];
  if (order == 0)
    return strcmp (fd_function_index_get (index, first->function)->name,
                   fd_function_index_get (index, second->function)->name);
  return order > 0 ? 1 : -1;
}

static gboolean
has_values (const FdFunctionRow *row, gboolean counts_calls)
{
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    if (row->self[side] != 0 || row->total[side] != 0 || (counts_calls && row->calls[side] != 0))
      return TRUE;
  return FALSE;
}

FdFunctionTable *
fd_function_table_new (const FdAnalysis *analysis)
{
  const FdCallTree *tree = analysis->tree;
  guint n_functions = fd_function_index_size (tree->shape->index);
  g_autofree FdFunctionRow *rows = g_new0 (FdFunctionRow, n_functions);
  FdFunctionTable *self = g_atomic_rc_box_new0 (FdFunctionTable);

  for (FdSide side = 0; side < tree->n_sides; side++)
    if (!tree->has_exact_costs[side])
      add_tree_values (rows, tree, side);

  for (guint r = 0; r < tree->shape->runs->len; r++) {
    const FdTreeRun *run = fd_tree_shape_get_run (tree->shape, r);
    double share = tree->choices[r].share;

    if (tree->has_exact_costs[run->side])
      add_exact_costs (rows, run, tree->filters[r].metric, share);
    add_calls (rows, run, tree->filters[r], share);
    self->has_calls |= run->profile->calls_metric != FD_NONE || run->profile->n_costs > 0;
  }

  self->rows = g_array_new (FALSE, FALSE, sizeof (FdFunctionRow));
  for (FdId id = 0; id < n_functions; id++) {
    rows[id].function = id;
    /* A hidden function keeps its calls, which must not bring it back. */
    if (has_values (&rows[id], analysis->query->transforms->len == 0))
      g_array_append_val (self->rows, rows[id]);
  }
  g_array_sort_with_data (self->rows, compare_rows, tree->shape->index);
  return self;
}

FdFunctionTable *
fd_function_table_ref (FdFunctionTable *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer self)
{
  g_array_unref (((FdFunctionTable *) self)->rows);
}

void
fd_function_table_unref (FdFunctionTable *self)
{
  g_atomic_rc_box_release_full (self, clear);
}
