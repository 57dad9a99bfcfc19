#include "stats/fd-statistics.h"

#include <math.h>

/* From here on, Student's distribution is as good as normal. */
#define MANY_DEGREES 200
#define BISECTIONS 50

static int
compare_values (gconstpointer a, gconstpointer b)
{
  const FdWeighted *first = a;
  const FdWeighted *second = b;

  return (first->value > second->value) - (first->value < second->value);
}

static double
find_middle (const GArray *items, double half, gboolean from_top)
{
  for (guint i = 0;; i++) {
    const FdWeighted *item = &g_array_index (items, FdWeighted, from_top ? items->len - 1 - i : i);

    half -= item->weight;
    if (half <= 0 || i + 1 == items->len)
      return item->value;
  }
}

double
fd_weighted_median (GArray *items)
{
  double half = 0;

  g_array_sort (items, compare_values);
  for (guint i = 0; i < items->len; i++)
    half += g_array_index (items, FdWeighted, i).weight / 2;
  return (find_middle (items, half, FALSE) + find_middle (items, half, TRUE)) / 2;
}

/* For whole degrees of freedom, the distribution is a finite series in the cosine of this angle. */
double
fd_student_p (double t, guint degrees_of_freedom)
{
  if (degrees_of_freedom >= MANY_DEGREES)
    return erfc (fabs (t) / G_SQRT2);

  gboolean is_odd = degrees_of_freedom % 2 == 1;
  double angle = atan (fabs (t) / sqrt (degrees_of_freedom));
  double cosine = cos (angle);
  double term = is_odd ? cosine : 1;
  double sum = 0;

  for (guint power = is_odd ? 1 : 0; power + 2 <= degrees_of_freedom; power += 2) {
    sum += term;
    term *= cosine * cosine * (power + 1) / (power + 2);
  }
  return fmax (0, 1 - (is_odd ? (angle + sin (angle) * sum) / G_PI_2 : sin (angle) * sum));
}

double
fd_student_bound (double p, guint degrees_of_freedom)
{
  double low = 0;
  double high = G_PI_2;

  for (guint i = 0; i < BISECTIONS; i++) {
    double middle = (low + high) / 2;

    *(fd_student_p (tan (middle), degrees_of_freedom) > p ? &low : &high) = middle;
  }
  return tan (low);
}
