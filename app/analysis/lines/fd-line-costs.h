#pragma once

#include "analysis/fd-analysis.h"

/* Raw values of each side's mean run. A total counts each stack once, however often it passes the line. */
typedef struct {
  guint32 number; /* From 1. */
  double self[FD_N_SIDES];
  double total[FD_N_SIDES];
} FdLineCost;

/* The lines of one file in which a function has any cost. Files are told apart by name and not by folder,
 * which may differ between the sides. */
typedef struct {
  const char *name;
  const char *paths[FD_N_SIDES]; /* As the side's trace spells it; NULL if it has no cost here. */
  GArray *lines;                 /* FdLineCost, by number. */
} FdFileCosts;

gboolean fd_analysis_has_lines (const FdAnalysis *analysis);

/* FdFileCosts, of which inlined code gives a function several: the costliest first, but the system's headers
 * last. Their strings last as long as the analysis. */
GPtrArray *fd_list_line_costs (const FdAnalysis *analysis, FdId function);

/* Whether some of those costs come from a call graph, which has no stacks for the query's transforms to
 * work on. */
gboolean fd_line_costs_ignore_transforms (const FdAnalysis *analysis);

static inline FdLineCost *
fd_line_costs_get (const GArray *lines, guint index)
{
  return &g_array_index (lines, FdLineCost, index);
}

static inline gboolean
fd_line_has_cost (const FdLineCost *line)
{
  return line->self[FD_BEFORE] != 0 || line->self[FD_AFTER] != 0 || line->total[FD_BEFORE] != 0 ||
         line->total[FD_AFTER] != 0;
}

/* Puts lines in order, adds up those of one number, and leaves out those without cost. */
void fd_line_costs_merge (GArray *lines);
