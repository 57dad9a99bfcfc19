/* A function that changed, and its figures as text. */

#pragma once

#include "verdict/fd-evidence.h"

/* Values are in the metric's unit, and are those of all the function's samples, as in the function table. */
typedef struct {
  FdId function;
  const char *name;
  FdValueKind kind; /* Whether the change is in its own code, or in all that it calls as well. */
  gboolean is_slower;
  gboolean is_one_sided; /* It is new or gone: the other side has enough samples, and none of it. */

  gboolean is_certain; /* It passes even a test that allows for being repeated after every round. */

  /* For system code or code with no name: the user's own function under which most of the change lies. */
  FdId caller; /* Or FD_NONE. */

  double values[FD_N_SIDES];  /* Of the mean run, with After's scaled. */
  double share;               /* The change over Before's total. */
  double accounted;           /* The part of the change that no other finding includes. */
  double subtree_change;      /* The change of the function with all that it calls. */
  double low, high;           /* The 95% interval of After over Before; not finite for new code. */
  double p;                   /* The chance that noise alone moves one function so far. */
  double samples[FD_N_SIDES]; /* In all of a side's runs; 0 where the metric is not sampled. */
  double *raw_runs;           /* A value for each run that is used, Before's first. */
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

/* Whether code with this share of one side would surely have shown among the other side's samples.
 * `n_samples` is 0 for a side that was not sampled. */
gboolean fd_absence_is_evidence (double share, double n_samples);

/* A function's name, as fd_fit_name() shortens it. One such as "<module>" gets its file. */
char *fd_name_in_heading (const FdFunction *function, guint max_characters);

/* A function's name, short enough to stand in a sentence; or words that say that it has none. */
char *fd_name_in_sentence (const FdFunction *function);

/* Text for people. */
char *fd_finding_format_values (const FdFinding *self, FdUnit unit); /* 29.2 ms → 48.7 ms */
char *fd_finding_format_growth (const FdFinding *self);              /* +67%, new, removed */
char *fd_finding_format_interval (const FdFinding *self);            /* +51% to +84%; or "" */
char *fd_finding_format_share (const FdFinding *self);               /* +3.9% */

/* The figures that back the finding up, in sentences. */
char *fd_finding_format_evidence (const FdFinding *self, FdUnit unit);
