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

/* The same for a test that is made anew after each of `n` observations so far, and of all that follow: `p` is
 * the chance of its ever getting so far. Where `n` is too few for that, the bound is vast. */
double fd_anytime_bound (double p, guint degrees_of_freedom, guint n);

static inline double
fd_square (double value)
{
  return value * value;
}

/* Marks the few values that lie far from all the others: at most one in five, and none among fewer than
 * three. An odd value is at least `least_distance` from the others' mean. `least_deviation` is how much they
 * are known to scatter, however well they happen to agree. */
void fd_mark_odd_values (const double *values, guint n, double least_distance, double least_deviation,
                         guint8 *is_odd);
