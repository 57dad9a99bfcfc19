#include "formats/readers/art/fd-art-calls.h"

#include <glib/gi18n.h>

/* How far up an exit looks for its method, so that stray exits on a very deep stack stay cheap. */
#define MAX_UNWIND 1024

typedef struct {
  gint64 time, cpu_time;
  FdId location; /* FD_NONE for an exit. */
} Edge;

typedef struct {
  guint32 id;
  char *name;
  GArray *edges;
  GArray *open;     /* The locations of the calls that were entered and not yet left. */
  GArray *revealed; /* The locations of those that were left and never entered, innermost first. */
} Thread;

typedef enum {
  IN_KEYS,
  IN_THREADS,
  IN_METHODS,
} Part;

struct FdArtCalls {
  FdBuilder *builder;
  GArray *threads;
  FdIdMap threads_by_id;
  FdIdMap locations; /* By method. */
  Part part;         /* Of the summary. */
  guint64 pid;
  guint64 n_records, n_promised; /* The second is 0 if the summary does not say. */
  FdId cpu_metric;               /* Of the second clock, if there is one. */
  gboolean counts_cpu_time;      /* What a lone clock does. */
};

static void
thread_clear (gpointer data)
{
  Thread *thread = data;

  g_free (thread->name);
  g_array_unref (thread->edges);
  g_array_unref (thread->open);
  g_array_unref (thread->revealed);
}

FdArtCalls *
fd_art_calls_new (FdBuilder *builder)
{
  FdArtCalls *self = g_new0 (FdArtCalls, 1);

  self->builder = builder;
  self->threads = g_array_new (FALSE, FALSE, sizeof (Thread));
  g_array_set_clear_func (self->threads, thread_clear);
  return self;
}

void
fd_art_calls_free (FdArtCalls *self)
{
  g_array_unref (self->threads);
  fd_id_map_clear (&self->threads_by_id);
  fd_id_map_clear (&self->locations);
  g_free (self);
}

static Thread *
thread_of (FdArtCalls *self, guint32 id)
{
  FdId index = fd_id_map_lookup (&self->threads_by_id, id);

  if (index == FD_NONE) {
    Thread thread = { id, NULL, g_array_new (FALSE, FALSE, sizeof (Edge)),
                      g_array_new (FALSE, FALSE, sizeof (FdId)), g_array_new (FALSE, FALSE, sizeof (FdId)) };

    index = self->threads->len;
    g_array_append_val (self->threads, thread);
    fd_id_map_insert (&self->threads_by_id, id, index);
  }
  return &g_array_index (self->threads, Thread, index);
}

static FdId
location_of (FdArtCalls *self, guint64 method)
{
  FdId location = fd_id_map_lookup (&self->locations, method);

  if (location == FD_NONE) {
    location = fd_builder_reserve_location (self->builder);
    fd_id_map_insert (&self->locations, method, location);
  }
  return location;
}

/* How many of the open calls an exit ends; none if its method is not among them. */
static guint
count_ended (FdArtCalls *self, GArray *open, guint64 method)
{
  for (guint n = 1; n <= MIN (open->len, MAX_UNWIND); n++)
    if (method == FD_ART_ANY_METHOD ||
        g_array_index (open, FdId, open->len - n) == location_of (self, method))
      return n;
  return 0;
}

void
fd_art_calls_add (FdArtCalls *self, const FdArtRecord *record)
{
  Thread *thread = thread_of (self, record->thread);
  Edge edge = { record->time, record->cpu_time, FD_NONE };
  guint n_edges = 1;

  self->n_records++;
  if (record->is_entry) {
    edge.location = location_of (self, record->method);
    g_array_append_val (thread->open, edge.location);
  } else if (thread->open->len == 0) {
    FdId location = location_of (self, record->method);

    g_array_append_val (thread->revealed, location);
  } else {
    n_edges = count_ended (self, thread->open, record->method);
    g_array_set_size (thread->open, thread->open->len - n_edges);
  }
  while (n_edges-- > 0)
    g_array_append_val (thread->edges, edge);
}

gboolean
fd_art_calls_expects (FdArtCalls *self, guint32 thread)
{
  return self->n_promised == 0 || fd_art_calls_lacks_records (self) ||
         fd_id_map_lookup (&self->threads_by_id, thread) != FD_NONE;
}

gboolean
fd_art_calls_lacks_records (FdArtCalls *self)
{
  return self->n_records < self->n_promised;
}

void
fd_art_calls_name_thread (FdArtCalls *self, guint32 thread, FdSpan name)
{
  Thread *known = thread_of (self, thread);

  g_free (known->name);
  known->name = fd_span_to_string (name);
}

void
fd_art_calls_name_method (FdArtCalls *self, guint64 method, FdSpan description)
{
  g_autofree char *class = fd_span_to_string (fd_span_take_until (&description, '\t'));
  g_autofree char *member = fd_span_to_string (fd_span_take_until (&description, '\t'));
  g_autofree char *name = g_strconcat (class, ".", member, NULL);
  FdFunctionInfo info = { .name = fd_span (name), .kind = FD_FUNCTION_MANAGED };

  /* Overloads are one function, as they are in the sampling profilers' traces. */
  fd_span_take_until (&description, '\t');
  info.file = fd_span_trim (fd_span_take_until (&description, '\t'));
  fd_builder_name_location (self->builder, location_of (self, method),
                            fd_builder_function (self->builder, &info), 0);
}

