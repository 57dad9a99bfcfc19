#pragma once

#include "analysis/tree/fd-run-choice.h"
#include "analysis/tree/fd-sample-filter.h"
#include "analysis/tree/fd-tree-shape.h"

/* A shape with the raw values of each side's mean run. A single trace is the case with one side. */
typedef struct {
  FdTreeShape *shape;
  guint n_sides;
  guint n_runs[FD_N_SIDES];
  guint n_used[FD_N_SIDES]; /* The runs that are not left out. */

  /* The side is a call graph, whose own figures are exact. Only its estimated tree can be transformed or
   * filtered. */
  gboolean has_exact_costs[FD_N_SIDES];

  double *self[FD_N_SIDES];
  double *total[FD_N_SIDES];

  /* One for each of the shape's runs. A run's own values follow from its filter and its nodes. */
  FdSampleFilter *filters;
  FdRunChoice *choices;
  double *run_totals;
  guint chosen_runs[FD_N_SIDES]; /* Which of the shape's runs the timeline and the chart show. */
} FdCallTree;

/* `metrics` names each side's metric, which all of the side's runs have. `traces` name the sides in errors.
 */
FdCallTree *fd_call_tree_new (FdTreeShape *shape, FdTrace *const traces[FD_N_SIDES],
                              const char *const metrics[FD_N_SIDES], const FdQuery *query, GError **error);
void fd_call_tree_free (FdCallTree *self);

/* Whether the side's chosen run can be shown in time order. */
static inline gboolean
fd_call_tree_has_times (const FdCallTree *self, FdSide side)
{
  return side < self->n_sides && self->filters[self->chosen_runs[side]].profile->samples.time != NULL;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdCallTree, fd_call_tree_free)
