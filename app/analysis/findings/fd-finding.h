#pragma once

#include "analysis/fd-analysis.h"

/* A function that changed. Values are in the metric's unit, and leave out the stacks that another finding
 * accounts for. */
typedef struct {
  FdId function;
  const char *name;
  FdValueKind kind; /* Whether the change is in its own code, or in all that it calls as well. */
  gboolean is_slower;
  gboolean is_on_both_sides; /* It can be with a value of 0, if another finding has its stacks. */

  double values[FD_N_SIDES];  /* Of the mean run, with After's scaled. One is 0 for new and removed code. */
  double share;               /* The change over Before's total. */
  double accounted;           /* The part of the change that no other finding includes. */
  double subtree_change;      /* The change of the function with all that it calls. */
  double low, high;           /* The 95% interval of After over Before; not finite for new code. */
  double p;                   /* The chance that noise alone moves one function so far. */
  double samples[FD_N_SIDES]; /* In all of a side's runs; 0 where the metric is not sampled. */
  double *raw_runs;           /* A value for each run, Before's first. */
  double *scaled_runs;        /* The same, as if each run were as long as Before's mean one. */
  char *why;                  /* A phrase that begins with a capital. */
} FdFinding;

/* An empty array that owns its FdFindings. */
GArray *fd_finding_array_new (void);

/* Puts the largest change first. */
void fd_finding_array_sort (GArray *findings);

static inline double
fd_finding_change (const FdFinding *self)
{
  return self->values[FD_AFTER] - self->values[FD_BEFORE];
}

/* The frame of the analysis's graph that shows the most of the change; FD_NONE if there is none. */
FdId fd_finding_locate (const FdFinding *self, const FdAnalysis *analysis);

/* Text for people. */
char *fd_finding_format_values (const FdFinding *self, FdUnit unit); /* 29.2 ms → 48.7 ms */
char *fd_finding_format_growth (const FdFinding *self);              /* +67%, new, removed */
char *fd_finding_format_interval (const FdFinding *self);            /* +51% to +84%; or "" */
char *fd_finding_format_share (const FdFinding *self);               /* +3.9% */

/* The figures that back the finding up, in sentences. */
char *fd_finding_format_evidence (const FdFinding *self, FdUnit unit);

/* Of a value for each run, one side's, as in "480 ms, 512 ms". */
char *fd_format_run_values (const FdAnalysis *analysis, const double *values, FdSide side);
