/* Puts each thread's frames in time order, and pairs the threads of the sides, for a flame chart. */

#include "analysis/time/fd-chart.h"

#include "analysis/fd-side-names.h"
#include "analysis/tree/fd-sample-period.h"
#include "analysis/tree/fd-threads.h"
#include "base/fd-error.h"
#include "base/fd-parallel.h"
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

typedef struct {
  FdChart *chart;
  const FdCallTree *tree;
  FdTrace *const *traces;
  const FdChart *previous;
} Request;

static gboolean
make_tracks (guint side, gpointer data, GError **error)
{
  const Request *request = data;

  request->chart->sides[side] =
      fd_tracks_new (request->tree, side, request->previous ? request->previous->sides[side] : NULL, error);
  fd_prefix_error_with_side (error, request->traces, side);
  return request->chart->sides[side] != NULL;
}

FdStays
fd_chart_get_row (const FdChart *self, FdSide side, const FdTrack *track, guint depth)
{
  return fd_track_find (track, depth, self->from[side], self->to[side]);
}

static guint
count_rows (const FdChart *self, FdSide side, const FdTrack *track)
{
  for (guint depth = 0;; depth++) {
    FdStays row = fd_chart_get_row (self, side, track, depth);

    if (row.first == row.end)
      return depth;
  }
}

static double
weight_of (const FdTrackPair *pair)
{
  return (pair->tracks[FD_BEFORE] ? pair->tracks[FD_BEFORE]->weight : 0) +
         (pair->tracks[FD_AFTER] ? pair->tracks[FD_AFTER]->weight : 0);
}

static int
compare_pairs (gconstpointer first, gconstpointer second)
{
  return (weight_of (first) < weight_of (second)) - (weight_of (first) > weight_of (second));
}

/* Each as a pair that lacks the other side, the busiest first. */
static GArray *
list_tracks (const FdChart *self, const FdCallTree *tree, FdSide side)
{
  const FdSampleFilter *filter = &tree->filters[tree->chosen_runs[side]];
  GArray *pairs = g_array_new (FALSE, FALSE, sizeof (FdTrackPair));

  for (FdId thread = 0; thread < filter->profile->n_threads; thread++) {
    FdTrackPair pair = { 0 };

    pair.tracks[side] = &self->sides[side]->threads[thread];
    if (weight_of (&pair) > 0 && fd_sample_filter_has_thread (filter, thread))
      pair.n_rows[side] = count_rows (self, side, pair.tracks[side]);
    if (pair.n_rows[side] > 0)
      g_array_append_val (pairs, pair);
  }
  g_array_sort (pairs, compare_pairs);
  return pairs;
}

/* A track's name with numbers ignored, and how many busier ones of its side have that name. */
static char *
dup_key (const FdChart *self, FdSide side, const FdTrackPair *pair, GHashTable *counts)
{
  const FdThread *thread = &self->sides[side]->profile->threads[pair->tracks[side]->thread];
  char *name = fd_thread_group_label (thread, FD_GROUP_THREAD, TRUE);
  guint rank = GPOINTER_TO_UINT (g_hash_table_lookup (counts, name));
  char *key = g_strdup_printf ("%u %s", rank, name);

  g_hash_table_insert (counts, name, GUINT_TO_POINTER (rank + 1));
  return key;
}

/* One thread on each side is a comparison of those two, whatever their names. */
static void
add_after (FdChart *self, const GArray *after)
{
  g_autoptr (GHashTable) places = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) counts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  gboolean is_duel = self->pairs->len == 1 && after->len == 1;

  for (guint i = 0; i < self->pairs->len; i++)
    g_hash_table_insert (places,
                         dup_key (self, FD_BEFORE, &g_array_index (self->pairs, FdTrackPair, i), counts),
                         GUINT_TO_POINTER (i));
  g_hash_table_remove_all (counts);

  for (guint i = 0; i < after->len; i++) {
    const FdTrackPair *alone = &g_array_index (after, FdTrackPair, i);
    g_autofree char *key = dup_key (self, FD_AFTER, alone, counts);
    gpointer place = NULL;

    if (g_hash_table_lookup_extended (places, key, NULL, &place) || is_duel) {
      FdTrackPair *pair = &g_array_index (self->pairs, FdTrackPair, GPOINTER_TO_UINT (place));

      pair->tracks[FD_AFTER] = alone->tracks[FD_AFTER];
      pair->n_rows[FD_AFTER] = alone->n_rows[FD_AFTER];
    } else {
      g_array_append_vals (self->pairs, alone, 1);
    }
  }
  g_array_sort (self->pairs, compare_pairs);
}

FdChart *
fd_chart_new (const FdCallTree *tree, FdTrace *const traces[FD_N_SIDES], const FdQuery *query,
              const FdChart *previous, GError **error)
{
  g_autoptr (FdChart) self = g_new0 (FdChart, 1);

  if (!fd_parallel_for (tree->n_sides, make_tracks, &(Request){ self, tree, traces, previous }, error))
    return NULL;

  self->length = 1;
  for (FdSide side = 0; side < tree->n_sides; side++) {
    self->from[side] = query->sides[side].from;
    self->to[side] = MAX (self->from[side], MIN (query->sides[side].to, self->sides[side]->length));
    self->length = MAX (self->length, self->to[side] - self->from[side]);
  }

  self->pairs = list_tracks (self, tree, FD_BEFORE);
  if (tree->n_sides == 2) {
    g_autoptr (GArray) after = list_tracks (self, tree, FD_AFTER);

    add_after (self, after);
  }
  return g_steal_pointer (&self);
}

void
fd_chart_free (FdChart *self)
{
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    g_clear_pointer (&self->sides[side], fd_tracks_unref);
  g_clear_pointer (&self->pairs, g_array_unref);
  g_free (self);
}

gboolean
fd_chart_same_axis (const FdChart *self, const FdChart *other)
{
  if (self == NULL || other == NULL)
    return self == other;
  return self->length == other->length && memcmp (self->from, other->from, sizeof self->from) == 0;
}

guint
fd_chart_depth_of (const FdChart *self, FdId node)
{
  const FdTreeShape *shape = self->sides[FD_BEFORE]->shape;

  return fd_tree_shape_depth (shape, node) - (shape->is_grouped ? 2 : 1);
}
