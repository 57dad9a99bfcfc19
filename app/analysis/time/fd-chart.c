#include "analysis/time/fd-chart.h"

#include "analysis/fd-side-names.h"
#include "analysis/tree/fd-threads.h"
#include "base/fd-parallel.h"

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
