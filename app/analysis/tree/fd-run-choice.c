/* Which of a side's runs make up its mean run, and how much each counts. */

#include "analysis/tree/fd-run-choice.h"

#include "analysis/fd-metric-choice.h"
#include "analysis/tree/fd-sample-period.h"
#include "stats/fd-statistics.h"

#include <math.h>

/* An odd run is at least so many times as long or as short as the others, whose logs are assumed to scatter
 * by this much beyond sampling. */
#define ODD_RATIO 1.2
#define USUAL_SCATTER 0.05

/* The same for the ratio of two runs that ran together. */
#define ODD_RATIO_TOGETHER 1.04
#define SCATTER_TOGETHER 0.01

/* Each side may have an odd run, and three rounds must be left. */
#define FEWEST_ROUNDS_TO_SPARE 5

/* The least and the greatest of a benchmark's 50 measurements are about so many deviations apart. */
#define DEVIATIONS_IN_RANGE 4.5

/* Borrows the FdBenchmarkResults that tell how long an iteration took. */
static GPtrArray *
list_times (const FdTrace *trace)
{
  GPtrArray *times = g_ptr_array_new ();

  for (guint i = 0; trace && i < trace->results->len; i++) {
    FdBenchmarkResult *figure = &g_array_index (trace->results, FdBenchmarkResult, i);

    if (g_str_equal (figure->metric, FD_ITERATION_TIME) && figure->median > 0 && isfinite (figure->median))
      g_ptr_array_add (times, figure);
  }
  return times;
}

gboolean
fd_trace_times_iterations (const FdTrace *trace)
{
  g_autoptr (GPtrArray) times = list_times (trace);

  return times->len > 0;
}

double
fd_measure_iteration_noise (FdTrace *const traces[FD_N_SIDES])
{
  double noise = (double) G_MINFLOAT;

  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    g_autoptr (GPtrArray) times = list_times (traces[side]);

    if (times->len == 0)
      return 0;
    for (guint i = 0; i < times->len; i++) {
      const FdBenchmarkResult *time = g_ptr_array_index (times, i);

      /* The slowest measurements are disturbances, which do not move the median. */
      noise = fmax (noise, 2 * fmin (log (time->median / time->minimum), 1) / DEVIATIONS_IN_RANGE);
    }
  }
  return noise;
}

gboolean
fd_counts_per_iteration (FdTrace *const traces[FD_N_SIDES], const FdMetric *metric)
{
  return fd_metric_stands_for_time (metric) && fd_measure_iteration_noise (traces) > 0;
}

static const FdMetric *
metric_of (const FdTrace *trace, guint run, const char *name)
{
  const FdProfile *profile = fd_trace_get_run (trace, run);

  return &profile->metrics[fd_profile_find_metric (profile, name)];
}

/* If some runs have no figures, those of the others stand in. */
static double
find_factor (const GPtrArray *times, guint run, const FdMetric *metric)
{
  const FdBenchmarkResult *time = g_ptr_array_index (times, run % times->len);

  return metric->total > 0 ? time->median / metric->total : 1;
}

/* By their whole totals, so that the choice stays as it is under a range or a focus. */
static void
mark_odd_runs (const FdTrace *trace, const char *name, FdRunChoice *choices)
{
  g_autofree double *logs = g_new (double, trace->runs->len);
  g_autofree guint8 *is_odd = g_new (guint8, trace->runs->len);
  double most_samples = 0;
  guint n = 0;

  for (guint r = 0; r < trace->runs->len; r++) {
    const FdMetric *metric = metric_of (trace, r, name);

    if (choices[r].use != FD_RUN_USED)
      continue;
    if (!(metric->total > 0))
      return;
    logs[n++] = log (metric->total * choices[r].factor);
    most_samples =
        fmax (most_samples, metric->total / fd_sample_period (fd_trace_get_run (trace, r), metric));
  }
  fd_mark_odd_values (logs, n, log (ODD_RATIO), sqrt (fd_square (USUAL_SCATTER) + 4 / most_samples), is_odd);
  for (guint r = 0, i = 0; r < trace->runs->len; r++)
    if (choices[r].use == FD_RUN_USED && is_odd[i++])
      choices[r].use = FD_RUN_ODD;
}