void
fd_art_calls_read_method_line (FdArtCalls *self, FdSpan line)
{
  FdSpan id = fd_span_take_until (&line, '\t');
  guint64 method = 0;

  if (fd_span_to_unsigned (fd_span_skip (id, fd_span_has_prefix (id, "0x") ? 2 : 0), 16, &method))
    fd_art_calls_name_method (self, method, line);
}

static void
read_key (FdArtCalls *self, FdSpan line)
{
  FdSpan value = line;
  FdSpan key = fd_span_take_until (&value, '=');

  if (fd_span_is (line, "clock=thread-cpu"))
    self->counts_cpu_time = TRUE;
  else if (fd_span_is (line, "data-file-overflow=true"))
    fd_builder_mark_cut_short (self->builder,
                               _ ("The trace buffer filled up, so the end of the run is missing."));
  else if (fd_span_is (key, "pid"))
    fd_span_to_unsigned (value, 10, &self->pid);
  else if (fd_span_is (key, "num-method-calls"))
    fd_span_to_unsigned (value, 10, &self->n_promised);
}

void
fd_art_calls_read_summary (FdArtCalls *self, FdSpan lines)
{
  while (lines.length > 0) {
    FdSpan line = fd_span_take_until (&lines, '\n');
    guint64 thread = 0;

    if (fd_span_has_prefix (line, "*"))
      self->part = fd_span_is (line, "*threads")   ? IN_THREADS
                   : fd_span_is (line, "*methods") ? IN_METHODS
                                                   : IN_KEYS;
    else if (self->part == IN_KEYS)
      read_key (self, line);
    else if (self->part == IN_METHODS)
      fd_art_calls_read_method_line (self, line);
    else if (fd_span_to_unsigned (fd_span_take_until (&line, '\t'), 10, &thread))
      fd_art_calls_name_thread (self, (guint32) thread, line);
  }
}

/* The builder makes no sample where the wall clock stood still, but the CPU clock may have moved. */
static void
add_cpu_time (FdArtCalls *self, FdId thread, FdId sample, FdId stack, const Edge *from, const Edge *to)
{
  if (stack == FD_ROOT || to->cpu_time <= from->cpu_time)
    return;
  if (sample == FD_NONE)
    sample = fd_builder_add_sample (self->builder, stack, thread, to->time);
  fd_builder_add_weight (self->builder, sample, self->cpu_metric,
                         (double) ((guint64) to->cpu_time - (guint64) from->cpu_time));
}

static void
replay (FdArtCalls *self, const Thread *thread)
{
  FdBuilder *builder = self->builder;
  FdId id = fd_builder_thread (builder, (gint64) self->pid, thread->id);
  const Edge *edges = &g_array_index (thread->edges, Edge, 0);
  g_autofree FdId *stacks = g_new0 (FdId, thread->edges->len + 1); /* By depth. */
  guint depth = 0;

  fd_builder_name_thread (builder, id, fd_span (thread->name));
  for (guint i = 0; i < thread->edges->len; i++) {
    FdId location = edges[i].location;
    FdId sample = location != FD_NONE ? fd_builder_enter (builder, id, edges[i].time, location)
                                      : fd_builder_leave (builder, id, edges[i].time);

    if (i > 0)
      add_cpu_time (self, id, sample, stacks[depth], &edges[i - 1], &edges[i]);
    depth = location != FD_NONE ? depth + 1 : depth - 1;
    if (location != FD_NONE)
      stacks[depth] = fd_builder_push (builder, stacks[depth - 1], location);
  }
}

static void
enter_revealed_frames (Thread *thread)
{
  guint n = thread->revealed->len;
  g_autofree Edge *entries = g_new (Edge, n);

  for (guint i = 0; i < n; i++) {
    entries[i] = g_array_index (thread->edges, Edge, 0);
    entries[i].location = g_array_index (thread->revealed, FdId, n - 1 - i);
  }
  g_array_prepend_vals (thread->edges, entries, n);
}

static FdId
add_clock (FdBuilder *builder, gboolean counts_cpu_time)
{
  return fd_builder_metric (builder, fd_span (counts_cpu_time ? "thread-cpu" : "wall"), FD_UNIT_NS,
                            FD_MEASURE_TIMED);
}

void
fd_art_calls_finish (FdArtCalls *self, gboolean has_two_clocks)
{
  if (has_two_clocks)
    self->cpu_metric = add_clock (self->builder, TRUE);
  fd_builder_time_calls (self->builder, add_clock (self->builder, !has_two_clocks && self->counts_cpu_time));

  for (guint i = 0; i < self->threads->len; i++) {
    Thread *thread = &g_array_index (self->threads, Thread, i);

    enter_revealed_frames (thread);
    if (thread->edges->len > 0)
      replay (self, thread);
  }
}
