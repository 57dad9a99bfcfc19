/* Student's test, medians and odd values. */

#include "stats/fd-statistics.h"

#include <math.h>
#include <string.h>

/* From here on, Student's distribution is as good as normal. */
#define MANY_DEGREES 200
#define BISECTIONS 50

/* A repeated test is keenest for changes of about this variance, in units of one observation's. */
#define EXPECTED_CHANGE 4.0

/* An odd value is so many standard deviations away. What is known of that deviation counts as a few values.
 */
#define ODD_DEVIATIONS 5
#define ASSUMED_DEGREES 2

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

/* A verdict asks the same for each of thousands of functions, so the last answer is kept. */
double
fd_student_bound (double p, guint degrees_of_freedom)
{
  static _Thread_local struct {
    double p, bound;
    guint degrees_of_freedom;
  } last = { .p = -1 };
  double low = 0;
  double high = G_PI_2;

  if (p == last.p && degrees_of_freedom == last.degrees_of_freedom)
    return last.bound;
  for (guint i = 0; i < BISECTIONS; i++) {
    double middle = (low + high) / 2;

    *(fd_student_p (tan (middle), degrees_of_freedom) > p ? &low : &high) = middle;
  }
  last.p = p;
  last.degrees_of_freedom = degrees_of_freedom;
  return last.bound = tan (low);
}

/* The odds for a normally distributed change over none are a martingale while there is none. So by Ville's
 * inequality, the chance that they ever reach 1/p is at most p. This is the t at which they do. */
double
fd_anytime_bound (double p, guint degrees_of_freedom, guint n)
{
  double spread = 1 + n * EXPECTED_CHANGE;
  double excess = expm1 ((log (spread) - 2 * log (p)) / (degrees_of_freedom + 1.0));
  double room = 1 - (1 + excess) / spread;

  return sqrt (degrees_of_freedom * excess / fmax (room, (double) G_MINFLOAT));
}

/* Whether the first `n_odd` of the items all stand apart from the rest. Their weights hold the values. */
static gboolean
stand_apart (const GArray *items, guint n_odd, double least_distance, double least_deviation)
{
  const FdWeighted *all = &g_array_index (items, FdWeighted, 0);
  guint n_others = items->len - n_odd;
  double mean = 0;
  double squares = ASSUMED_DEGREES * fd_square (least_deviation);

  for (guint i = n_odd; i < items->len; i++)
    mean += all[i].weight / n_others;
  for (guint i = n_odd; i < items->len; i++)
    squares += fd_square (all[i].weight - mean);

  double deviation = fmax (sqrt (squares / (n_others - 1 + ASSUMED_DEGREES)), least_deviation / 2);
  for (guint i = 0; i < n_odd; i++)
    if (fabs (all[i].weight - mean) < fmax (least_distance, ODD_DEVIATIONS * deviation))
      return FALSE;
  return TRUE;
}

void
fd_mark_odd_values (const double *values, guint n, double least_distance, double least_deviation,
                    guint8 *is_odd)
{
  g_autoptr (GArray) items = g_array_sized_new (FALSE, FALSE, sizeof (FdWeighted), n);
  guint n_odd = n < 3 ? 0 : MAX (n / 5, 1);

  memset (is_odd, FALSE, n);
  if (n_odd == 0)
    return;
  for (guint i = 0; i < n; i++)
    g_array_append_vals (items, &(FdWeighted){ values[i], 1 }, 1);

  /* Furthest from the median first. */
  double median = fd_weighted_median (items);
  for (guint i = 0; i < n; i++)
    g_array_index (items, FdWeighted, i) = (FdWeighted){ -fabs (values[i] - median), values[i] };
  g_array_sort (items, compare_values);

  while (n_odd > 0 && !stand_apart (items, n_odd, least_distance, least_deviation))
    n_odd--;
  for (guint i = 0; n_odd > 0 && i < n; i++)
    is_odd[i] = -fabs (values[i] - median) < g_array_index (items, FdWeighted, n_odd).value;
}
