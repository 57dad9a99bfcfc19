/* Turns the metrics that a file has into those that can be drawn and compared. */

#include "model/fd-metrics.h"

#include "model/fd-limits.h"
#include "model/fd-metric-name.h"

#include <glib/gi18n.h>

/* It has no weight yet. There must be room for it. */
static FdId
add_metric_like (FdProfile *self, FdId model, const char *name)
{
  self->metrics = g_renew (FdMetric, self->metrics, self->n_metrics + 1);
  self->metrics[self->n_metrics] = (FdMetric){
    .name = g_string_chunk_insert (self->strings, name),
    .unit = self->metrics[model].unit,
    .measure = self->metrics[model].measure,
    .weights = g_new0 (double, self->samples.n),
    .costs = g_new0 (double, self->n_costs),
  };
  return self->n_metrics++;
}

/* Events */

static FdMetricName
name_of (const FdProfile *self, FdId metric)
{
  return fd_metric_name_parse (fd_span (self->metrics[metric].name));
}

static gboolean
overlap (const FdMetricName *a, const FdMetricName *b)
{
  return (a->levels & b->levels) != 0 &&
         (a->core.length == 0 || b->core.length == 0 || fd_span_equal (a->core, b->core));
}

static gboolean
is_part_of (const FdProfile *self, FdId part, const FdMetricName *whole)
{
  FdMetricName name = name_of (self, part);

  return self->metrics[part].measure == FD_MEASURE_SAMPLED && fd_metric_name_has_event_of (&name, whole) &&
         overlap (&name, whole) && (whole->core.length == 0 || name.core.length > 0);
}

/* The widest come first, and then the order of the names, since that of the file differs from run to run. */
static int
compare_parts (gconstpointer a, gconstpointer b, gpointer data)
{
  const FdProfile *self = data;
  FdMetricName first = name_of (self, *(const FdId *) a);
  FdMetricName second = name_of (self, *(const FdId *) b);
  int more_levels = __builtin_popcount (second.levels) - __builtin_popcount (first.levels);
  int more_cores = (first.core.length > 0) - (second.core.length > 0);

  if (more_levels != 0 || more_cores != 0)
    return more_levels != 0 ? more_levels : more_cores;
  return strcmp (self->metrics[*(const FdId *) a].name, self->metrics[*(const FdId *) b].name);
}

static gboolean
fits_beside (const FdProfile *self, FdId part, const GArray *others)
{
  FdMetricName name = name_of (self, part);

  for (guint i = 0; i < others->len; i++) {
    FdId id = g_array_index (others, FdId, i);
    FdMetricName other = name_of (self, id);

    if (overlap (&name, &other) || self->metrics[id].unit != self->metrics[part].unit)
      return FALSE;
  }
  return TRUE;
}

/* The metrics that make up as much of `whole` as they can without counting anything twice. */
static GArray *
choose_parts (FdProfile *self, const FdMetricName *whole)
{
  g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (FdId));
  GArray *chosen = g_array_new (FALSE, FALSE, sizeof (FdId));

  for (FdId i = 0; i < self->n_metrics; i++)
    if (is_part_of (self, i, whole))
      g_array_append_val (all, i);
  g_array_sort_with_data (all, compare_parts, self);
  for (guint i = 0; i < all->len; i++)
    if (fits_beside (self, g_array_index (all, FdId, i), chosen))
      g_array_append_val (chosen, g_array_index (all, FdId, i));
  return chosen;
}

static void
add_sum (FdProfile *self, const GArray *parts, const char *name)
{
  FdId id = add_metric_like (self, g_array_index (parts, FdId, 0), name);
  FdMetric *sum = &self->metrics[id];

  for (guint i = 0; i < parts->len; i++) {
    const FdMetric *part = &self->metrics[g_array_index (parts, FdId, i)];

    for (FdId sample = 0; sample < self->samples.n; sample++)
      sum->weights[sample] += part->weights[sample];
    sum->n_samples += part->n_samples;
  }
  fd_metric_add_up (sum, self);
}

/* Sees to it that one metric has all of an event on one kind of core, or on all if `core` is empty. */
static FdId
settle_whole (FdProfile *self, FdSpan event, FdSpan core)
{
  g_autofree char *name = g_strdup_printf ("%.*s%s%.*s", (int) core.length, core.data,
                                           core.length > 0 ? "/" : "", (int) event.length, event.data);
  g_autoptr (GArray) parts = choose_parts (self, &(FdMetricName){ event, core, FD_LEVEL_ALL });
  FdId first = g_array_index (parts, FdId, 0);

  if (fd_profile_find_metric_exactly (self, name) != FD_NONE)
    return fd_profile_find_metric_exactly (self, name);
  if (parts->len == 1 && fd_span_equal (name_of (self, first).core, core)) {
    self->metrics[first].name = g_string_chunk_insert (self->strings, name);
    return first;
  }
  if (self->n_metrics == FD_MAX_METRICS)
    return first;
  add_sum (self, parts, name);
  return self->n_metrics - 1;
}

