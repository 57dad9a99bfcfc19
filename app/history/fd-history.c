/* Finds the changes in a benchmark. The points' lists of hot functions show where to look, and the verdict on
 * the traces around each such place decides. */

#include "history/fd-history.h"

#include "base/fd-error.h"
#include "base/fd-parallel.h"
#include "open/fd-open-path.h"
#include "stats/fd-statistics.h"
#include "store/fd-derived-trace.h"
#include "store/fd-hot-functions.h"

#include <glib/gi18n.h>
#include <math.h>

/* On each side of a change. */
#define MOST_POINTS_TO_JUDGE 8

/* In the square root of a share, or the log of a total. Exact counts have no noise at all, and the verdict
 * names no smaller change of them. */
#define LEAST_NOISE 0.0002
#define LEAST_STEP 0.002

/* Without samples, a point is taken to be as steady as if it had so many. */
#define NOTIONAL_SAMPLES 2000

/* Points */

static gboolean
all_have (const GPtrArray *points, gsize offset)
{
  for (guint i = 0; i < points->len; i++)
    if (G_STRUCT_MEMBER (gint64, &((FdLibraryEntry *) points->pdata[i])->provenance, offset) == 0)
      return FALSE;
  return TRUE;
}

/* In the order of their worth. Each counts only if every point has it. */
static const gsize sort_keys[] = { offsetof (FdProvenance, commit_depth),
                                   offsetof (FdProvenance, commit_date), offsetof (FdProvenance, recorded) };

static int
oldest_first (gconstpointer a, gconstpointer b, gpointer first_key)
{
  FdLibraryEntry *first = *(FdLibraryEntry *const *) a;
  FdLibraryEntry *second = *(FdLibraryEntry *const *) b;

  for (gsize i = *(gsize *) first_key; i < G_N_ELEMENTS (sort_keys); i++) {
    gint64 one = G_STRUCT_MEMBER (gint64, &first->provenance, sort_keys[i]);
    gint64 other = G_STRUCT_MEMBER (gint64, &second->provenance, sort_keys[i]);

    if (one != other)
      return one < other ? -1 : 1;
  }
  return strverscmp (first->name, second->name);
}

GPtrArray *
fd_history_list_points (const GPtrArray *entries, const char *name)
{
  GPtrArray *points = g_ptr_array_new_with_free_func ((GDestroyNotify) fd_library_entry_unref);
  gsize first_key = 0;

  for (guint i = 0; i < entries->len; i++) {
    FdLibraryEntry *entry = entries->pdata[i];

    if (fd_history_is_point (entry) && g_str_equal (entry->provenance.benchmark, name))
      g_ptr_array_add (points, fd_library_entry_ref (entry));
  }
  while (first_key < G_N_ELEMENTS (sort_keys) && !all_have (points, sort_keys[first_key]))
    first_key++;
  g_ptr_array_sort_with_data (points, oldest_first, &first_key);
  return points;
}

gboolean
fd_history_points_are_same (const GPtrArray *first, const GPtrArray *second)
{
  for (guint i = 0; first->len == second->len && i < first->len; i++) {
    const FdLibraryEntry *one = first->pdata[i];
    const FdLibraryEntry *other = second->pdata[i];

    if (!g_str_equal (one->path, other->path) || g_strcmp0 (one->hash, other->hash) != 0)
      return FALSE;
  }
  return first->len == second->len;
}

static void
take_newest_metric (FdHistory *self, const GPtrArray *points)
{
  const FdLibraryEntry *newest = points->pdata[points->len - 1];

  for (guint i = 0; i < points->len; i++) {
    FdLibraryEntry *point = points->pdata[i];

    if (g_str_equal (point->metric, newest->metric) && (point->scale == 1) == (newest->scale == 1))
      g_ptr_array_add (self->points, fd_library_entry_ref (point));
  }
  self->n_left_out = points->len - self->points->len;
}

/* Costs */

typedef struct {
  FdHistory *history;
  GCancellable *cancellable;
  GMutex lock;
  double variance; /* The mean that sampling gives the square root of a share. */
} Reading;

