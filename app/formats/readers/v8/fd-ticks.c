/* Turns the call tree of a JavaScript engine, and the ticks that name its nodes, into samples. */

#include "formats/readers/v8/fd-ticks.h"

#include <glib/gi18n.h>

typedef struct {
  FdId parent; /* An index. */
  FdId location;
  FdId stack; /* FD_NONE until it is asked for. */
  gboolean is_added;
  gboolean is_visited;
} Node;

struct FdFrameTree {
  FdBuilder *builder;
  FdIdMap indexes;
  GArray *nodes;
  GPtrArray *path; /* The nodes whose stacks are being worked out, innermost first. */
};

FdFrameTree *
fd_frame_tree_new (FdBuilder *builder)
{
  FdFrameTree *self = g_new0 (FdFrameTree, 1);

  self->builder = builder;
  self->nodes = g_array_new (FALSE, FALSE, sizeof (Node));
  self->path = g_ptr_array_new ();
  return self;
}

void
fd_frame_tree_free (FdFrameTree *self)
{
  fd_id_map_clear (&self->indexes);
  g_array_unref (self->nodes);
  g_ptr_array_unref (self->path);
  g_free (self);
}

static FdId
index_of (FdFrameTree *self, gint64 id)
{
  FdId index = fd_id_map_lookup (&self->indexes, (guint64) id);

  if (index == FD_NONE) {
    Node node = { .parent = FD_NONE, .location = FD_NONE, .stack = FD_NONE };

    index = self->nodes->len;
    fd_id_map_insert (&self->indexes, (guint64) id, index);
    g_array_append_val (self->nodes, node);
  }
  return index;
}

static Node *
node_at (FdFrameTree *self, FdId index)
{
  return index == FD_NONE ? NULL : &g_array_index (self->nodes, Node, index);
}

void
fd_frame_tree_add (FdFrameTree *self, gint64 id, FdId location)
{
  Node *node = node_at (self, index_of (self, id));

  node->location = location;
  node->is_added = TRUE;
}

void
fd_frame_tree_link (FdFrameTree *self, gint64 id, gint64 parent)
{
  FdId parent_index = index_of (self, parent);

  node_at (self, index_of (self, id))->parent = parent_index;
}

/* Fills the path, and returns the stack of the nearest ancestor that has one. */
static FdId
climb (FdFrameTree *self, Node *node)
{
  for (; node && !node->is_visited; node = node_at (self, node->parent)) {
    node->is_visited = TRUE;
    g_ptr_array_add (self->path, node);
  }
  if (node && node->stack == FD_NONE)
    fd_builder_warn (self->builder,
                     _ ("The call tree in the file has a loop, so some stacks are incomplete."));
  return node && node->stack != FD_NONE ? node->stack : FD_ROOT;
}

FdId
fd_frame_tree_get_stack (FdFrameTree *self, gint64 id)
{
  Node *leaf = node_at (self, fd_id_map_lookup (&self->indexes, (guint64) id));

  if (leaf == NULL || !leaf->is_added)
    return FD_NONE;

  FdId stack = climb (self, leaf);
  while (self->path->len > 0) {
    Node *node = g_ptr_array_steal_index (self->path, self->path->len - 1);

    if (node->location != FD_NONE)
      stack = fd_builder_push (self->builder, stack, node->location);
    node->stack = stack;
  }
  return stack;
}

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
is_idle (const Target *target, gint64 id)
{
  const FdProfile *profile = fd_builder_peek (target->builder);
  FdId location = node_at (target->tree, index_of (target->tree, id))->location;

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
