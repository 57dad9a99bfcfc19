/* Profiles of the Firefox Profiler and samply, raw or processed. */

#include "base/fd-error.h"
#include "formats/fd-reader.h"
#include "formats/json/fd-json-probe.h"
#include "formats/readers/gecko/fd-gecko-frames.h"
#include "model/fd-limits.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
  FdGeckoScope scope;
  const FdGeckoProcess *process;
  double start_time;     /* Of the first process, in milliseconds. */
  GArray *shared_stacks; /* Those of the process's shared table, once a thread has used it. */
  GArray *stacks;        /* The builder's, by row of the thread's table. */
  double n_samples;
} Gecko;

/* What one unit of each of a thread's columns adds to. A metric that the thread lacks is FD_NONE. */
typedef struct {
  FdId thread;
  FdId weight, time, cpu;
  double weight_scale;
} Target;

static void
enter_scope (FdGeckoScope *scope, const FdGeckoTables *own, const FdGeckoTables *shared)
{
  for (FdGeckoTableId id = 0; id < FD_GECKO_N_TABLES; id++)
    scope->tables[id] = own->tables[id].n_rows > 0 ? &own->tables[id] : &shared->tables[id];
  scope->strings = own->strings ? own->strings : shared->strings;
  scope->libs = own->libs ? own->libs : shared->libs;
  scope->lib_ranges = own->libs ? own->lib_ranges : shared->lib_ranges;
}

static FdId
parent_row (const FdGeckoTable *table, FdId row)
{
  FdId offset = fd_gecko_table_get_index (table, FD_GECKO_PREFIX_OFFSET, row);

  if (offset == FD_NONE)
    return fd_gecko_table_get_index (table, FD_GECKO_PREFIX, row);
  if (offset == 0)
    return FD_NONE;
  return offset <= row ? row - offset : row;
}

static FdId
location_of (Gecko *self, FdIdMap *known, FdId frame)
{
  FdId location = fd_id_map_lookup (known, frame);

  if (location == FD_NONE && (location = fd_gecko_add_frame (&self->scope, frame)) != FD_NONE)
    fd_id_map_insert (known, frame, location);
  return location;
}

static gboolean
add_stacks (Gecko *self, GError **error)
{
  const FdGeckoTable *table = self->scope.tables[FD_GECKO_STACKS];
  g_auto (FdIdMap) locations = { 0 };

  for (FdId row = self->stacks->len; row < table->n_rows; row++) {
    FdId parent = parent_row (table, row);
    FdId location = location_of (self, &locations, fd_gecko_table_get_index (table, FD_GECKO_FRAME, row));

    if (parent != FD_NONE && parent >= row)
      return fd_fail (error, FD_ERROR_DAMAGED, _ ("stack %u does not come after its caller"), row);
    if (location == FD_NONE)
      return fd_fail (error, FD_ERROR_DAMAGED, _ ("the frame of stack %u is not in the file"), row);

    FdId stack =
        fd_builder_push (self->scope.builder,
                         parent == FD_NONE ? FD_ROOT : g_array_index (self->stacks, FdId, parent), location);
    g_array_append_val (self->stacks, stack);
  }
  return TRUE;
}

/* Sleeping threads are sampled too, so "time" is wall time, and "cpu" is what a user means by cost. */
static Target
add_metrics (Gecko *self, const FdGeckoTable *samples)
{
  FdBuilder *builder = self->scope.builder;
  Target target = { .time = FD_NONE, .cpu = FD_NONE, .weight_scale = 1 };

  if (samples->weight == FD_GECKO_WEIGHT_BYTES) {
    target.weight = fd_builder_metric (builder, fd_span ("bytes"), FD_UNIT_BYTES, FD_MEASURE_SAMPLED);
  } else if (samples->weight == FD_GECKO_WEIGHT_MILLISECONDS) {
    target.weight = fd_builder_metric (builder, fd_span ("duration"), FD_UNIT_NS, FD_MEASURE_TIMED);
    target.weight_scale = FD_NS_PER_MS;
  } else {
    target.weight = fd_builder_metric (builder, fd_span ("samples"), FD_UNIT_COUNT, FD_MEASURE_SUMMED);
    if (self->process->interval > 0)
      target.time = fd_builder_metric (builder, fd_span ("time"), FD_UNIT_NS, FD_MEASURE_SUMMED);
  }
  if (samples->columns[FD_GECKO_CPU_DELTA] && self->process->cpu_unit > 0) {
    target.cpu = fd_builder_metric (builder, fd_span ("cpu"), FD_UNIT_NS, FD_MEASURE_SAMPLED);
    fd_builder_set_default_metric (builder, target.cpu);
  }
  return target;
}

static void
add_sample (Gecko *self, const Target *target, FdId row, FdId stack, double milliseconds)
{
  FdBuilder *builder = self->scope.builder;
  const FdGeckoTable *samples = self->scope.tables[FD_GECKO_SAMPLES];
  double weight = fd_gecko_table_get (samples, FD_GECKO_WEIGHT, row, 1);
  double time = (milliseconds + (self->process->start_time - self->start_time)) * FD_NS_PER_MS;
  FdId sample = fd_builder_add_sample (builder, stack, target->thread,
                                       fabs (time) < (double) FD_LATEST_TIME ? llround (time) : FD_NO_TIME);

  fd_builder_add_weight (builder, sample, target->weight, weight * target->weight_scale);
  if (target->time != FD_NONE) {
    fd_builder_add_weight (builder, sample, target->time, weight * self->process->interval * FD_NS_PER_MS);
    fd_builder_set_sample_count (builder, target->time, self->n_samples += fabs (weight));
  }
  if (target->cpu != FD_NONE)
    fd_builder_add_weight (builder, sample, target->cpu,
                           fd_gecko_table_get (samples, FD_GECKO_CPU_DELTA, row, 0) *
                               self->process->cpu_unit);
}