static gboolean
read_costs (guint point, gpointer data, GError **error)
{
  Reading *reading = data;
  FdHistory *self = reading->history;

  if (g_cancellable_set_error_if_cancelled (reading->cancellable, error))
    return FALSE;

  double n_samples = 0;
  g_autoptr (GArray) functions = fd_hot_functions_read (fd_history_get_point (self, point)->path, &n_samples);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&reading->lock);
  double scale = fd_history_get_point (self, point)->scale;
  gsize n = self->points->len;

  reading->variance += 1 / (4 * (n_samples >= 1 ? n_samples : NOTIONAL_SAMPLES)) / (double) n;
  for (guint i = 0; i < functions->len; i++) {
    const FdHotFunction *function = &g_array_index (functions, FdHotFunction, i);
    double *costs = g_hash_table_lookup (self->costs, function->name);

    if (costs == NULL)
      g_hash_table_insert (self->costs, g_strdup (function->name),
                           costs = g_new0 (double, FD_N_VALUE_KINDS *n));
    costs[FD_TOTAL * n + point] += scale * fmax (function->total, 0);
    costs[FD_SELF * n + point] += scale * fmax (function->self, 0);
  }
  return TRUE;
}

const double *
fd_history_get_costs (const FdHistory *self, const char *function, FdValueKind kind)
{
  const double *costs = g_hash_table_lookup (self->costs, function);

  return costs ? costs + (gsize) kind * self->points->len : NULL;
}

/* Series */

/* Sampling gives the square roots of all shares the same noise. A share that is too small to be listed counts
 * as just that large. */
static void
add_series (const FdHistory *self, GArray *values, const double *costs)
{
  guint n_listed = 0;

  for (guint p = 0; p < self->points->len; p++)
    n_listed += costs[p] >= FD_LEAST_HOT_SHARE * fd_history_get_point (self, p)->total;
  for (guint p = 0; n_listed > 1 && p < self->points->len; p++) {
    double share = fmin (costs[p] / fd_history_get_point (self, p)->total, 1);

    g_array_append_vals (values, (double[]){ sqrt (fmax (share, FD_LEAST_HOT_SHARE)) }, 1);
  }
}

/* Shares do not follow the machine's speed, and the total has a series of its own. */
static GArray *
find_places (const FdHistory *self, double noise)
{
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (double));
  guint n = self->points->len;
  GHashTableIter iter;

  g_assert (n > 0);
  for (guint p = 0; p < n; p++)
    g_array_append_vals (values, (double[]){ log (fd_history_get_point (self, p)->total) }, 1);
  g_hash_table_iter_init (&iter, self->costs);
  for (gpointer costs; g_hash_table_iter_next (&iter, NULL, &costs);)
    for (gsize kind = 0; kind < FD_N_VALUE_KINDS; kind++)
      add_series (self, values, (double *) costs + kind * n);
  return fd_find_level_changes (&(FdSeriesSet){ n, values->len / n, &g_array_index (values, double, 0),
                                                fmax (noise, LEAST_NOISE), LEAST_STEP });
}

/* Changes */

/* The run whose total is nearest to the point's mean. */
static guint
find_typical_run (const FdTrace *trace, double mean)
{
  double least = HUGE_VAL;
  guint typical = 0;

  for (guint r = 0; r < trace->runs->len; r++) {
    const FdProfile *run = fd_trace_get_run (trace, r);
    double distance = fabs (run->metrics[run->default_metric].total - mean);

    typical = distance < least ? r : typical;
    least = fmin (least, distance);
  }
  return typical;
}

/* Each point gives one run. The scatter of those runs then includes the machine's drift,
 * so the verdict need not allow for it again. */
static FdTrace *
join_points (const FdHistory *self, guint start, guint end, guint named, GError **error)
{
  g_autoptr (GPtrArray) traces = g_ptr_array_new_with_free_func ((GDestroyNotify) fd_trace_unref);

  for (guint p = start; p < end; p++) {
    const FdLibraryEntry *point = fd_history_get_point (self, p);
    g_autoptr (FdTrace) trace = fd_trace_open_path (point->path, &(FdOpenOptions){ 0 }, error);

    if (trace == NULL ||
        !fd_trace_take_run (&trace, find_typical_run (trace, point->total / point->scale), error))
      return NULL;
    if (point->scale != 1 && trace->results->len == 0)
      fd_trace_add_result (trace, &(FdBenchmarkResult){ (char *) FD_ITERATION_TIME, point->total,
                                                        point->total, point->total });
    g_ptr_array_add (traces, g_steal_pointer (&trace));
  }

  g_autoptr (FdTrace) joined = fd_trace_join ((FdTrace **) traces->pdata, traces->len);
  FdTrace *side = fd_trace_new_renamed (joined, fd_history_get_point (self, named)->name);

  g_clear_pointer (&side->provenance.recording, g_free);
  return side;
}

