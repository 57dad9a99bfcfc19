#include "analysis/time/fd-tracks.h"

#include "analysis/time/fd-sample-lengths.h"
#include "base/fd-error.h"
#include "model/fd-limits.h"

#include <glib/gi18n.h>
#include <math.h>

/* Samples come a little late. One that is within so many periods of the last still follows on from it. */
#define MOST_PERIODS_APART 2

/* Walks through the samples of one thread after another. */
typedef struct {
  FdTracks *tracks;
  const FdTreeRun *run;
  FdSampleLengths lengths;
  gsize n_stays;

  FdTrack *track;
  guint depth; /* The last stay of each row above this is still open. */
  gint64 now;  /* Where the last sample ended. */
  FdId stack;  /* Its stack in the profile. */
  GArray *path;
} Walk;

static gboolean
is_shown (const Walk *self, FdId sample)
{
  return self->lengths.metric->weights[sample] != 0 ||
         (self->lengths.are_calls && fd_sample_begins_call (self->run->profile, sample));
}

static int
compare_samples (gconstpointer first, gconstpointer second, gpointer data)
{
  const FdProfile *profile = data;
  FdId a = *(const FdId *) first;
  FdId b = *(const FdId *) second;

  if (profile->samples.thread[a] != profile->samples.thread[b])
    return profile->samples.thread[a] < profile->samples.thread[b] ? -1 : 1;
  return (profile->samples.time[a] > profile->samples.time[b]) -
         (profile->samples.time[a] < profile->samples.time[b]);
}

/* By thread and then by time. Most files have each thread in order, so sorting by thread is usually enough.
 */
static GArray *
order_samples (const Walk *self)
{
  FdProfile *profile = self->run->profile;
  g_autofree guint *starts = g_new0 (guint, profile->n_threads + 1);
  GArray *order = g_array_new (FALSE, FALSE, sizeof (FdId));

  for (FdId i = 0; i < profile->samples.n; i++)
    starts[profile->samples.thread[i] + 1] += is_shown (self, i) ? 1 : 0;
  for (FdId thread = 0; thread < profile->n_threads; thread++)
    starts[thread + 1] += starts[thread];

  g_array_set_size (order, starts[profile->n_threads]);
  for (FdId i = 0; i < profile->samples.n; i++)
    if (is_shown (self, i))
      g_array_index (order, FdId, starts[profile->samples.thread[i]]++) = i;

  for (guint i = 1; i < order->len; i++) {
    if (compare_samples (&g_array_index (order, FdId, i - 1), &g_array_index (order, FdId, i), profile) > 0) {
      g_array_sort_with_data (order, compare_samples, profile);
      break;
    }
  }
  return order;
}

static FdStay *
innermost (const Walk *self)
{
  GArray *row = g_ptr_array_index (self->track->rows, self->depth - 1);

  return &g_array_index (row, FdStay, row->len - 1);
}

/* Ends the open stays that are neither `node` nor its callers: all of them for FD_ROOT. */
static void
leave_until (Walk *self, FdId node)
{
  for (; self->depth > 0; self->depth--) {
    FdStay *stay = innermost (self);

    if (node >= stay->node && node < self->tracks->shape->end[stay->node])
      break;
    stay->end = self->now;
  }
}

static void
enter_until (Walk *self, FdId node, gint64 time)
{
  const FdTreeShape *shape = self->tracks->shape;
  FdId open = self->depth > 0 ? innermost (self)->node : FD_ROOT;

  for (; node != open && fd_tree_shape_is_frame (shape, node); node = shape->parent[node])
    g_array_append_val (self->path, node);
  if (self->track->rows == NULL)
    self->track->rows = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);

  self->n_stays += self->path->len;
  for (; self->path->len > 0; self->depth++) {
    FdStay stay = { time, time, g_array_index (self->path, FdId, --self->path->len),
                    self->track->thread & G_MAXINT32, self->run->side == FD_AFTER };

    if (self->depth == self->track->rows->len)
      g_ptr_array_add (self->track->rows, g_array_new (FALSE, FALSE, sizeof (FdStay)));
    g_array_append_val (g_ptr_array_index (self->track->rows, self->depth), stay);
  }
}

/* The innermost frame that may carry on from the sample before. Timed calls say where they begin, and
 * otherwise any pause ends them all. */
static FdId
find_survivor (const Walk *self, FdId sample, gint64 start)
{
  const FdProfile *profile = self->run->profile;
  const FdTreeShape *shape = self->tracks->shape;
  FdId node = self->run->nodes[sample];
  FdId stack = profile->samples.stack[sample];
  gboolean has_paused = start > self->now;

  if (!self->lengths.are_calls)
    return has_paused ? FD_ROOT : node;
  if (stack == FD_ROOT || !fd_sample_begins_call (profile, sample))
    return node;
  if (has_paused && profile->stacks.parent[stack] == FD_ROOT)
    return FD_ROOT;

  /* A call that a transform hid, or merged with its caller, does not interrupt that caller. */
  return shape->function[node] == fd_tree_run_function_of_stack (self->run, stack) &&
                 profile->stacks.parent[stack] != self->stack
             ? shape->parent[node]
             : node;
}

