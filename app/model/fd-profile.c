/* One run: its life, its totals, and finding its metrics by name. */

#include "model/fd-profile.h"

#include "model/fd-limits.h"
#include "model/fd-metric-name.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

FdProfile *
fd_profile_new (void)
{
  FdProfile *self = g_atomic_rc_box_new0 (FdProfile);

  self->format = self->origin = "";
  self->calls_metric = self->column = FD_NONE;
  self->warnings = g_ptr_array_new_with_free_func (g_free);
  self->strings = g_string_chunk_new (1 << 16);
  return self;
}

FdProfile *
fd_profile_new_column (FdProfile *pair, FdId column)
{
  FdProfile *self = g_atomic_rc_box_dup (sizeof *pair, pair);

  self->whole = fd_profile_ref (pair);
  self->column = column;
  self->is_pair = FALSE;
  self->n_metrics = 1;
  self->default_metric = 0;
  self->metrics = g_memdup2 (&pair->metrics[column], sizeof (FdMetric));
  self->metrics->name = "samples";
  return self;
}

FdProfile *
fd_profile_ref (FdProfile *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  FdProfile *self = data;

  if (self->whole) {
    g_free (self->metrics);
    fd_profile_unref (self->whole);
    return;
  }
  for (guint i = 0; i < self->n_metrics; i++) {
    g_free (self->metrics[i].weights);
    g_free (self->metrics[i].costs);
  }
  g_strfreev (self->parts);
  g_free (self->functions);
  g_free (self->mappings);
  g_free (self->locations);
  g_free (self->threads);
  g_free (self->metrics);
  g_free (self->costs);
  g_free (self->stacks.parent);
  g_free (self->stacks.location);
  g_free (self->samples.stack);
  g_free (self->samples.thread);
  g_free (self->samples.time);
  g_free (self->samples.duration);
  g_ptr_array_unref (self->warnings);
  g_string_chunk_free (self->strings);
}

void
fd_profile_unref (FdProfile *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

static double
settle_size (double *value)
{
  if (G_UNLIKELY (fabs (*value) < FD_SMALLEST_WEIGHT && *value != 0))
    *value = 0;
  return fabs (*value);
}

double
fd_metric_add_up (FdMetric *self, const FdProfile *profile)
{
  double size = 0;
  double total = 0;

  for (guint i = 0; i < profile->samples.n; i++) {
    size += settle_size (&self->weights[i]);
    total += self->weights[i];
  }
  for (guint i = 0; i < profile->n_costs; i++)
    size += settle_size (&self->costs[i]);
  self->total = total;
  return size;
}

FdId
fd_profile_find_metric_exactly (const FdProfile *self, const char *name)
{
  for (FdId i = 0; i < self->n_metrics; i++)
    if (g_str_equal (self->metrics[i].name, name))
      return i;
  return FD_NONE;
}

FdId
fd_profile_find_metric (const FdProfile *self, const char *name)
{
  FdMetricName wanted = fd_metric_name_parse (fd_span (name));
  FdId found = fd_profile_find_metric_exactly (self, name);
  guint n_alike = 0;

  if (found != FD_NONE)
    return found;

  /* Modifiers matter only where the file has the event more than once. */
  for (FdId i = 0; i < self->n_metrics; i++) {
    FdMetricName other = fd_metric_name_parse (fd_span (self->metrics[i].name));

    if (!fd_metric_name_has_counter_of (&other, &wanted))
      continue;
    if (other.levels == wanted.levels)
      return i;
    found = n_alike++ == 0 ? i : FD_NONE;
  }
  return found;
}

static gboolean
has_metrics_of (const FdProfile *self, const FdProfile *other)
{
  for (const FdMetric *metric = other->metrics; metric < other->metrics + other->n_metrics; metric++) {
    FdId same = fd_profile_find_metric (self, metric->name);

    if (same == FD_NONE ? !fd_metric_name_is_of_part (metric->name)
                        : self->metrics[same].unit != metric->unit)
      return FALSE;
  }
  return TRUE;
}

gboolean
fd_profiles_have_same_metrics (const FdProfile *first, const FdProfile *second)
{
  return has_metrics_of (first, second) && has_metrics_of (second, first);
}

char *
fd_describe_lost_samples (guint64 count)
{
  return g_strdup_printf (ngettext ("%lu sample was lost.", "%lu samples were lost.", count),
                          (unsigned long) count);
}

const char *
fd_path_tail (const char *path)
{
  const char *slash = strrchr (path, '/');

  return slash && slash[1] ? slash + 1 : path;
}
