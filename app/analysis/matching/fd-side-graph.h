#pragma once

#include "analysis/fd-side-names.h"
#include "analysis/tree/fd-tree-draft.h"

/* Stands for the caller of an outermost frame, and for the callee of a function's own code. */
#define FD_NOBODY FD_NONE

typedef struct {
  FdId caller, callee;
  double weight;
} FdSideEdge;

/* Who calls whom in one side's mean run. The weights are those of each run's default metric, so that what
 * is matched does not depend on the query. */
typedef struct {
  GArray *edges; /* FdSideEdge */
  FdIdMap edge_ids;
  guint n_functions;
  double *entered; /* For each function, the weight of the calls to it from others. */
  guint8 *is_trap; /* For each function, whether the kernel enters it on an interrupt or a page fault. */
  guint8 *is_nameless;
  double total;
  double unit;    /* What the weights of a run are multiplied by. */
  double notable; /* The least weight whose absence from the other side can hardly be chance. */
  double period;  /* What one sample adds to a weight; 0 if there are no samples. */
} FdSideGraph;

void fd_side_graph_init (FdSideGraph *self, const FdTreeDraft *draft, FdSide side);
void fd_side_graph_clear (FdSideGraph *self);

/* Follows fd_tree_draft_rename(). */
void fd_side_graph_rename (FdSideGraph *self, const FdFunctionIndex *index, const FdIdMap *renaming);

/* 0 if there is no such edge. */
double fd_side_graph_weight (const FdSideGraph *self, FdId caller, FdId callee);

static inline const FdSideEdge *
fd_side_graph_get_edge (const FdSideGraph *self, guint index)
{
  return &g_array_index (self->edges, FdSideEdge, index);
}

static inline gboolean
fd_side_graph_has (const FdSideGraph *self, FdId function)
{
  return function == FD_NOBODY || (function < self->n_functions && self->entered[function] > 0);
}

/* Whether this side lacks a call of the other, and may do its work all the same. No code does a trap's. */
static inline gboolean
fd_side_graph_may_hide (const FdSideGraph *self, FdId caller, FdId callee)
{
  return fd_side_graph_weight (self, caller, callee) == 0 &&
         !(callee < self->n_functions && self->is_trap[callee]);
}

/* Multiplies After's weights so that the typical function costs the same on both sides, and makes notable
 * only what each side has enough samples to miss. */
void fd_side_graphs_level (FdSideGraph graphs[FD_N_SIDES]);

/* For each of the run's stacks, the weight of the samples that end in it. */
double *fd_weigh_stacks (const FdProfile *profile);
