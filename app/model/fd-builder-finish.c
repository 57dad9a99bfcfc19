/* Works out what follows from a profile's rows, and hands it over. */

#include "model/fd-builder-private.h"

#include "base/fd-error.h"
#include "model/fd-limits.h"
#include "model/fd-metrics.h"

#include <glib/gi18n.h>
#include <math.h>

/* 0 unless all are whole numbers. */
static guint64
greatest_common_divisor (const double *weights, guint n)
{
  guint64 divisor = 0;

  for (guint i = 0; i < n; i++) {
    if (!(weights[i] >= 0 && weights[i] < 0x1p63) || weights[i] != floor (weights[i]))
      return 0;

    for (guint64 rest = (guint64) weights[i]; rest != 0 && divisor != 1;) {
      guint64 next = divisor % rest;

      divisor = rest;
      rest = next;
    }
  }
  return divisor;
}

static void
count_samples (FdMetric *metric, const FdProfile *profile)
{
  if (metric->measure == FD_MEASURE_SAMPLED) {
    guint n_rows = 0;

    for (guint i = 0; i < profile->samples.n; i++)
      n_rows += metric->weights[i] != 0;
    metric->n_samples = n_rows;
  }
  if (metric->measure == FD_MEASURE_SUMMED && metric->n_samples == 0) {
    guint64 period = greatest_common_divisor (metric->weights, profile->samples.n);

    metric->n_samples = period > 0 ? metric->total / (double) period : 0;
  }
}

static gboolean
add_up_metrics (FdProfile *profile, GError **error)
{
  FdId first_with_weight = FD_NONE;
  gboolean default_has_weight = FALSE;

  for (FdId i = 0; i < profile->n_metrics; i++) {
    double size = fd_metric_add_up (&profile->metrics[i], profile);

    if (!(size < FD_LARGEST_TOTAL))
      return fd_fail (error, FD_ERROR_DAMAGED, _ ("the values of “%s” are too large to add up"),
                      profile->metrics[i].name);
    count_samples (&profile->metrics[i], profile);
    if (size > 0) {
      first_with_weight = MIN (first_with_weight, i);
      default_has_weight |= i == profile->default_metric;
    }
  }
  if (first_with_weight == FD_NONE)
    return fd_fail (error, FD_ERROR_DAMAGED, _ ("there are no samples in it"));
  if (!default_has_weight)
    profile->default_metric = first_with_weight;
  return TRUE;
}

/* Samples without a time, in a file where others have one, count as its first. */
static void
find_time_span (FdProfile *profile)
{
  gint64 *times = profile->samples.time;

  profile->start_time = G_MAXINT64;
  profile->end_time = G_MININT64;
  for (guint i = 0; i < profile->samples.n; i++)
    if (times[i] != FD_NO_TIME)
      profile->start_time = MIN (profile->start_time, times[i]);
  for (guint i = 0; i < profile->samples.n; i++) {
    gint64 duration = profile->samples.duration ? profile->samples.duration[i] : 0;

    times[i] = MAX (times[i], profile->start_time);
    profile->end_time = MAX (profile->end_time, times[i] + MAX (duration, 1));
  }
}

static void
name_processes (FdBuilder *self)
{
  for (guint i = 0; i < self->profile->n_threads; i++) {
    FdThread *thread = &self->profile->threads[i];
    FdId name = fd_id_map_lookup (&self->process_names, (guint64) thread->pid);

    if (name != FD_NONE)
      thread->process = g_ptr_array_index (self->strings, name);
  }
}

static void
warn_of_gaps (FdBuilder *self)
{
  unsigned long skipped = self->n_skipped_lines;
  g_autofree char *lost = fd_describe_lost_samples (self->n_lost_samples);

  if (skipped > 0)
    fd_builder_warn (self,
                     ngettext ("Skipped %lu line that could not be read (line %lu).",
                               "Skipped %lu lines that could not be read (the first is line %lu).", skipped),
                     skipped, (unsigned long) self->first_skipped_line);
  if (self->n_lost_samples > 0)
    fd_builder_warn (self, "%s", lost);
}

FdProfile *
fd_builder_finish (FdBuilder *self, GError **error)
{
  FdProfile *profile = self->profile;

  fd_builder_close_calls (self);
  fd_builder_complete_code (self);
  if (self->error) {
    g_propagate_error (error, g_error_copy (self->error));
    return NULL;
  }
  if (!add_up_metrics (profile, error))
    return NULL;

  if (profile->samples.time)
    find_time_span (profile);
  name_processes (self);
  warn_of_gaps (self);

  profile->stacks.n = self->stacks.n;
  profile->stacks.parent = g_steal_pointer (&self->stacks.parent);
  profile->stacks.location = g_steal_pointer (&self->stacks.key);
  fd_profile_settle_metrics (profile);
  return g_steal_pointer (&self->profile);
}