/* A slow spell is no fault in a round that ran together, so there it is the ratio of the sides that can be
 * odd. */
static void
mark_odd_ratios (FdTrace *const traces[FD_N_SIDES], const char *name, guint8 *is_odd)
{
  guint n = traces[FD_BEFORE]->runs->len;
  g_autofree double *logs = g_new (double, n);
  double least_variance = fd_square (SCATTER_TOGETHER);

  for (guint r = 0; r < n; r++) {
    const FdMetric *before = metric_of (traces[FD_BEFORE], r, name);

    logs[r] = log (metric_of (traces[FD_AFTER], r, name)->total / before->total);
    if (!isfinite (logs[r]))
      return;
    least_variance +=
        fd_square (fd_sample_period (fd_trace_get_run (traces[FD_BEFORE], r), before) / before->total) * 4 /
        n;
  }
  fd_mark_odd_values (logs, n, log (ODD_RATIO_TOGETHER), sqrt (least_variance), is_odd);
}

static gboolean
are_pairs (FdTrace *const traces[FD_N_SIDES], const char *metric)
{
  gboolean fit = fd_traces_were_recorded_in_rounds (traces[FD_BEFORE], traces[FD_AFTER]) &&
                 traces[FD_BEFORE]->runs->len == traces[FD_AFTER]->runs->len;

  for (guint i = 0; fit && i < FD_N_SIDES * traces[FD_BEFORE]->runs->len; i++)
    fit =
        fd_profile_find_metric (fd_trace_get_run (traces[i % FD_N_SIDES], i / FD_N_SIDES), metric) != FD_NONE;
  return fit;
}

/* A round is left out whole, so that the rest are still compared in pairs. */
static void
mark_odd_rounds (FdTrace *const traces[FD_N_SIDES], const char *name, FdRunChoice *choices)
{
  guint n = traces[FD_BEFORE]->runs->len;
  g_autofree guint8 *is_odd = g_new0 (guint8, n);

  if (traces[FD_BEFORE]->provenance.together)
    mark_odd_ratios (traces, name, is_odd);
  for (FdSide side = 0; side < FD_N_SIDES && !traces[FD_BEFORE]->provenance.together; side++) {
    g_autofree FdRunChoice *own = g_new (FdRunChoice, n);

    for (guint r = 0; r < n; r++)
      own[r] = (FdRunChoice){ .use = FD_RUN_USED, .factor = 1 };
    mark_odd_runs (traces[side], name, own);
    for (guint r = 0; r < n; r++)
      is_odd[r] |= own[r].use == FD_RUN_ODD;
  }
  for (guint r = 0; r < n; r++)
    if (is_odd[r] && choices[r].use == FD_RUN_USED)
      choices[r].use = FD_RUN_ODD;
}

guint
fd_choose_runs (FdTrace *const traces[FD_N_SIDES], FdSide side, const char *metric, const FdSideQuery *query,
                FdRunChoice *choices)
{
  const FdTrace *trace = traces[side];
  g_autoptr (GPtrArray) times =
      fd_counts_per_iteration (traces, metric_of (trace, 0, metric)) ? list_times (trace) : NULL;
  guint n_used = 0;

  for (guint r = 0; r < trace->runs->len; r++) {
    choices[r].use = fd_side_query_skips_run (query, r) ? FD_RUN_SKIPPED : FD_RUN_USED;
    choices[r].factor = times ? find_factor (times, r, metric_of (trace, r, metric)) : 1;
  }

  /* Rounds that ran together are worth nothing apart, so a few of them all stay. */
  gboolean is_paired = traces[FD_AFTER] && are_pairs (traces, metric);
  gboolean is_together = trace->provenance.together && (is_paired || traces[FD_AFTER] == NULL);
  if (is_paired && trace->runs->len >= FEWEST_ROUNDS_TO_SPARE)
    mark_odd_rounds (traces, metric, choices);
  else if (trace->runs->len > 1 && !is_together)
    mark_odd_runs (trace, metric, choices);

  for (guint r = 0; r < trace->runs->len; r++)
    n_used += choices[r].use == FD_RUN_USED;
  for (guint r = 0; r < trace->runs->len; r++)
    choices[r].share = choices[r].use == FD_RUN_USED ? choices[r].factor / n_used : 0;
  return n_used;
}
