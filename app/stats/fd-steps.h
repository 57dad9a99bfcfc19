#pragma once

#include <glib.h>

#define FD_FEWEST_POINTS_FOR_A_STEP 6

/* Several series over the same points. The noise of each should not depend on its level. */
typedef struct {
  guint n_points, n_series;
  double *values;     /* Series after series. */
  double least_noise; /* The standard deviation that a point has at the least. */
  double least_step;  /* A smaller difference is no step. */
} FdSeriesSet;

/* A place where some series moves: all at once between `last` and `first`, or slowly from one to the other.
 */
typedef struct {
  guint last;  /* The last point at the old level. */
  guint first; /* The first point at the new one. */
} FdLevelChange;

/* FdLevelChanges in order. A spike or a spell of two points is none, so a step needs three on each side. */
GArray *fd_find_level_changes (const FdSeriesSet *set);
