/* What one sample stands for: its typical weight, and its length in time. */

#include "analysis/tree/fd-sample-period.h"

#include "stats/fd-statistics.h"

#include <math.h>

#define ROWS_TO_INSPECT 2000

/* No profiler takes samples more often than this, in nanoseconds or cycles. */
#define SHORTEST_PERIOD 10000

/* A recording has at least so many stacks that were seen only once. */
#define FEWEST_SINGLE_SAMPLES 8

/* Where the number of samples is unknown, it is taken to be no lower than this. */
#define ASSUMED_SAMPLES 1000

/* A typical row that weighs more than so many common divisors does not count samples. */
#define MOST_SAMPLES_IN_A_ROW 2000

#define GAPS_TO_INSPECT 4000

typedef struct {
  double typical; /* Favors light rows, since most stacks are seen once or twice. */
  guint n_single; /* Rows that weigh exactly the common divisor. */
} Rows;

static Rows
inspect_rows (const FdProfile *profile, const FdMetric *metric, double divisor)
{
  g_autoptr (GArray) items = g_array_new (FALSE, FALSE, sizeof (FdWeighted));
  Rows rows = { 0 };

  for (guint i = 0; i < profile->samples.n; i += 1 + profile->samples.n / ROWS_TO_INSPECT) {
    FdWeighted item = { fabs (metric->weights[i]), 1 };

    if (item.value > 0)
      g_array_append_val (items, item);
    rows.n_single += item.value == divisor;
  }
  if (items->len > 0) {
    fd_weighted_median (items);
    g_array_set_size (items, (items->len + 1) / 2);
    rows.typical = fd_weighted_median (items);
  }
  return rows;
}

/* The model counts the weights' greatest common divisor as one sample. That is wrong where periods vary, as
 * they do for cycles, and where a few counts just happen to be round. */
static double
estimate_period (const FdProfile *profile, const FdMetric *metric, double divisor)
{
  Rows rows = inspect_rows (profile, metric, divisor);

  if (divisor >= SHORTEST_PERIOD || rows.n_single >= FEWEST_SINGLE_SAMPLES)
    return divisor;
  if (divisor == 0 || rows.typical > MOST_SAMPLES_IN_A_ROW)
    return fmin (rows.typical, fabs (metric->total) / ASSUMED_SAMPLES);
  return metric->unit == FD_UNIT_COUNT ? 1 : divisor;
}

double
fd_sample_period (const FdProfile *profile, const FdMetric *metric)
{
  double mean = metric->n_samples > 0 ? fabs (metric->total) / metric->n_samples : 0;

  if (metric->measure == FD_MEASURE_SUMMED)
    return estimate_period (profile, metric, mean);
  return metric->measure == FD_MEASURE_SAMPLED ? mean : 0;
}

static gboolean
weighs_calls (const FdProfile *profile, const FdMetric *metric)
{
  if (profile->calls_metric == FD_NONE || profile->samples.duration == NULL)
    return FALSE;
  for (FdId i = 0; i < profile->samples.n; i++)
    if (metric->weights[i] != 0 && fd_sample_begins_call (profile, i))
      return TRUE;
  return FALSE;
}

/* Such a period is known, and gaps would overstate it for a thread that mostly sleeps. */
static gboolean
weighs_one_period (const FdProfile *profile, const FdMetric *metric)
{
  double period = 0;

  for (FdId i = 0; i < profile->samples.n; i++) {
    if (period != 0 && metric->weights[i] != 0 && metric->weights[i] != period)
      return FALSE;
    period = period != 0 ? period : metric->weights[i];
  }
  return metric->unit == FD_UNIT_NS;
}

/* Between one sample of a thread and its next. */
static gint64
find_usual_gap (const FdProfile *profile, const FdMetric *metric)
{
  g_autoptr (GArray) gaps = g_array_new (FALSE, FALSE, sizeof (FdWeighted));
  g_autofree const gint64 **latest = g_new0 (const gint64 *, profile->n_threads);

  for (FdId i = 0; i < profile->samples.n && gaps->len < GAPS_TO_INSPECT; i++) {
    const gint64 **previous = &latest[profile->samples.thread[i]];
    FdWeighted gap = { *previous ? (double) ABS (profile->samples.time[i] - **previous) : 0, 1 };

    if (metric->weights[i] == 0)
      continue;
    if (gap.value > 0)
      g_array_append_val (gaps, gap);
    *previous = &profile->samples.time[i];
  }
  return gaps->len > 0 ? (gint64) MIN (fd_weighted_median (gaps), FD_LONGEST_INSTANT) : 1;
}

FdSampleLengths
fd_sample_lengths_new (const FdProfile *profile, const FdMetric *metric)
{
  return (FdSampleLengths){ profile, metric, weighs_calls (profile, metric),
                            weighs_one_period (profile, metric) ? 1 : find_usual_gap (profile, metric) };
}
