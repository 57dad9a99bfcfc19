/* Adds up how busy each thread was over time, for the timeline. */

#include "analysis/time/fd-activity.h"

#include "analysis/tree/fd-sample-period.h"

#include <math.h>

typedef struct {
  FdId thread;
  double total;
} Load;

gint64
fd_activity_measure_axis (const FdAnalysis *analysis)
{
  const FdCallTree *tree = analysis->tree;
  gint64 length = 1;

  for (FdSide side = 0; side < tree->n_sides; side++) {
    const FdProfile *profile = tree->filters[tree->chosen_runs[side]].profile;

    if (fd_call_tree_has_times (tree, side))
      length = MAX (length, profile->end_time - profile->start_time);
  }
  return length;
}

static int
compare_loads (gconstpointer first, gconstpointer second)
{
  double difference = ((const Load *) second)->total - ((const Load *) first)->total;

  return (difference > 0) - (difference < 0);
}

/* The busiest first. */
static GArray *
weigh_threads (const FdSampleFilter *filter)
{
  const FdProfile *profile = filter->profile;
  GArray *loads = g_array_new (FALSE, TRUE, sizeof (Load));

  g_array_set_size (loads, profile->n_threads);
  for (FdId thread = 0; thread < profile->n_threads; thread++)
    g_array_index (loads, Load, thread).thread = thread;
  for (FdId i = 0; i < profile->samples.n; i++)
    g_array_index (loads, Load, profile->samples.thread[i]).total += fabs (filter->metric->weights[i]);
  g_array_sort (loads, compare_loads);
  return loads;
}

/* Returns each thread's lane. Those that have none of their own get the first. */
static guint *
make_lanes (FdActivity *self)
{
  g_autoptr (GArray) loads = weigh_threads (self->filter);
  guint *lane_of_thread = g_new0 (guint, loads->len);

  self->lanes = g_new0 (FdLane, 1 + MIN (loads->len, FD_MOST_LANES));
  self->lanes[self->n_lanes++].thread = FD_NONE;
  for (guint i = 0; i < loads->len && g_array_index (loads, Load, i).total > 0; i++) {
    Load load = g_array_index (loads, Load, i);

    self->n_threads++;
    self->n_chosen += fd_sample_filter_has_thread (self->filter, load.thread) ? 1 : 0;
    self->lanes[0].total += load.total;
    if (i < FD_MOST_LANES) {
      lane_of_thread[load.thread] = self->n_lanes;
      self->lanes[self->n_lanes].thread = load.thread;
      self->lanes[self->n_lanes++].total = load.total;
    }
  }
  return lane_of_thread;
}

/* `start` and `length` are in moments. What reaches past the end of the axis is not shown. */
static void
spread (FdLane *lane, FdLayer layer, double start, double length, double weight)
{
  guint moment = MIN ((guint) start, FD_N_MOMENTS - 1);
  double end = start + length;

  if (end <= moment + 1 || length == 0) {
    lane->moments[moment][layer] += weight;
    return;
  }
  for (; moment < FD_N_MOMENTS && moment < end; moment++)
    lane->moments[moment][layer] += weight * (MIN (end, moment + 1) - MAX (start, moment)) / length;
}

static FdLayer
layer_of (const FdActivity *self, const FdTreeRun *run, FdId sample)
{
  FdId node = run->nodes[sample];

  if (node == FD_NONE || !fd_sample_filter_has_thread (self->filter, run->profile->samples.thread[sample]))
    return FD_LAYER_LEFT_OUT;
  return node >= self->selection && node < self->analysis->tree->shape->end[self->selection]
             ? FD_LAYER_SELECTED
             : FD_LAYER_COUNTED;
}

static void
add_samples (FdActivity *self, const guint *lane_of_thread)
{
  const FdCallTree *tree = self->analysis->tree;
  const FdTreeRun *run = fd_tree_shape_get_run (tree->shape, tree->chosen_runs[self->side]);
  const FdProfile *profile = run->profile;
  FdSampleLengths lengths = fd_sample_lengths_new (profile, self->filter->metric);
  double moments_per_ns = FD_N_MOMENTS / (double) self->length;

  for (FdId i = 0; i < profile->samples.n; i++) {
    double weight = fabs (self->filter->metric->weights[i]);

    if (weight > 0)
      spread (&self->lanes[lane_of_thread[profile->samples.thread[i]]], layer_of (self, run, i),
              (double) (profile->samples.time[i] - profile->start_time) * moments_per_ns,
              (double) fd_sample_length (&lengths, i) * moments_per_ns, weight);
  }
}

static double
find_peak (const FdLane *lane)
{
  double peak = 0;

  for (guint i = 0; i < FD_N_MOMENTS; i++)
    peak = fmax (peak, lane->moments[i][FD_LAYER_SELECTED] + lane->moments[i][FD_LAYER_COUNTED] +
                           lane->moments[i][FD_LAYER_LEFT_OUT]);
  return peak;
}

static void
add_up_lanes (FdActivity *self)
{
  double peak = 0;

  for (guint i = 1; i < self->n_lanes; i++) {
    peak = fmax (peak, find_peak (&self->lanes[i]));
    for (guint moment = 0; moment < FD_N_MOMENTS; moment++)
      for (FdLayer layer = 0; layer < FD_N_LAYERS; layer++)
        self->lanes[0].moments[moment][layer] += self->lanes[i].moments[moment][layer];
  }
  for (guint i = 0; i < self->n_lanes; i++)
    self->lanes[i].peak = i > 0 ? peak : find_peak (&self->lanes[0]);
}

FdActivity *
fd_activity_new (FdAnalysis *analysis, FdSide side, FdId selection)
{
  FdActivity *self = g_atomic_rc_box_new0 (FdActivity);

  self->analysis = fd_analysis_ref (analysis);
  self->side = side;
  self->selection = selection;
  self->filter = &analysis->tree->filters[analysis->tree->chosen_runs[side]];
  self->length = fd_activity_measure_axis (analysis);

  g_autofree guint *lane_of_thread = make_lanes (self);
  add_samples (self, lane_of_thread);
  add_up_lanes (self);
  return self;
}

FdActivity *
fd_activity_ref (FdActivity *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  FdActivity *self = data;

  fd_analysis_unref (self->analysis);
  g_free (self->lanes);
}

void
fd_activity_unref (FdActivity *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

gboolean
fd_activity_is_current (const FdActivity *self, const FdAnalysis *analysis, FdId selection)
{
  const FdCallTree *tree = analysis->tree;

  return tree->shape == self->analysis->tree->shape && selection == self->selection &&
         tree->filters[tree->chosen_runs[self->side]].metric == self->filter->metric &&
         fd_activity_measure_axis (analysis) == self->length &&
         g_strcmp0 (analysis->query->sides[self->side].thread,
                    self->analysis->query->sides[self->side].thread) == 0;
}

gboolean
fd_activity_has_weight (const FdActivity *self, gint64 from, gint64 to)
{
  double moments_per_ns = FD_N_MOMENTS / (double) self->length;
  guint first = (guint) ceil ((double) MIN (from, self->length) * moments_per_ns);
  guint end = (guint) ((double) MIN (to, self->length) * moments_per_ns);

  for (guint i = first; i < end; i++)
    if (self->lanes[0].moments[i][FD_LAYER_SELECTED] + self->lanes[0].moments[i][FD_LAYER_COUNTED] > 0)
      return TRUE;
  return FALSE;
}