static void
settle_event (FdProfile *self, FdId metric)
{
  FdMetricName name = name_of (self, metric);

  if (name.core.length > 0)
    settle_whole (self, name.event, name.core);

  FdId whole = settle_whole (self, name.event, FD_NO_SPAN);
  if (self->default_metric == metric)
    self->default_metric = whole;
}

/* Negative values */

/* Lets the values of each key cancel out. What is left of the negative ones moves to `shrunk`, as sizes.
 * Returns whether anything did. */
static gboolean
cancel_out (double *values, double *shrunk, const FdId *keys, guint n, guint n_keys)
{
  g_autofree double *left = g_new0 (double, n_keys);
  gboolean has_shrunk = FALSE;

  for (guint i = 0; i < n; i++)
    left[keys[i]] += values[i];
  for (guint i = 0; i < n; i++) {
    double net = CLAMP (values[i], MIN (left[keys[i]], 0), MAX (left[keys[i]], 0));

    left[keys[i]] -= net;
    values[i] = MAX (net, 0);
    shrunk[i] = net < 0 ? -net : 0;
    has_shrunk |= net < 0;
  }
  return has_shrunk;
}

/* A function's own costs cancel out, as they do in its stacks. Each call stands alone. */
static void
cancel_out_costs (const FdProfile *self, double *costs, double *shrunk)
{
  g_autofree FdId *keys = g_new (FdId, self->n_costs);

  for (FdId i = 0; i < self->n_costs; i++)
    keys[i] = self->costs[i].callee == FD_NONE ? self->locations[self->costs[i].location].function
                                               : self->n_functions + i;
  cancel_out (costs, shrunk, keys, self->n_costs, self->n_functions + self->n_costs);
}

static gboolean
has_negative (const double *values, guint n)
{
  for (guint i = 0; i < n; i++)
    if (values[i] < 0)
      return TRUE;
  return FALSE;
}

static void
explain_parts (FdProfile *self, const char *name, const FdMetric *grown, const FdMetric *shrunk)
{
  g_autofree char *growth = fd_format_value (grown->total, grown->unit);
  g_autofree char *loss = fd_format_value (shrunk->total, grown->unit);
  g_autofree char *net = fd_format_change (grown->total - shrunk->total, grown->unit);

  g_ptr_array_add (
      self->warnings,
      g_strdup_printf (_ ("“%s” is a difference, %s in all. What grew (%s) is the metric “%s”, and "
                          "what shrank (%s) is “%s”."),
                       name, net, growth, grown->name, loss, shrunk->name));
}

static void
add_shrunk_part (FdProfile *self, FdId id, const double *weights, const double *costs)
{
  const char *name = self->metrics[id].name;
  g_autofree char *grown_name = g_strconcat (name, FD_GROWN_SUFFIX, NULL);
  g_autofree char *shrunk_name = g_strconcat (name, FD_SHRUNK_SUFFIX, NULL);
  FdId other = add_metric_like (self, id, shrunk_name);
  FdMetric *grown = &self->metrics[id];
  FdMetric *shrunk = &self->metrics[other];

  for (FdId i = 0; i < self->samples.n; i++)
    shrunk->weights[i] = weights[i];
  for (FdId i = 0; i < self->n_costs; i++)
    shrunk->costs[i] = costs[i];
  fd_metric_add_up (shrunk, self);
  grown->name = g_string_chunk_insert (self->strings, grown_name);

  /* The share comes first, so that rounding cannot leave the other part with fewer than none. */
  double share = shrunk->total > 0 ? shrunk->total / (grown->total + shrunk->total) : 0;
  shrunk->n_samples = grown->n_samples * share;
  grown->n_samples -= shrunk->n_samples;

  if (self->default_metric == id) {
    explain_parts (self, name, grown, shrunk);
    self->default_metric = grown->total > 0 ? id : other;
  }
}

static void
settle_signs (FdProfile *self, FdId id)
{
  FdMetric *metric = &self->metrics[id];
  g_autofree double *weights = g_new (double, self->samples.n);
  g_autofree double *costs = g_new (double, self->n_costs);
  gboolean has_shrunk =
      cancel_out (metric->weights, weights, self->samples.stack, self->samples.n, self->stacks.n);

  cancel_out_costs (self, metric->costs, costs);
  fd_metric_add_up (metric, self);
  if (has_shrunk)
    add_shrunk_part (self, id, weights, costs);
}

void
fd_profile_settle_metrics (FdProfile *self)
{
  for (FdId i = 0, n = self->n_metrics; i < n; i++)
    if (self->metrics[i].measure == FD_MEASURE_SAMPLED &&
        !g_str_has_suffix (self->metrics[i].name, FD_GROWN_SUFFIX))
      settle_event (self, i);
  for (FdId i = 0; i < self->n_metrics && self->n_metrics < FD_MAX_METRICS; i++)
    if (has_negative (self->metrics[i].weights, self->samples.n))
      settle_signs (self, i);
}
