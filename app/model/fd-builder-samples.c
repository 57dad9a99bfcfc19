/* Stacks and what they weigh. */

#include "model/fd-builder-private.h"

#include "model/fd-limits.h"

#include <glib/gi18n.h>

/* A file describes the functions that are inlined at an address once, but they are nodes again under each of
 * its callers. So a small file can stand for a tree of quadratic size. */
static void
check_inlining (FdBuilder *self)
{
  guint n_inlined = 0;

  for (FdId stack = 1; stack < self->stacks.n; stack++)
    n_inlined += self->profile->locations[self->stacks.key[stack]].inlined != FALSE;
  if (n_inlined / FD_MAX_INLINING > self->stacks.n - n_inlined)
    fd_builder_exceed (self, _ ("the number of inlined frames for each real one"), FD_MAX_INLINING);
}

FdId
fd_builder_push (FdBuilder *self, FdId stack, FdId location)
{
  guint n_known = self->stacks.n;

  if (G_UNLIKELY (self->error))
    return stack;

  FdId pushed = fd_trie_child (&self->stacks, stack, location);
  if (pushed < n_known)
    return pushed;

  FD_GROW (self->depths, n_known);
  self->depths[pushed] = self->depths[stack] + 1;
  if (G_UNLIKELY (self->depths[pushed] > FD_MAX_DEPTH))
    fd_builder_exceed (self, _ ("the depth of a stack"), FD_MAX_DEPTH);
  if (G_UNLIKELY (pushed > FD_MAX_STACKS))
    fd_builder_exceed (self, _ ("the number of distinct stack nodes"), FD_MAX_STACKS);
  if (G_UNLIKELY (pushed % FD_HARMLESS_STACKS == 0))
    check_inlining (self);
  return pushed;
}

FdId
fd_builder_stack_from_leaf (FdBuilder *self, const FdId *innermost_first, guint n_locations)
{
  FdId stack = FD_ROOT;

  while (n_locations > 0)
    stack = fd_builder_push (self, stack, innermost_first[--n_locations]);
  return stack;
}

FdId *
fd_builder_push_trie (FdBuilder *self, const FdTrie *trie, const FdId *locations)
{
  FdId *stacks = g_new0 (FdId, trie->n);

  for (FdId i = 1; i < trie->n; i++)
    stacks[i] = fd_builder_push (self, stacks[trie->parent[i]], locations[trie->key[i]]);
  return stacks;
}

static void
grow_samples (FdBuilder *self)
{
  FdProfile *profile = self->profile;
  guint capacity = self->sample_capacity = MAX (1024, 2 * self->sample_capacity);

  profile->samples.stack = g_renew (FdId, profile->samples.stack, capacity);
  profile->samples.thread = g_renew (FdId, profile->samples.thread, capacity);
  if (profile->samples.time)
    profile->samples.time = g_renew (gint64, profile->samples.time, capacity);
  if (profile->samples.duration)
    profile->samples.duration = g_renew (gint64, profile->samples.duration, capacity);
  for (guint i = 0; i < profile->n_metrics; i++)
    profile->metrics[i].weights = g_renew (double, profile->metrics[i].weights, capacity);
}

static void
set_time (FdBuilder *self, FdId sample, gint64 time)
{
  FdProfile *profile = self->profile;

  if (profile->samples.time == NULL && time != FD_NO_TIME) {
    profile->samples.time = g_new (gint64, self->sample_capacity);
    for (FdId earlier = 0; earlier < sample; earlier++)
      profile->samples.time[earlier] = FD_NO_TIME;
  }
  if (profile->samples.time)
    profile->samples.time[sample] = time == FD_NO_TIME ? time : CLAMP (time, -FD_LATEST_TIME, FD_LATEST_TIME);
}

FdId
fd_builder_add_sample (FdBuilder *self, FdId stack, FdId thread, gint64 time)
{
  FdProfile *profile = self->profile;
  FdId sample = profile->samples.n;

  if (G_UNLIKELY (sample == FD_MAX_SAMPLES)) {
    fd_builder_exceed (self, _ ("the number of samples"), FD_MAX_SAMPLES);
    return FD_NONE;
  }
  if (G_UNLIKELY ((guint64) sample * profile->n_metrics >= FD_MAX_WEIGHTS)) {
    fd_builder_exceed (self, _ ("the number of samples times that of metrics"), FD_MAX_WEIGHTS);
    return FD_NONE;
  }
  if (sample == self->sample_capacity)
    grow_samples (self);

  profile->samples.stack[sample] = stack;
  profile->samples.thread[sample] = thread != FD_NONE ? thread : fd_builder_thread (self, 0, 0);
  set_time (self, sample, time);
  if (profile->samples.duration)
    profile->samples.duration[sample] = 0;
  for (guint i = 0; i < profile->n_metrics; i++)
    profile->metrics[i].weights[sample] = 0;
  return profile->samples.n++;
}

void
fd_builder_add_weight (FdBuilder *self, FdId sample, FdId metric, double weight)
{
  if (sample != FD_NONE)
    self->profile->metrics[metric].weights[sample] += weight;
}

void
fd_builder_set_duration (FdBuilder *self, FdId sample, gint64 duration)
{
  FdProfile *profile = self->profile;

  if (sample == FD_NONE)
    return;
  if (profile->samples.duration == NULL)
    profile->samples.duration = g_new0 (gint64, self->sample_capacity);
  profile->samples.duration[sample] = CLAMP (duration, 0, FD_LATEST_TIME);
}

void
fd_builder_add_cost (FdBuilder *self, const FdCost *cost, const double *values)
{
  FdProfile *profile = self->profile;

  for (guint i = 0; i < profile->n_metrics; i++) {
    FD_GROW (profile->metrics[i].costs, profile->n_costs);
    profile->metrics[i].costs[profile->n_costs] = values[i];
  }
  FD_GROW (profile->costs, profile->n_costs);
  profile->costs[profile->n_costs++] = *cost;
}