/* The points from `start` up to `end` are those that no other change divides from this one. */
static FdAnalysis *
judge (const FdHistory *self, FdLevelChange at, guint start, guint end, GCancellable *cancellable,
       GError **error)
{
  guint n_before = MIN (at.last + 1 - start, MOST_POINTS_TO_JUDGE);
  guint n_after = MIN (end - at.first, MOST_POINTS_TO_JUDGE);
  gboolean is_creep = at.first > at.last + 1;
  guint old = is_creep ? start : at.first - n_before;
  guint new = is_creep ? end - n_after : at.first;
  g_autoptr (FdTrace) before = join_points (self, old, old + n_before, is_creep ? start : at.last, error);
  g_autoptr (FdTrace) after =
      before ? join_points (self, new, new + n_after, is_creep ? end - 1 : at.first, error) : NULL;
  g_autoptr (FdQuery) query = fd_query_new ();

  return after ? fd_analysis_new (before, after, query, NULL, cancellable, error) : NULL;
}

/* The first point after the nearest step before or after that place; or else the end of the points. */
static guint
find_border (const GArray *places, guint index, int direction, guint end)
{
  for (gint64 i = (gint64) index + direction; i >= 0 && i < places->len; i += direction) {
    FdLevelChange place = g_array_index (places, FdLevelChange, i);

    if (place.first == place.last + 1)
      return place.first;
  }
  return end;
}

/* It looks back from the newest point, and ends once it has the most that are wanted. */
static gboolean
find_changes (FdHistory *self, double noise, guint most, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) places = find_places (self, noise);

  for (guint i = places->len; i-- > 0 && self->changes->len < most;) {
    FdHistoryChange change = { g_array_index (places, FdLevelChange, i), NULL };
    guint start = find_border (places, i, -1, 0);
    guint end = find_border (places, i, 1, self->points->len);
    g_autoptr (FdAnalysis) analysis = judge (self, change.at, start, end, cancellable, error);

    if (analysis == NULL)
      return FALSE;
    if (analysis->verdict->answer != FD_CHANGED)
      continue;
    if (fd_history_change_is_creep (&change))
      change.at = (FdLevelChange){ start, end - 1 };
    change.analysis = g_steal_pointer (&analysis);
    g_array_prepend_val (self->changes, change);
  }
  return TRUE;
}

static void
clear_change (gpointer change)
{
  fd_analysis_unref (((FdHistoryChange *) change)->analysis);
}

static FdHistory *
history_new (GPtrArray *points, guint most_changes, GCancellable *cancellable, GError **error)
{
  g_autoptr (FdHistory) self = g_atomic_rc_box_new0 (FdHistory);
  Reading reading = { .history = self, .cancellable = cancellable };

  self->name = g_strdup (((FdLibraryEntry *) points->pdata[0])->provenance.benchmark);
  self->points = g_ptr_array_new_with_free_func ((GDestroyNotify) fd_library_entry_unref);
  self->changes = g_array_new (FALSE, FALSE, sizeof (FdHistoryChange));
  self->costs = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_array_set_clear_func (self->changes, clear_change);
  take_newest_metric (self, points);

  g_mutex_init (&reading.lock);
  gboolean is_read = fd_parallel_for (self->points->len, read_costs, &reading, error);
  g_mutex_clear (&reading.lock);
  return is_read && find_changes (self, sqrt (reading.variance), most_changes, cancellable, error)
             ? g_steal_pointer (&self)
             : NULL;
}

FdHistory *
fd_history_new (GPtrArray *points, GCancellable *cancellable, GError **error)
{
  return history_new (points, G_MAXUINT, cancellable, error);
}

FdHistory *
fd_history_open (const char *name, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) entries = fd_library_list (FD_STORED_TRACE, error);
  g_autoptr (GPtrArray) points = entries ? fd_history_list_points (entries, name) : NULL;

  if (points && points->len > 0)
    return fd_history_new (points, cancellable, error);
  if (points)
    fd_fail (error, FD_ERROR_USAGE,
             _ ("the library has no benchmark “%s”; “flamediff save FILE --benchmark NAME” begins one"),
             name);
  return NULL;
}

double
fd_history_find_last_growth (GPtrArray *points, GCancellable *cancellable)
{
  g_autoptr (FdHistory) self = history_new (points, 1, cancellable, NULL);

  if (self == NULL || self->points->len < FD_FEWEST_POINTS_FOR_A_STEP)
    return (double) NAN;
  return self->changes->len > 0 ? fd_history_change_get_growth (fd_history_get_change (self, 0)) : 0;
}

FdHistory *
fd_history_ref (FdHistory *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  FdHistory *self = data;

  g_free (self->name);
  g_ptr_array_unref (self->points);
  g_array_unref (self->changes);
  g_hash_table_unref (self->costs);
}

void
fd_history_unref (FdHistory *self)
{
  g_atomic_rc_box_release_full (self, clear);
}
