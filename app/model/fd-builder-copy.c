/* Copies a finished profile, so that more of its locations can be named, or other parts added to it. */

#include "model/fd-builder-private.h"

#include "model/fd-limits.h"

/* Where a profile's locations and metrics are in the builder. */
typedef struct {
  FdId first_location;
  FdId metrics[FD_MAX_METRICS];
} NewIds;

static FdId
copy_function (FdBuilder *self, const FdFunction *function)
{
  FdFunctionInfo info = fd_function_info (function);

  return fd_builder_function (self, &info);
}

/* Locations keep their order, and in an empty builder their ids. */
static void
copy_locations (FdBuilder *self, const FdProfile *from)
{
  for (FdId i = 0; i < from->n_locations; i++) {
    FdLocation location = from->locations[i];

    location.function = copy_function (self, &from->functions[location.function]);
    if (location.mapping != FD_NONE) {
      const FdMapping *mapping = &from->mappings[location.mapping];

      location.mapping = fd_builder_mapping (self, fd_span (mapping->path), fd_span (mapping->build_id),
                                             mapping->start, mapping->end, mapping->offset);
    }

    FdId copy = fd_builder_reserve_location (self);
    self->profile->locations[copy] = location;
  }
}

static void
copy_metrics (FdBuilder *self, const FdProfile *from, NewIds *ids)
{
  for (FdId i = 0; i < from->n_metrics; i++) {
    const FdMetric *metric = &from->metrics[i];
    FdId copy = fd_builder_metric (self, fd_span (metric->name), metric->unit, metric->measure);

    fd_builder_set_sample_count (self, copy, self->profile->metrics[copy].n_samples + metric->n_samples);
    ids->metrics[i] = copy;
  }
  self->profile->default_metric = ids->metrics[from->default_metric];
  if (from->calls_metric != FD_NONE)
    self->profile->calls_metric = ids->metrics[from->calls_metric];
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
copy_samples (FdBuilder *self, const FdProfile *from, const NewIds *ids, const FdThread *stand_in)
{
  g_autofree FdId *stacks = g_new0 (FdId, from->stacks.n);
  g_autofree FdId *threads = g_new0 (FdId, from->n_threads);

  for (FdId i = 0; i < from->n_threads; i++)
    threads[i] = copy_thread (self, &from->threads[i], stand_in);
  for (FdId i = 1; i < from->stacks.n; i++)
    stacks[i] = fd_builder_push (self, stacks[from->stacks.parent[i]],
                                 ids->first_location + from->stacks.location[i]);

  for (FdId i = 0; i < from->samples.n; i++) {
    FdId sample =
        fd_builder_add_sample (self, stacks[from->samples.stack[i]], threads[from->samples.thread[i]],
                               from->samples.time ? from->samples.time[i] : FD_NO_TIME);

    if (from->samples.duration)
      fd_builder_set_duration (self, sample, from->samples.duration[i]);
    for (FdId metric = 0; metric < from->n_metrics; metric++)
      fd_builder_add_weight (self, sample, ids->metrics[metric], from->metrics[metric].weights[i]);
  }
}

static void
copy_costs (FdBuilder *self, const FdProfile *from, const NewIds *ids)
{
  g_autofree double *values = g_new0 (double, self->profile->n_metrics);

  for (FdId i = 0; i < from->n_costs; i++) {
    FdCost cost = from->costs[i];

    cost.location += ids->first_location;
    if (cost.callee != FD_NONE)
      cost.callee = copy_function (self, &from->functions[cost.callee]);
    for (FdId metric = 0; metric < from->n_metrics; metric++)
      values[ids->metrics[metric]] = from->metrics[metric].costs[i];
    fd_builder_add_cost (self, &cost, values);
  }
}

void
fd_builder_add_profile (FdBuilder *self, const FdProfile *profile, const FdThread *thread)
{
  NewIds ids = { .first_location = self->profile->n_locations };

  copy_locations (self, profile);
  copy_metrics (self, profile, &ids);
  copy_samples (self, profile, &ids, thread);
  copy_costs (self, profile, &ids);
  self->profile->is_estimated |= profile->is_estimated;
  self->profile->is_pair = profile->is_pair;
  self->profile->is_fixed_time |= profile->is_fixed_time;
  self->profile->is_cut_short |= profile->is_cut_short;
  self->profile->n_lost_samples += profile->n_lost_samples;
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