/* `next` is the thread's next sample, or FD_NONE. */
static gint64
find_length (const Walk *self, FdId sample, FdId next)
{
  const gint64 *times = self->run->profile->samples.time;
  gint64 length = fd_sample_length (&self->lengths, sample);
  gint64 reach = fd_sample_is_instant (&self->lengths, sample) ? MOST_PERIODS_APART * length : length;

  return next != FD_NONE && times[next] - times[sample] <= reach ? times[next] - times[sample] : length;
}

static void
add_sample (Walk *self, FdId sample, FdId next)
{
  const FdProfile *profile = self->run->profile;
  gint64 start = profile->samples.time[sample] - profile->start_time;

  self->track = &self->tracks->threads[profile->samples.thread[sample]];
  if (self->run->nodes[sample] != FD_NONE) {
    leave_until (self, find_survivor (self, sample, start));
    enter_until (self, self->run->nodes[sample], start);
    self->now = start + find_length (self, sample, next);
    self->stack = profile->samples.stack[sample];
    self->track->weight += fabs (self->lengths.metric->weights[sample]);
    self->tracks->length = MAX (self->tracks->length, MAX (self->now, start + 1));
  }
  if (next == FD_NONE)
    leave_until (self, FD_ROOT);
}

static gboolean
add_samples (FdTracks *self, const FdTreeRun *run, GError **error)
{
  const FdId *threads = self->profile->samples.thread;
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (FdId));
  Walk walk = { self, run, fd_sample_lengths_new (self->profile, self->metric), .path = path };
  g_autoptr (GArray) order = order_samples (&walk);

  for (guint i = 0; i < order->len; i++) {
    const FdId *sample = &g_array_index (order, FdId, i);

    add_sample (&walk, sample[0],
                i + 1 < order->len && threads[sample[1]] == threads[sample[0]] ? sample[1] : FD_NONE);
    if (walk.n_stays > FD_MAX_STACKS)
      return fd_fail (error, FD_ERROR_LIMIT, _ ("its flame chart is past the limit of %u frames"),
                      FD_MAX_STACKS);
  }
  return TRUE;
}

/* A count of calls says only where they begin. */
static const FdMetric *
choose_metric (const FdSampleFilter *filter)
{
  const FdProfile *profile = filter->profile;
  gboolean counts_calls = (FdId) (filter->metric - profile->metrics) == profile->calls_metric;

  return counts_calls ? &profile->metrics[profile->default_metric] : filter->metric;
}

FdTracks *
fd_tracks_new (const FdCallTree *tree, FdSide side, FdTracks *previous, GError **error)
{
  const FdTreeRun *run = fd_tree_shape_get_run (tree->shape, tree->chosen_runs[side]);
  const FdMetric *metric = choose_metric (&tree->filters[tree->chosen_runs[side]]);

  if (previous && previous->shape == tree->shape && previous->metric == metric)
    return g_atomic_rc_box_acquire (previous);
  if (!fd_call_tree_has_times (tree, side)) {
    fd_fail (error, FD_ERROR_USAGE, _ ("it has no times, so it cannot be drawn in time order"));
    return NULL;
  }

  g_autoptr (FdTracks) self = g_atomic_rc_box_new0 (FdTracks);
  *self = (FdTracks){ fd_tree_shape_ref (tree->shape), run->profile, metric,
                      g_new0 (FdTrack, run->profile->n_threads), 1 };
  for (FdId thread = 0; thread < run->profile->n_threads; thread++)
    self->threads[thread].thread = thread;
  return add_samples (self, run, error) ? g_steal_pointer (&self) : NULL;
}

static void
clear (gpointer data)
{
  FdTracks *self = data;

  for (FdId thread = 0; thread < self->profile->n_threads; thread++)
    g_clear_pointer (&self->threads[thread].rows, g_ptr_array_unref);
  g_free (self->threads);
  fd_tree_shape_unref (self->shape);
}

void
fd_tracks_unref (FdTracks *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

const FdStay *
fd_stays_skip (FdStays stays, gint64 time, gsize guess)
{
  const FdStay *low = stays.first;
  const FdStay *high = stays.end;

  /* Widening steps from the guess touch few cache lines, and become a bisection once they overshoot. */
  for (gsize step = 2, index = guess; low < high; step *= 2) {
    const FdStay *probe = index < (gsize) (high - low) ? low + index : low + (high - low) / 2;

    if (probe->end <= time) {
      low = probe + 1;
      index = step;
    } else {
      high = probe;
      index = (gsize) (high - low) - step;
    }
    if (2 * step >= (gsize) (high - low))
      index = (gsize) (high - low) / 2;
  }
  return low;
}

FdStays
fd_track_find (const FdTrack *self, guint depth, gint64 from, gint64 to)
{
  if (self->rows == NULL || depth >= self->rows->len)
    return (FdStays){ NULL, NULL };

  const GArray *row = g_ptr_array_index (self->rows, depth);
  const FdStay *all = &g_array_index (row, FdStay, 0);
  FdStays found = { all, all + row->len };

  /* A call of no length is where it begins. */
  found.first = fd_stays_skip (found, from - 1, row->len / 2);
  if (found.first < found.end && found.first->end == from && found.first->start < from)
    found.first++;

  const FdStay *last = fd_stays_skip (found, to - 1, 0);
  found.end = last < found.end && last->start < to ? last + 1 : last;
  return found;
}