/* Samples without a stack are left out, as in the Firefox Profiler. */
static gboolean
add_samples (Gecko *self, FdId thread, GError **error)
{
  const FdGeckoTable *samples = self->scope.tables[FD_GECKO_SAMPLES];
  Target target = add_metrics (self, samples);
  double time = 0;

  target.thread = thread;
  for (FdId row = 0; row < samples->n_rows; row++) {
    FdId stack = fd_gecko_table_get_index (samples, FD_GECKO_STACK, row);

    time = fd_gecko_table_get (samples, FD_GECKO_TIME, row,
                               time + fd_gecko_table_get (samples, FD_GECKO_TIME_DELTA, row, 0));
    if (stack < self->stacks->len)
      add_sample (self, &target, row, g_array_index (self->stacks, FdId, stack), time);
    else if (stack != FD_NONE)
      return fd_fail (error, FD_ERROR_DAMAGED, _ ("the stack of sample %u is not in the file"), row);
  }
  return TRUE;
}

/* Threads that have no id, or one that is in use again as after exec, must still be kept apart. */
static FdId
new_thread (FdBuilder *builder, const FdGeckoThread *thread)
{
  FdId next = fd_builder_peek (builder)->n_threads;
  FdId id = fd_builder_thread (builder, thread->pid, thread->tid);

  return id == next ? id : fd_builder_thread (builder, thread->pid, -(gint64) next);
}

static gboolean
add_thread (Gecko *self, const FdGeckoThread *thread, GError **error)
{
  FdBuilder *builder = self->scope.builder;

  if (thread->own.tables[FD_GECKO_SAMPLES].n_rows == 0)
    return TRUE;

  g_autoptr (GArray) own_stacks = g_array_new (FALSE, FALSE, sizeof (FdId));
  FdId id = new_thread (builder, thread);

  self->stacks = thread->own.tables[FD_GECKO_STACKS].n_rows > 0 ? own_stacks : self->shared_stacks;
  fd_builder_name_thread (builder, id, thread->name);
  if (thread->process.length > 0)
    fd_builder_name_process (builder, thread->pid, thread->process);
  enter_scope (&self->scope, &thread->own, &self->process->shared);
  if (add_stacks (self, error) && add_samples (self, id, error))
    return TRUE;

  g_prefix_error (error, _ ("thread “%s”: "), fd_builder_peek (builder)->threads[id].name);
  return FALSE;
}

static gboolean
add_processes (Gecko *self, const GPtrArray *processes, GError **error)
{
  self->start_time = ((const FdGeckoProcess *) g_ptr_array_index (processes, 0))->start_time;
  for (guint i = 0; i < processes->len; i++) {
    self->process = g_ptr_array_index (processes, i);
    g_array_set_size (self->shared_stacks, 0);
    for (guint j = 0; j < self->process->threads->len; j++)
      if (!add_thread (self, &g_array_index (self->process->threads, FdGeckoThread, j), error))
        return FALSE;
  }
  return TRUE;
}

static gboolean
read_gecko (FdInput *input, FdBuilder *builder, GError **error)
{
  g_autoptr (FdJson) json = fd_json_new (input);
  g_autoptr (GPtrArray) processes = fd_gecko_read_processes (json);
  g_autoptr (FdSamplySymbols) symbols = fd_samply_symbols_load (builder);
  g_autoptr (GArray) stacks = g_array_new (FALSE, FALSE, sizeof (FdId));
  Gecko self = { .scope = { .builder = builder, .symbols = symbols }, .shared_stacks = stacks };

  if (!fd_json_finish (json, 0, error))
    return FALSE;
  if (!fd_input_is_cut_short (input))
    return add_processes (&self, processes, error);

  /* The thread in which the file ends lacks some of its tables, but those before it are good. */
  add_processes (&self, processes, NULL);
  return fd_builder_peek (builder)->samples.n > 0 ||
         fd_fail (error, FD_ERROR_DAMAGED, _ ("the file was cut short before anything that can be read"));
}

static gboolean
probe_gecko (FdSpan head)
{
  static const char *const clues[] = { ".meta.interval",
                                       ".meta.preprocessedProfileVersion",
                                       ".meta.markerSchema",
                                       ".libs[].breakpadId",
                                       ".libs[].debugName",
                                       ".threads[].frameTable",
                                       ".threads[].funcTable",
                                       ".threads[].markers",
                                       ".threads[].samples",
                                       ".threads[].stackTable",
                                       ".threads[].stringArray",
                                       ".threads[].stringTable",
                                       ".shared.frameTable",
                                       ".shared.funcTable",
                                       ".shared.stackTable",
                                       ".shared.stringArray",
                                       ".processes[].libs",
                                       ".processes[].meta",
                                       ".processes[].threads",
                                       ".counters[].sample",
                                       ".pages[].innerWindowID",
                                       ".profilerOverhead",
                                       NULL };

  return fd_json_probe (head, clues);
}

const FdReader fd_gecko_reader = {
  .id = "gecko",
  .name = N_ ("Firefox Profiler profile"),
  .version = 2,
  .probe = probe_gecko,
  .read = read_gecko,
};
