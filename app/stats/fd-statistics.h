#pragma once

#include <glib.h>

typedef struct {
  double value;
  double weight;
} FdWeighted;

/* Sorts the array of FdWeighted, which is not empty. Negating all values negates the result. */
double fd_weighted_median (GArray *items);

/* The chance that Student's t is further from 0 than `t`. */
double fd_student_p (double t, guint degrees_of_freedom);

/* The t for which that chance is `p`. */
double fd_student_bound (double p, guint degrees_of_freedom);

static inline double
fd_square (double value)
{
  return value * value;
}
