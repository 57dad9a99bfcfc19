#pragma once

#include "analysis/fd-view-state.h"
#include "analysis/functions/fd-excerpt.h"

/* All calls from one function to another, in each side's mean run. A stack counts once, however often it
 * has the call. */
typedef struct {
  FdId caller, callee; /* Functions. */
  FdValues values;     /* Only the totals. */
  double calls[FD_N_SIDES];
  gboolean is_indirect; /* There are other functions between the two. */
} FdCallEdge;

/* The direct calls of a top-down analysis, as FdCallEdges: the file's own, where it has exact ones. */
GArray *fd_list_call_edges (const FdAnalysis *analysis);

static inline FdCallEdge *
fd_call_edges_get (const GArray *edges, guint index)
{
  return &g_array_index (edges, FdCallEdge, index);
}

/* One edge. All three ids are nodes of the graph's excerpt. */
typedef struct {
  FdId caller, callee;
  FdId node; /* Its total is the edge's cost. */
  double calls[FD_N_SIDES];
  gboolean is_indirect; /* It leads through functions that are not shown. */
} FdCallLink;

/* As many functions and calls as one picture can show. */
typedef struct {
  FdAnalysis *excerpt; /* The root's children are the functions, and theirs the calls that they make. */
  GArray *functions;   /* FdId: nodes of the excerpt. */
  GArray *links;       /* FdCallLink, heaviest first. */
  FdId center;         /* A node, or FD_NONE. */
  guint n_functions;   /* How many there are in all. */
} FdCallGraph;

/* The callers and callees around `function`, or for FD_NONE the functions where most of the cost arises,
 * branches or changed. The analysis is top-down. A view of one side goes by that side alone. Returns NULL if
 * there is nothing to show. */
FdCallGraph *fd_call_graph_new (FdAnalysis *analysis, FdId function, FdView view);
void fd_call_graph_free (FdCallGraph *self);

static inline FdId
fd_call_graph_get_function (const FdCallGraph *self, guint index)
{
  return g_array_index (self->functions, FdId, index);
}

static inline const FdCallLink *
fd_call_graph_get_link (const FdCallGraph *self, guint index)
{
  return &g_array_index (self->links, FdCallLink, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdCallGraph, fd_call_graph_free)
