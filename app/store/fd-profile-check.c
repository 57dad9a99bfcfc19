/* Checks that a profile from a stored file is as sound as a builder's. */

#include "store/fd-profile-check.h"

#include "model/fd-limits.h"

#include <math.h>
#include <string.h>

static gboolean
is_id_or_none (FdId id, guint count)
{
  return id < count || id == FD_NONE;
}

static gboolean
check_functions (FdProfile *self)
{
  for (FdId i = 0; i < self->n_functions; i++)
    if ((guint) self->functions[i].kind > FD_FUNCTION_LABEL)
      self->functions[i].kind = FD_FUNCTION_NATIVE;
  return TRUE;
}

/* Build ids become parts of paths, where debug files are looked for. */
static gboolean
check_mappings (FdProfile *self)
{
  for (FdId i = 0; i < self->n_mappings; i++)
    if (strchr (self->mappings[i].build_id, '/'))
      return FALSE;
  return TRUE;
}

static gboolean
check_locations (FdProfile *self)
{
  for (FdId i = 0; i < self->n_locations; i++) {
    const FdLocation *location = &self->locations[i];

    if (location->function >= self->n_functions || !is_id_or_none (location->mapping, self->n_mappings) ||
        (guint) location->inlined > TRUE)
      return FALSE;
  }
  return TRUE;
}

static gboolean
is_too_deep (const FdProfile *self)
{
  g_autofree guint32 *depths = g_new0 (guint32, self->stacks.n);

  for (FdId i = 1; i < self->stacks.n; i++)
    if ((depths[i] = depths[self->stacks.parent[i]] + 1) > FD_MAX_DEPTH)
      return TRUE;
  return FALSE;
}

static gboolean
check_stacks (FdProfile *self)
{
  if (self->stacks.n == 0)
    return FALSE;

  self->stacks.parent[FD_ROOT] = self->stacks.location[FD_ROOT] = FD_NONE;
  for (FdId i = 1; i < self->stacks.n; i++)
    if (self->stacks.parent[i] >= i || self->stacks.location[i] >= self->n_locations)
      return FALSE;
  return self->stacks.n <= FD_MAX_DEPTH || !is_too_deep (self);
}

static gboolean
check_samples (FdProfile *self)
{
  for (FdId i = 0; i < self->samples.n; i++)
    if (self->samples.stack[i] >= self->stacks.n || self->samples.thread[i] >= self->n_threads ||
        (self->samples.duration && (guint64) self->samples.duration[i] > FD_LATEST_TIME))
      return FALSE;
  return TRUE;
}

static gboolean
check_times (FdProfile *self)
{
  if (self->start_time < -FD_LATEST_TIME || self->start_time > self->end_time ||
      self->start_time > FD_LATEST_TIME || self->end_time > 2 * FD_LATEST_TIME)
    return FALSE;

  for (FdId i = 0; self->samples.time && i < self->samples.n; i++) {
    gint64 duration = self->samples.duration ? self->samples.duration[i] : 0;

    if (self->samples.time[i] < self->start_time ||
        self->samples.time[i] > self->end_time - MAX (duration, 1))
      return FALSE;
  }
  return TRUE;
}

static gboolean
check_costs (FdProfile *self)
{
  for (FdId i = 0; i < self->n_costs; i++) {
    const FdCost *cost = &self->costs[i];

    if (cost->location >= self->n_locations || !is_id_or_none (cost->callee, self->n_functions) ||
        !(fabs (cost->calls) < FD_LARGEST_TOTAL))
      return FALSE;
  }
  return TRUE;
}

static gboolean
add_up (FdMetric *metric, const FdProfile *profile)
{
  return fd_metric_add_up (metric, profile) < FD_LARGEST_TOTAL && metric->n_samples >= 0 &&
         metric->n_samples < FD_LARGEST_TOTAL;
}

static gboolean
check_metrics (FdProfile *self)
{
  for (FdId i = 0; i < self->n_metrics; i++)
    if (!add_up (&self->metrics[i], self) || fd_profile_find_metric (self, self->metrics[i].name) != i)
      return FALSE;
  return self->default_metric < self->n_metrics && is_id_or_none (self->calls_metric, self->n_metrics) &&
         is_id_or_none (self->column, 2) && (!self->is_pair || self->n_metrics >= 2);
}

const char *
fd_profile_check (FdProfile *self)
{
  static const struct {
    const char *table;
    gboolean (*check) (FdProfile *self);
  } checks[] = {
    { "functions", check_functions }, { "mappings", check_mappings }, { "locations", check_locations },
    { "stacks", check_stacks },       { "samples", check_samples },   { "samples.time", check_times },
    { "costs", check_costs },         { "metrics", check_metrics },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (checks); i++)
    if (!checks[i].check (self))
      return checks[i].table;
  return NULL;
}
