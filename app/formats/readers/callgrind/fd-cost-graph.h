#pragma once

#include "formats/readers/callgrind/fd-callgrind-costs.h"

/* Who calls whom at what cost, without source lines. A vertex has the id of a context.
 *
 * Vertices that call each other in a circle form a unit, and any other is a unit by itself. A unit calls
 * only units with lower ids. Arrays of doubles have `n_metrics` of them for each vertex, edge or unit. */
typedef struct {
  guint n_metrics, n_vertices, n_units;

  double *self;
  FdId *unit;
  guint *first_edge; /* A vertex's edges end where those of the next begin. */

  FdId *callee;
  double *cost;

  guint *first_member; /* The same for a unit's part of `members`. */
  FdId *members;
  double *entering; /* The cost of the calls into a unit. */
  double *own;      /* Its members' self costs, and the cost of the calls that leave it. */
} FdCostGraph;

typedef enum {
  FD_VERTEX_PER_CONTEXT,
  FD_VERTEX_PER_NAME, /* Only the first of each set of namesakes has costs. */
} FdVertexKind;

FdCostGraph *fd_cost_graph_new (const FdCallgrindCosts *costs, FdVertexKind kind);
void fd_cost_graph_free (FdCostGraph *self);

/* One vertex's, edge's or unit's part of an array of doubles. */
static inline double *
fd_cost_graph_at (const FdCostGraph *self, double *values, FdId id)
{
  return values + (gsize) id * self->n_metrics;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdCostGraph, fd_cost_graph_free)

/* Hands the rows to the builder, marked so that recursion does not count twice in inclusive values. */
void fd_add_exact_costs (const FdCallgrindCosts *costs);
