/* Fills a tree's shape with the values of each side's mean run. */

#include "analysis/tree/fd-call-tree.h"

#include "analysis/fd-side-names.h"
#include "base/fd-error.h"
#include "base/fd-parallel.h"
#include "base/fd-zeroed.h"

#include <glib/gi18n.h>

typedef struct {
  FdCallTree *tree;
  FdTrace *const *traces;
  const char *const *metrics;
  const FdQuery *query;
} Request;

static double
add_samples (double *self_values, const FdTreeRun *run, const FdSampleFilter *filter, double factor)
{
  double total = 0;

  for (FdId i = 0; i < run->profile->samples.n; i++) {
    double weight = run->nodes[i] != FD_NONE ? fd_sample_filter_weigh (filter, i) : 0;

    if (weight != 0 && factor != 0)
      self_values[run->nodes[i]] += weight * factor;
    total += weight;
  }
  return total;
}

/* Writes only where there is a value, so that the pages of a side's absent nodes are never touched. */
static void
add_up (FdCallTree *tree, FdSide side)
{
  double *self_values = tree->self[side];
  double *totals = tree->total[side];

  for (FdId node = tree->shape->n_nodes - 1; node > FD_ROOT; node--) {
    if (self_values[node] != 0) {
      self_values[node] /= tree->n_used[side];
      totals[node] += self_values[node];
    }
    if (totals[node] != 0)
      totals[tree->shape->parent[node]] += totals[node];
  }
}

static gboolean
add_runs (const Request *request, FdSide side, GError **error)
{
  FdCallTree *tree = request->tree;
  const FdSideQuery *query = &request->query->sides[side];
  guint first = side == FD_AFTER ? request->traces[FD_BEFORE]->runs->len : 0;
  gboolean has_weight = FALSE;

  tree->n_runs[side] = request->traces[side]->runs->len;
  tree->n_used[side] =
      fd_choose_runs (request->traces, side, request->metrics[side], query, tree->choices + first);
  tree->has_exact_costs[side] = request->query->transforms->len == 0 && query->thread == NULL;
  if (tree->n_used[side] == 0)
    return fd_fail (error, FD_ERROR_USAGE, _ ("every run is left out"));

  for (guint r = first; r < first + tree->n_runs[side]; r++) {
    const FdTreeRun *run = fd_tree_shape_get_run (tree->shape, r);
    const FdRunChoice *choice = &tree->choices[r];

    if (!fd_sample_filter_init (&tree->filters[r], run->profile,
                                fd_profile_find_metric (run->profile, request->metrics[side]), query, error))
      return FALSE;

    tree->run_totals[r] = choice->factor * add_samples (tree->self[side], run, &tree->filters[r],
                                                        choice->use == FD_RUN_USED ? choice->factor : 0);
    tree->has_exact_costs[side] &= run->profile->n_costs > 0;
    has_weight |= choice->use == FD_RUN_USED && tree->run_totals[r] != 0;
  }

  if (!fd_trace_check_run (request->traces[side], query->run, error))
    return FALSE;
  tree->chosen_runs[side] = first + query->run;

  if (!has_weight && fd_side_query_has_range (query))
    return fd_fail (error, FD_ERROR_USAGE, _ ("there are no samples in the chosen time range"));
  if (!has_weight && query->thread)
    return fd_fail (error, FD_ERROR_USAGE, _ ("no thread with samples matches “%s”"), query->thread);
  return TRUE;
}

static gboolean
fill_side (guint side, gpointer data, GError **error)
{
  const Request *request = data;
  FdCallTree *tree = request->tree;

  tree->self[side] = fd_new_zeroed (double, tree->shape->n_nodes);
  tree->total[side] = fd_new_zeroed (double, tree->shape->n_nodes);
  if (!add_runs (request, side, error)) {
    fd_prefix_error_with_side (error, request->traces, side);
    return FALSE;
  }
  add_up (tree, side);
  return TRUE;
}

FdCallTree *
fd_call_tree_new (FdTreeShape *shape, FdTrace *const traces[FD_N_SIDES],
                  const char *const metrics[FD_N_SIDES], const FdQuery *query, GError **error)
{
  g_autoptr (FdCallTree) self = g_new0 (FdCallTree, 1);
  Request request = { self, traces, metrics, query };

  self->shape = fd_tree_shape_ref (shape);
  self->n_sides = traces[FD_AFTER] ? 2 : 1;
  self->filters = g_new0 (FdSampleFilter, shape->runs->len);
  self->choices = g_new0 (FdRunChoice, shape->runs->len);
  self->run_totals = g_new0 (double, shape->runs->len);
  return fd_parallel_for (self->n_sides, fill_side, &request, error) ? g_steal_pointer (&self) : NULL;
}

void
fd_call_tree_free (FdCallTree *self)
{
  for (guint r = 0; r < self->shape->runs->len; r++)
    fd_sample_filter_clear (&self->filters[r]);
  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    g_free (self->self[side]);
    g_free (self->total[side]);
  }
  g_free (self->filters);
  g_free (self->choices);
  g_free (self->run_totals);
  fd_tree_shape_unref (self->shape);
  g_free (self);
}
