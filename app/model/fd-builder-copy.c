/* Copies a finished profile, so that more of its locations can be named, or other parts added to it. */

#include "model/fd-builder-private.h"

#include "model/fd-limits.h"

/* Where a profile's locations and metrics are in the builder. */
typedef struct {
  FdId first_location;
  FdId metrics[FD_MAX_METRICS];
} Places;

static FdId
copy_function (FdBuilder *self, const FdFunction *function)
{
  FdFunctionInfo info = fd_function_info (function);

  return fd_builder_function (self, &info);
}

/* Locations keep their order, and in an empty builder their ids. */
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

    FdId copy = fd_builder_reserve_location (self);
    self->profile->locations[copy] = location;
  }
}

static void
copy_metrics (FdBuilder *self, const FdProfile *source, Places *places)
{
  for (FdId i = 0; i < source->n_metrics; i++) {
    const FdMetric *metric = &source->metrics[i];
    FdId copy = fd_builder_metric (self, fd_span (metric->name), metric->unit, metric->measure);

    fd_builder_set_sample_count (self, copy, self->profile->metrics[copy].n_samples + metric->n_samples);
    places->metrics[i] = copy;
  }
  self->profile->default_metric = places->metrics[source->default_metric];
  if (source->calls_metric != FD_NONE)
    self->profile->calls_metric = places->metrics[source->calls_metric];
}

static FdId
copy_thread (FdBuilder *self, const FdThread *thread, const FdThread *stand_in)
{
  if (stand_in && thread->pid == 0 && thread->tid == 0 && *thread->name == '\0')
    thread = stand_in;

  FdId copy = fd_builder_thread (self, thread->pid, thread->tid);

  fd_builder_name_thread (self, copy, fd_span (thread->name));
  fd_builder_name_process (self, thread->pid, fd_span (thread->process));
  return copy;
}

static void
copy_samples (FdBuilder *self, const FdProfile *source, const Places *places, const FdThread *stand_in)
{
  g_autofree FdId *stacks = g_new0 (FdId, source->stacks.n);
  g_autofree FdId *threads = g_new0 (FdId, source->n_threads);

  for (FdId i = 0; i < source->n_threads; i++)
    threads[i] = copy_thread (self, &source->threads[i], stand_in);
  for (FdId i = 1; i < source->stacks.n; i++)
    stacks[i] = fd_builder_push (self, stacks[source->stacks.parent[i]],
                                 places->first_location + source->stacks.location[i]);

  for (FdId i = 0; i < source->samples.n; i++) {
    FdId sample =
        fd_builder_add_sample (self, stacks[source->samples.stack[i]], threads[source->samples.thread[i]],
                               source->samples.time ? source->samples.time[i] : FD_NO_TIME);

    if (source->samples.duration)
      fd_builder_set_duration (self, sample, source->samples.duration[i]);
    for (FdId metric = 0; metric < source->n_metrics; metric++)
      fd_builder_add_weight (self, sample, places->metrics[metric], source->metrics[metric].weights[i]);
  }
}

static void
copy_costs (FdBuilder *self, const FdProfile *source, const Places *places)
{
  g_autofree double *values = g_new0 (double, self->profile->n_metrics);

  for (FdId i = 0; i < source->n_costs; i++) {
    FdCost cost = source->costs[i];

    cost.location += places->first_location;
    if (cost.callee != FD_NONE)
      cost.callee = copy_function (self, &source->functions[cost.callee]);
    for (FdId metric = 0; metric < source->n_metrics; metric++)
      values[places->metrics[metric]] = source->metrics[metric].costs[i];
    fd_builder_add_cost (self, &cost, values);
  }
}

void
fd_builder_add_profile (FdBuilder *self, const FdProfile *profile, const FdThread *thread)
{
  Places places = { .first_location = self->profile->n_locations };

  copy_locations (self, profile);
  copy_metrics (self, profile, &places);
  copy_samples (self, profile, &places, thread);
  copy_costs (self, profile, &places);
  self->profile->is_estimated |= profile->is_estimated;
  self->profile->is_pair = profile->is_pair;
  self->profile->is_cut_short |= profile->is_cut_short;
  for (guint i = 0; i < profile->warnings->len; i++)
    fd_builder_warn (self, "%s", (const char *) g_ptr_array_index (profile->warnings, i));
}

FdBuilder *
fd_builder_new_from_profile (const FdProfile *profile)
{
  FdBuilder *self = fd_builder_new (profile->format, profile->origin);

  fd_builder_add_profile (self, profile, NULL);
  self->profile->column = profile->column;
  self->profile->parts = g_strdupv (profile->parts);
  return self;
}
