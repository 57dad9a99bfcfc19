/* Reopens a finished profile, so that more of its locations can be named. */

#include "model/fd-builder-private.h"

static FdId
copy_function (FdBuilder *self, const FdFunction *function)
{
  FdFunctionInfo info = fd_function_info (function);

  return fd_builder_function (self, &info);
}

/* Locations keep their ids. */
static void
copy_locations (FdBuilder *self, const FdProfile *source)
{
  for (FdId i = 0; i < source->n_locations; i++) {
    FdLocation location = source->locations[i];

    location.function = copy_function (self, &source->functions[location.function]);
    if (location.mapping != FD_NONE) {
      const FdMapping *mapping = &source->mappings[location.mapping];

      location.mapping = fd_builder_mapping (self, fd_span (mapping->path), fd_span (mapping->build_id),
                                             mapping->start, mapping->end, mapping->offset);
    }
    fd_builder_reserve_location (self);
    self->profile->locations[i] = location;
  }
}

static void
copy_metrics (FdBuilder *self, const FdProfile *source)
{
  for (FdId i = 0; i < source->n_metrics; i++) {
    const FdMetric *metric = &source->metrics[i];
    FdId copy = fd_builder_metric (self, fd_span (metric->name), metric->unit, metric->measure);

    fd_builder_set_sample_count (self, copy, metric->n_samples);
  }
  self->profile->default_metric = source->default_metric;
  self->profile->calls_metric = source->calls_metric;
}

static FdId
copy_thread (FdBuilder *self, const FdThread *thread)
{
  FdId copy = fd_builder_thread (self, thread->pid, thread->tid);

  fd_builder_name_thread (self, copy, fd_span (thread->name));
  fd_builder_name_process (self, thread->pid, fd_span (thread->process));
  return copy;
}

static void
copy_samples (FdBuilder *self, const FdProfile *source)
{
  g_autofree FdId *stacks = g_new0 (FdId, source->stacks.n);
  g_autofree FdId *threads = g_new0 (FdId, source->n_threads);

  for (FdId i = 0; i < source->n_threads; i++)
    threads[i] = copy_thread (self, &source->threads[i]);
  for (FdId i = 1; i < source->stacks.n; i++)
    stacks[i] = fd_builder_push (self, stacks[source->stacks.parent[i]], source->stacks.location[i]);

  for (FdId i = 0; i < source->samples.n; i++) {
    FdId sample =
        fd_builder_add_sample (self, stacks[source->samples.stack[i]], threads[source->samples.thread[i]],
                               source->samples.time ? source->samples.time[i] : FD_NO_TIME);

    if (source->samples.duration)
      fd_builder_set_duration (self, sample, source->samples.duration[i]);
    for (FdId metric = 0; metric < self->profile->n_metrics; metric++)
      fd_builder_add_weight (self, sample, metric, source->metrics[metric].weights[i]);
  }
}

static void
copy_costs (FdBuilder *self, const FdProfile *source)
{
  g_autofree double *values = g_new0 (double, source->n_metrics);

  for (FdId i = 0; i < source->n_costs; i++) {
    FdCost cost = source->costs[i];

    if (cost.callee != FD_NONE)
      cost.callee = copy_function (self, &source->functions[cost.callee]);
    for (FdId metric = 0; metric < source->n_metrics; metric++)
      values[metric] = source->metrics[metric].costs[i];
    fd_builder_add_cost (self, &cost, values);
  }
}

FdBuilder *
fd_builder_new_from_profile (const FdProfile *profile)
{
  FdBuilder *self = fd_builder_new (profile->format, profile->origin);

  copy_locations (self, profile);
  copy_metrics (self, profile);
  copy_samples (self, profile);
  copy_costs (self, profile);
  self->profile->is_estimated = profile->is_estimated;
  self->profile->is_pair = profile->is_pair;
  self->profile->is_cut_short = profile->is_cut_short;
  self->profile->column = profile->column;
  for (guint i = 0; i < profile->warnings->len; i++)
    fd_builder_warn (self, "%s", (const char *) g_ptr_array_index (profile->warnings, i));
  return self;
}
