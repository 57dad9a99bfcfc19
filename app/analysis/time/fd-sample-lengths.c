#include "analysis/time/fd-sample-lengths.h"

#include "stats/fd-statistics.h"

#define GAPS_TO_INSPECT 4000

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
