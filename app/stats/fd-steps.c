/* Finds where series of measurements change their level, in a step or by creeping. */

#include "stats/fd-steps.h"

#include "stats/fd-statistics.h"

#include <math.h>

#define FEWEST_POINTS_A_LEVEL (FD_FEWEST_POINTS_FOR_A_STEP / 2)

/* A narrow window tells steps apart that follow each other, and a wide one sees a small step. */
static const guint widths[] = { 4, 10, 50 };

#define FEWEST_POINTS_TO_CREEP 12

/* In standard deviations, beyond the largest difference that so many normal series would show. */
#define HEAVY_TAILS 0.75

/* The median size of the difference of two standard normal values. */
#define MEDIAN_DIFFERENCE 0.954

typedef struct {
  guint start, end;
} Stretch;

typedef struct {
  const FdSeriesSet *set;
  double *sums;    /* Running sums of each series, with its spikes taken out. */
  double *moments; /* The same of each value times its index. */
  double *noise;
  double threshold;
} Search;

static double
median_of_five (const double *v)
{
  double low = fmax (fmin (v[0], v[1]), fmin (v[2], v[3]));
  double high = fmin (fmax (v[0], v[1]), fmax (v[2], v[3]));

  return fmax (fmin (low, high), fmin (fmax (low, high), v[4]));
}

/* Neighbors tell the noise, since few of them have a step between them. */
static double
measure_noise (const double *values, guint n)
{
  g_autoptr (GArray) differences = g_array_new (FALSE, FALSE, sizeof (FdWeighted));

  for (guint i = 1; i < n; i++)
    g_array_append_vals (differences, &(FdWeighted){ fabs (values[i] - values[i - 1]), 1 }, 1);
  return fd_weighted_median (differences) / MEDIAN_DIFFERENCE;
}

static void
prepare_series (Search *self, guint series)
{
  guint n = self->set->n_points;
  const double *values = self->set->values + (gsize) series * n;
  double *sums = self->sums + (gsize) series * (n + 1);
  double *moments = self->moments + (gsize) series * (n + 1);

  self->noise[series] = fmax (measure_noise (values, n), self->set->least_noise);
  for (guint i = 0; i < n; i++) {
    double value = median_of_five (values + CLAMP (i, 2, n - 3) - 2);

    sums[i + 1] = sums[i] + value;
    moments[i + 1] = moments[i] + i * value;
  }
}

/* The mean of the `after` points from `change.first` on, less that of the `before` points up to
 * `change.last`. */
static double
measure_gap (const Search *self, guint series, FdLevelChange change, guint before, guint after)
{
  const double *sums = self->sums + (gsize) series * (self->set->n_points + 1);

  return (sums[change.first + after] - sums[change.first]) / after -
         (sums[change.last + 1] - sums[change.last + 1 - before]) / before;
}

/* The sum of the squared distances of so many points from their middle. */
static double
measure_spread (Stretch stretch)
{
  double n = stretch.end - stretch.start;

  return n * (n * n - 1) / 12;
}

static double
measure_slope (const Search *self, guint series, Stretch stretch)
{
  const double *sums = self->sums + (gsize) series * (self->set->n_points + 1);
  const double *moments = self->moments + (gsize) series * (self->set->n_points + 1);

  return (moments[stretch.end] - moments[stretch.start] -
          (stretch.start + stretch.end - 1) / 2.0 * (sums[stretch.end] - sums[stretch.start])) /
         measure_spread (stretch);
}

/* How far a gap between so many points is beyond the threshold, in squared deviations; 0 if it is not. */
static double
measure_surplus (const Search *self, guint series, double gap, guint before, guint after)
{
  double variance = fd_square (self->noise[series]) * (1.0 / before + 1.0 / after);

  return fabs (gap) >= self->set->least_step ? fmax (gap * gap / variance - fd_square (self->threshold), 0)
                                             : 0;
}

/* Windows on a slope differ too. A step either fits its whole stretch better than a line does, or is still
 * there when that line is taken out. */
