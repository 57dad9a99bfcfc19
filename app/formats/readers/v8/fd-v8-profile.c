#include "formats/readers/v8/fd-v8-profile.h"

#include "formats/readers/v8/fd-ticks.h"
#include "formats/readers/v8/fd-v8-nodes.h"
#include "model/fd-limits.h"

/* As in {"result": {"profile": {…}}}. */
#define MAX_WRAPPING 2

struct FdV8Profile {
  FdBuilder *builder;
  GArray *nodes, *links;
  GArray *samples;    /* Node ids. */
  GArray *deltas;     /* Nanoseconds since the previous sample. */
  GArray *timestamps; /* In place of the deltas, in the old layout. */
  double start, end;  /* Microseconds, or seconds in the old layout. */
  gboolean is_old;
};

FdV8Profile *
fd_v8_profile_new (FdBuilder *builder)
{
  FdV8Profile *self = g_new0 (FdV8Profile, 1);

  self->builder = builder;
  self->nodes = g_array_new (FALSE, FALSE, sizeof (FdV8Node));
  self->links = g_array_new (FALSE, FALSE, sizeof (FdV8Link));
  self->samples = g_array_new (FALSE, FALSE, sizeof (gint64));
  self->deltas = g_array_new (FALSE, FALSE, sizeof (gint64));
  self->timestamps = g_array_new (FALSE, FALSE, sizeof (gint64));
  return self;
}

void
fd_v8_profile_free (FdV8Profile *self)
{
  g_array_unref (self->nodes);
  g_array_unref (self->links);
  g_array_unref (self->samples);
  g_array_unref (self->deltas);
  g_array_unref (self->timestamps);
  g_free (self);
}

/* Each is multiplied by `unit`. What is no number counts as 0, to keep the lists in step. */
static void
read_numbers (FdJson *json, GArray *numbers, gint64 unit)
{
  for (FdJsonCursor element = fd_json_elements (json); fd_json_next (&element);) {
    gint64 number = fd_json_time (json, unit);

    number = number == FD_NO_TIME ? 0 : number;
    g_array_append_val (numbers, number);
  }
}

static void
read_own_member (FdV8Profile *self, FdJson *json)
{
  self->is_old |= fd_json_key_is (json, "head");
  if (fd_json_key_is (json, "nodes"))
    for (FdJsonCursor node = fd_json_elements (json); fd_json_next (&node);)
      fd_v8_read_node (json, self->builder, self->nodes, self->links);
  else if (fd_json_key_is (json, "head"))
    fd_v8_read_node (json, self->builder, self->nodes, self->links);
  else if (fd_json_key_is (json, "samples"))
    read_numbers (json, self->samples, 1);
  else if (fd_json_key_is (json, "timeDeltas"))
    read_numbers (json, self->deltas, FD_NS_PER_US);
  else if (fd_json_key_is (json, "timestamps"))
    read_numbers (json, self->timestamps, FD_NS_PER_US);
  else if (fd_json_key_is (json, "startTime"))
    self->start = fd_json_number (json, 0);
  else if (fd_json_key_is (json, "endTime"))
    self->end = fd_json_number (json, 0);
}

void
fd_v8_profile_read_member (FdV8Profile *self, FdJson *json)
{
  FdJsonCursor wrappers[MAX_WRAPPING];
  guint n_open = 0;

  do {
    if (n_open < MAX_WRAPPING && (fd_json_key_is (json, "cpuProfile") || fd_json_key_is (json, "profile") ||
                                  fd_json_key_is (json, "result")))
      wrappers[n_open++] = fd_json_members (json);
    else
      read_own_member (self, json);

    while (n_open > 0 && !fd_json_next (&wrappers[n_open - 1]))
      n_open--;
  } while (n_open > 0);
}

static void
append_all (GArray *array, const GArray *more)
{
  g_array_append_vals (array, more->data, more->len);
}

void
fd_v8_profile_append (FdV8Profile *self, const FdV8Profile *piece)
{
  append_all (self->nodes, piece->nodes);
  append_all (self->links, piece->links);
  append_all (self->samples, piece->samples);
  append_all (self->deltas, piece->deltas);
}

static double
to_nanoseconds (const FdV8Profile *self, double time)
{
  return CLAMP (time * (self->is_old ? FD_NS_PER_S : FD_NS_PER_US), 0, (double) FD_LATEST_TIME);
}

gint64
fd_v8_profile_get_start (const FdV8Profile *self)
{
  return (gint64) to_nanoseconds (self, self->start);
}

static GArray *
make_ticks (const FdV8Profile *self)
{
  GArray *ticks = g_array_new (FALSE, FALSE, sizeof (FdTick));
  const GArray *times = self->deltas->len > 0 ? self->deltas : self->timestamps;
  FdTick tick = { .time = fd_v8_profile_get_start (self) };

  for (guint i = 0; i < MIN (self->samples->len, times->len); i++) {
    gint64 time = g_array_index (times, gint64, i) + (times == self->deltas ? tick.time : 0);

    tick =
        (FdTick){ CLAMP (time, -FD_LATEST_TIME, FD_LATEST_TIME), g_array_index (self->samples, gint64, i) };
    g_array_append_val (ticks, tick);
  }
  return ticks;
}

/* Without times, the profile's length is shared out evenly: among the nodes' hits, or else the samples. */
static void
add_hits (const FdV8Profile *self, FdFrameTree *tree, FdId thread)
{
  double length = MAX (to_nanoseconds (self, self->end) - to_nanoseconds (self, self->start), 0);
  double total = 0;

  for (guint i = 0; i < self->nodes->len; i++)
    total += MAX (g_array_index (self->nodes, FdV8Node, i).hits, 0);
  for (guint i = 0; i < self->nodes->len; i++) {
    const FdV8Node *node = &g_array_index (self->nodes, FdV8Node, i);

    if (node->hits > 0)
      fd_ticks_add_hits (node->id, node->hits, length / total, tree, self->builder, thread);
  }
  for (guint i = 0; total == 0 && i < self->samples->len; i++)
    fd_ticks_add_hits (g_array_index (self->samples, gint64, i), 1, length / self->samples->len, tree,
                       self->builder, thread);
}

gint64
fd_v8_profile_add_samples (const FdV8Profile *self, FdId thread, gint64 from)
{
  g_autoptr (FdFrameTree) tree = fd_frame_tree_new (self->builder);
  g_autoptr (GArray) ticks = make_ticks (self);

  for (guint i = 0; i < self->nodes->len; i++) {
    const FdV8Node *node = &g_array_index (self->nodes, FdV8Node, i);

    fd_frame_tree_add (tree, node->id, node->location);
  }
  for (guint i = 0; i < self->links->len; i++) {
    const FdV8Link *link = &g_array_index (self->links, FdV8Link, i);

    fd_frame_tree_link (tree, link->child, link->parent);
  }

  if (ticks->len == 0)
    add_hits (self, tree, thread);
  else
    fd_builder_lose_samples (self->builder, self->samples->len - ticks->len);
  return fd_ticks_add (ticks, from, tree, self->builder, thread);
}
