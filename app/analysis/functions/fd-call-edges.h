#pragma once

#include "analysis/functions/fd-excerpt.h"

/* All calls from one function to another, in each side's mean run. A stack counts once, however often it
 * has the call. */
typedef struct {
  FdId caller, callee; /* Functions. */
  FdValues values;     /* Only the totals. */
  double calls[FD_N_SIDES];
  gboolean is_indirect; /* There are other functions between the two. */
} FdCallEdge;

/* Both take a top-down analysis and return an array of FdCallEdge. */

/* The direct calls. They are the file's own figures where it has exact ones. */
GArray *fd_list_call_edges (const FdAnalysis *analysis);

/* The paths between shown functions that lead through others only. They are always read off the tree. */
GArray *fd_list_indirect_edges (const FdAnalysis *analysis, const guint8 *is_shown);

static inline FdCallEdge *
fd_call_edges_get (const GArray *edges, guint index)
{
  return &g_array_index (edges, FdCallEdge, index);
}