static gboolean
is_sudden (const Search *self, guint series, Stretch stretch, guint at, guint before, guint after)
{
  FdLevelChange change = { at - 1, at };
  double slope = measure_slope (self, series, stretch);
  double whole_gap = measure_gap (self, series, change, at - stretch.start, stretch.end - at);
  double gap = measure_gap (self, series, change, before, after);
  double left = gap - slope * (before + after) / 2;

  return fd_square (whole_gap) / (1.0 / (at - stretch.start) + 1.0 / (stretch.end - at)) >
             fd_square (slope) * measure_spread (stretch) ||
         (left * gap > 0 && measure_surplus (self, series, left, before, after) > 0);
}

static double
score_step (const Search *self, Stretch stretch, guint at, guint width)
{
  guint before = MIN (at - stretch.start, width);
  guint after = MIN (stretch.end - at, width);
  double sum = 0;

  for (guint series = 0; series < self->set->n_series; series++) {
    double surplus = measure_surplus (
        self, series, measure_gap (self, series, (FdLevelChange){ at - 1, at }, before, after), before,
        after);

    sum += surplus > 0 && is_sudden (self, series, stretch, at, before, after) ? surplus : 0;
  }
  return sum;
}

/* The first point after the clearest step that has `fewest` points on each side; or 0. */
static guint
find_step (const Search *self, Stretch stretch, guint fewest)
{
  double best = 0;
  guint step = 0;

  for (guint at = stretch.start + fewest; at + fewest <= stretch.end; at++) {
    for (gsize i = 0; i < G_N_ELEMENTS (widths); i++) {
      double score = score_step (self, stretch, at, widths[i]);

      step = score > best ? at : step;
      best = fmax (best, score);
    }
  }
  return step;
}

static void
add_creep (const Search *self, GArray *changes, Stretch stretch)
{
  guint width = (stretch.end - stretch.start) / 4;
  FdLevelChange creep = { stretch.start + width - 1, stretch.end - width };

  for (guint series = 0;
       stretch.end - stretch.start >= FEWEST_POINTS_TO_CREEP && series < self->set->n_series; series++) {
    if (measure_surplus (self, series, measure_gap (self, series, creep, width, width), width, width) > 0) {
      g_array_append_val (changes, creep);
      return;
    }
  }
}

/* Divides the points at their clearest step, and each part again. Gives the ends of the parts. */
static GArray *
divide (const Search *self)
{
  GArray *ends = g_array_new (FALSE, FALSE, sizeof (guint));

  g_array_append_val (ends, self->set->n_points);
  for (guint i = 0; i < ends->len;) {
    Stretch part = { i > 0 ? g_array_index (ends, guint, i - 1) : 0, g_array_index (ends, guint, i) };
    guint step = find_step (self, part, FEWEST_POINTS_A_LEVEL);

    if (step > 0)
      g_array_insert_val (ends, i, step);
    else
      i++;
  }
  return ends;
}

/* A step that was found while its windows still held others may be misplaced, or be none. */
static void
settle (const Search *self, GArray *ends)
{
  for (guint i = 0; i + 1 < ends->len;) {
    Stretch around = { i > 0 ? g_array_index (ends, guint, i - 1) : 0, g_array_index (ends, guint, i + 1) };

    if ((g_array_index (ends, guint, i) = find_step (self, around, 1)) > 0)
      i++;
    else
      g_array_remove_index (ends, i);
  }
}

GArray *
fd_find_level_changes (const FdSeriesSet *set)
{
  GArray *changes = g_array_new (FALSE, FALSE, sizeof (FdLevelChange));

  if (set->n_points < FD_FEWEST_POINTS_FOR_A_STEP)
    return changes;

  g_autofree double *sums = g_new0 (double, (gsize) set->n_series *(set->n_points + 1));
  g_autofree double *moments = g_new0 (double, (gsize) set->n_series *(set->n_points + 1));
  g_autofree double *noise = g_new (double, set->n_series);
  Search self = { set, sums, moments, noise,
                  sqrt (2 * log ((double) set->n_points * set->n_series)) + HEAVY_TAILS };

  for (guint series = 0; series < set->n_series; series++)
    prepare_series (&self, series);

  g_autoptr (GArray) ends = divide (&self);
  settle (&self, ends);
  settle (&self, ends);
  for (guint i = 0, start = 0; i < ends->len; start = g_array_index (ends, guint, i++)) {
    if (i > 0)
      g_array_append_vals (changes, &(FdLevelChange){ start - 1, start }, 1);
    add_creep (&self, changes, (Stretch){ start, g_array_index (ends, guint, i) });
  }
  return changes;
}
