#include "formats/readers/v8/fd-ticks.h"

typedef struct {
  FdBuilder *builder;
  FdFrameTree *tree;
  FdId thread;
  FdId time, samples, busy;
} Target;

/* "busy" is there even if nothing was idle, so that all runs of a program have the same metrics. */
static Target
add_metrics (FdFrameTree *tree, FdBuilder *builder, FdId thread, FdMeasure measure)
{
  Target target = { .builder = builder, .tree = tree, .thread = thread };

  target.time = fd_builder_metric (builder, fd_span ("time"), FD_UNIT_NS, measure);
  target.samples = fd_builder_metric (builder, fd_span ("samples"), FD_UNIT_COUNT, measure);
  target.busy = fd_builder_metric (builder, fd_span ("busy"), FD_UNIT_NS, measure);
  fd_builder_set_default_metric (builder, target.busy);
  return target;
}

static gboolean
is_idle (const Target *target, gint64 node)
{
  const FdProfile *profile = fd_builder_peek (target->builder);
  FdId location = fd_frame_tree_get_location (target->tree, node);

  return location != FD_NONE &&
         g_str_equal (profile->functions[profile->locations[location].function].name, "(idle)");
}

static FdId
add_sample (const Target *target, FdTick tick, double count, double time)
{
  FdId stack = fd_frame_tree_get_stack (target->tree, tick.node);

  if (stack == FD_NONE) {
    fd_builder_lose_samples (target->builder, 1);
    return FD_NONE;
  }

  FdId sample = fd_builder_add_sample (target->builder, stack, target->thread, tick.time);
  fd_builder_add_weight (target->builder, sample, target->time, time);
  fd_builder_add_weight (target->builder, sample, target->samples, count);
  fd_builder_add_weight (target->builder, sample, target->busy, is_idle (target, tick.node) ? 0 : time);
  return sample;
}

static int
compare_ticks (gconstpointer a, gconstpointer b)
{
  const FdTick *first = a;
  const FdTick *second = b;

  return (first->time > second->time) - (first->time < second->time);
}

gint64
fd_ticks_add (GArray *ticks, gint64 from, FdFrameTree *tree, FdBuilder *builder, FdId thread)
{
  if (ticks->len == 0)
    return from;

  Target target = add_metrics (tree, builder, thread, FD_MEASURE_SAMPLED);

  g_array_sort (ticks, compare_ticks);
  for (guint i = 0; i < ticks->len; i++) {
    FdTick tick = g_array_index (ticks, FdTick, i);
    gint64 duration = g_array_index (ticks, FdTick, MIN (i + 1, ticks->len - 1)).time - tick.time;

    if (tick.time >= from)
      fd_builder_set_duration (builder, add_sample (&target, tick, 1, (double) duration), duration);
  }
  return MAX (from, g_array_index (ticks, FdTick, ticks->len - 1).time);
}

void
fd_ticks_add_hits (gint64 node, double hits, double interval, FdFrameTree *tree, FdBuilder *builder,
                   FdId thread)
{
  Target target = add_metrics (tree, builder, thread, FD_MEASURE_SUMMED);

  add_sample (&target, (FdTick){ FD_NO_TIME, node }, hits, hits * interval);
}
