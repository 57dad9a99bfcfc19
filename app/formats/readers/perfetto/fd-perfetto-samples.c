/* Stack samples, of traced_perf, of Chrome and of the general kind. A sequence's interned stacks, frames and
 * mappings become the builder's when they are first used. */

#include "formats/input/fd-bytes.h"
#include "formats/readers/common/fd-perf-event.h"
#include "formats/readers/perfetto/fd-perfetto-private.h"

/* Chrome writes Breakpad's ids, which are text; all others are bytes, 20 at most. */
#define SHORTEST_TEXT_ID 32

/* clang-format off */
enum { STACK_FRAME = 2 };
enum { FRAME_NAME = 2, FRAME_MAPPING, FRAME_ADDRESS };
enum { MAPPING_BUILD_ID = 2, MAPPING_PATH_PIECE = 7 };
enum { PERF_PID = 2, PERF_TID, PERF_STACK, PERF_UNWIND_ERROR = 16, PERF_RECORDS_LOST, PERF_SKIPPED };
enum { SKIPPED_ON_REQUEST = 4 };
enum { TIMEBASE_PERIOD = 1, TIMEBASE_FREQUENCY, TIMEBASE_TRACEPOINT, TIMEBASE_COUNTER, TIMEBASE_RAW, TIMEBASE_NAME = 10 };
enum { TRACEPOINT_NAME = 1 };
enum { STREAMING_STACK = 1, STREAMING_STEP };
enum { SAMPLE_TASK = 1, SAMPLE_TASK_ID, SAMPLE_STACK = 5, SAMPLE_STACK_ID, SAMPLE_COUNTER = 9, SAMPLE_COUNTER_ID, SAMPLE_WEIGHT };
enum { TASK_PID = 2, TASK_TID };
enum { INLINE_STACK_FRAME = 1, INLINE_FRAME_NAME = 1 };
enum { COUNTER_NAME = 2, COUNTER_UNIT, COUNTER_MULTIPLIER = 5 };
enum { UNIT_NS = 1, UNIT_BYTES = 4 };
/* clang-format on */

static char *
spell_build_id (FdSpan id)
{
  g_autofree char *text = fd_span_to_string (id);

  if (id.length >= SHORTEST_TEXT_ID && strspn (text, "0123456789abcdefABCDEF") == id.length)
    return g_ascii_strdown (text, -1);
  return fd_bytes_to_hex (id);
}

FdId
fd_perfetto_mapping (FdBuilder *builder, FdSpan path, FdSpan build_id)
{
  g_autofree char *digits = spell_build_id (build_id);

  /* Perfetto puts a slash even before what is not a file. */
  if (fd_span_is (path, "/kernel"))
    path = fd_span ("[kernel]");
  else if (fd_span_has_prefix (path, "/["))
    path = fd_span_skip (path, 1);
  return fd_builder_mapping (builder, path, fd_span (digits), 0, 0, 0);
}

static FdId
resolve_mapping (FdPerfetto *self, FdSpan message)
{
  g_autoptr (GString) path = g_string_new (NULL);
  guint64 build_id = fd_protobuf_find (message, MAPPING_BUILD_ID).value;
  FdProtobuf pieces = fd_protobuf (message);

  for (guint64 id; path->len < PATH_MAX && fd_protobuf_next_integer (&pieces, MAPPING_PATH_PIECE, &id);) {
    FdSpan piece = fd_perfetto_sequence_text (self->sequence, FD_PERFETTO_PATH_PIECES, id);

    if (!fd_span_has_prefix (piece, "/"))
      g_string_append_c (path, '/');
    g_string_append_len (path, piece.data, (gssize) piece.length);
  }
  return fd_perfetto_mapping (self->builder, (FdSpan){ path->str, path->len },
                              fd_perfetto_sequence_text (self->sequence, FD_PERFETTO_BUILD_IDS, build_id));
}

static FdId
look_up (FdPerfetto *self, FdPerfettoTable table, guint64 id, FdId (*resolve) (FdPerfetto *, FdSpan))
{
  FdPerfettoEntry *entry = fd_perfetto_sequence_find (self->sequence, table, id);

  if (entry && entry->resolved == FD_NONE && !entry->is_lost) {
    entry->resolved = resolve (self, entry->message);
    entry->is_lost = entry->resolved == FD_NONE;
  }
  return entry ? entry->resolved : FD_NONE;
}

/* Even a frame with a name keeps its address, because module symbols may yet give it a better one. */
static FdId
resolve_frame (FdPerfetto *self, FdSpan message)
{
  FdSpan name = fd_perfetto_sequence_text (self->sequence, FD_PERFETTO_FUNCTION_NAMES,
                                           fd_protobuf_find (message, FRAME_NAME).value);
  FdId mapping =
      look_up (self, FD_PERFETTO_MAPPINGS, fd_protobuf_find (message, FRAME_MAPPING).value, resolve_mapping);
  FdSpan library =
      fd_span (mapping != FD_NONE ? fd_builder_peek (self->builder)->mappings[mapping].path : "");
  FdFunctionInfo info = fd_perf_android_function (name, FD_NO_SPAN, library);
  FdLocation location = {
    .address = fd_protobuf_find (message, FRAME_ADDRESS).value,
    .mapping = mapping,
    .function = name.length > 0 ? fd_builder_function (self->builder, &info)
                                : fd_perf_unnamed_function (self->builder, library),
  };

  return fd_builder_location (self->builder, &location);
}

static FdId
resolve_stack (FdPerfetto *self, FdSpan message)
{
  FdId stack = FD_ROOT;
  FdProtobuf frames = fd_protobuf (message);

  for (guint64 id; fd_protobuf_next_integer (&frames, STACK_FRAME, &id);) {
    FdId location = look_up (self, FD_PERFETTO_FRAMES, id, resolve_frame);

    if (location == FD_NONE)
      return FD_NONE;
    stack = fd_builder_push (self->builder, stack, location);
  }
  return stack;
}

FdId
fd_perfetto_stack (FdPerfetto *self, guint64 id)
{
  return look_up (self, FD_PERFETTO_STACKS, id, resolve_stack);
}

/* FD_NONE, which the builder ignores, if the stack's definition was lost. */
static FdId
add_sample (FdPerfetto *self, FdId stack, FdId thread, gint64 time)
{
  if (stack != FD_NONE)
    return fd_builder_add_sample (self->builder, stack, thread, time);
  fd_builder_lose_samples (self->builder, 1);
  return FD_NONE;
}

/* "samples" counts the first event of the trace; those of other events must not be added to them. */
static FdId
count_metric (FdPerfetto *self, FdSpan event)
{
  guint64 hash = fd_span_hash (event, 0);
  g_autofree char *text = NULL;
  g_autofree char *name = NULL;

  if (self->counted_event == 0)
    self->counted_event = hash;
  if (self->counted_event != hash) {
    text = fd_span_to_string (event);
    name = g_strconcat ("samples:", text, NULL);
  }
  return fd_builder_metric (self->builder, fd_span (name ? name : "samples"), FD_UNIT_COUNT,
                            FD_MEASURE_SAMPLED);
}

static FdSpan
event_of_timebase (FdSpan timebase)
{
  static const char *const counters[] = {
    [0] = "cpu-clock",     [1] = "cpu-clock",         [2] = "page-faults",
    [3] = "task-clock",    [4] = "context-switches",  [10] = "cpu-cycles",
    [11] = "instructions", [12] = "cache-references", [13] = "cache-misses",
  };
  guint64 counter = fd_protobuf_find (timebase, TIMEBASE_COUNTER).value;
  FdProtobuf tracepoint = fd_protobuf_find (timebase, TIMEBASE_TRACEPOINT);
  FdSpan name = fd_protobuf_find (timebase, TIMEBASE_NAME).bytes;

  if (tracepoint.has_bytes)
    return fd_protobuf_find (tracepoint.bytes, TRACEPOINT_NAME).bytes;
  if (!fd_protobuf_find (timebase, TIMEBASE_RAW).has_bytes && counter < G_N_ELEMENTS (counters) &&
      counters[counter])
    return fd_span (counters[counter]);
  return name.length > 0 ? name : fd_span ("events");
}

/* At a frequency the kernel keeps changing the period of anything but a clock, and does not record it. */
static void
resolve_timebase (FdPerfetto *self, FdPerfettoSequence *sequence)
{
  FdSpan event = event_of_timebase (sequence->timebase);
  FdUnit unit = fd_perf_event_unit (event);
  guint64 frequency = fd_protobuf_find (sequence->timebase, TIMEBASE_FREQUENCY).value;

  sequence->period = (double) fd_protobuf_find (sequence->timebase, TIMEBASE_PERIOD).value;
  if (frequency > 0 && unit == FD_UNIT_NS)
    sequence->period = FD_NS_PER_S / (double) frequency;
  if (sequence->period > 0)
    sequence->period_metric = fd_builder_metric (self->builder, event, unit, FD_MEASURE_SAMPLED);
  sequence->count_metric = count_metric (self, event);
}

static void
add_perf_sample (FdPerfetto *self, guint64 stack, guint32 pid, guint32 tid)
{
  FdPerfettoSequence *sequence = self->sequence;
  FdId thread = fd_builder_thread (self->builder, pid, tid);
  FdId sample = add_sample (self, fd_perfetto_stack (self, stack), thread, self->time);

  if (sequence->count_metric == FD_NONE)
    resolve_timebase (self, sequence);
  fd_builder_add_weight (self->builder, sample, sequence->count_metric, 1);
  if (sequence->period_metric != FD_NONE)
    fd_builder_add_weight (self->builder, sample, sequence->period_metric, sequence->period);
}

void
fd_perfetto_read_perf_sample (FdPerfetto *self, FdSpan message)
{
  guint64 values[PERF_STACK + 1] = { 0 };
  gboolean has_stack = FALSE;

  for (FdProtobuf field = fd_protobuf (message); fd_protobuf_next (&field);) {
    has_stack |= field.number == PERF_STACK;
    if (field.number <= PERF_STACK)
      values[field.number] = field.value;
    else if (field.number == PERF_UNWIND_ERROR)
      self->n_partial_stacks += field.value != 0;
    else if (field.number == PERF_RECORDS_LOST)
      fd_builder_lose_samples (self->builder, field.value);
    else if (field.number == PERF_SKIPPED && field.value != SKIPPED_ON_REQUEST)
      fd_builder_lose_samples (self->builder, 1);
  }
  if (has_stack)
    add_perf_sample (self, values[PERF_STACK], (guint32) values[PERF_PID], (guint32) values[PERF_TID]);
}

void
fd_perfetto_read_streaming_profile (FdPerfetto *self, FdSpan message)
{
  FdId metric = count_metric (self, fd_span ("cpu-clock"));
  FdProtobuf stacks = fd_protobuf (message);
  FdProtobuf steps = fd_protobuf (message);

  for (guint64 stack, step; fd_protobuf_next_integer (&stacks, STREAMING_STACK, &stack);) {
    if (fd_protobuf_next_integer (&steps, STREAMING_STEP, &step))
      self->sequence->thread_time += step;

    FdId sample = add_sample (self, fd_perfetto_stack (self, stack), self->sequence->thread,
                              fd_perfetto_microseconds (self, self->sequence->thread_time));
    fd_builder_add_weight (self->builder, sample, metric, 1);
  }
}

/* A part of a stack sample that is given in place, or by the id in the field after that one. */
static FdSpan
find_part (FdPerfetto *self, FdSpan sample, guint32 number, FdPerfettoTable table)
{
  FdProtobuf part = fd_protobuf_find (sample, number);

  if (part.has_bytes)
    return part.bytes;
  return fd_perfetto_sequence_message (self->sequence, table, fd_protobuf_find (sample, number + 1).value);
}

static FdId
stack_of_sample (FdPerfetto *self, FdSpan sample)
{
  FdProtobuf id = fd_protobuf_find (sample, SAMPLE_STACK_ID);
  FdProtobuf frame = fd_protobuf (fd_protobuf_find (sample, SAMPLE_STACK).bytes);
  FdId stack = FD_ROOT;

  if (id.number != 0)
    return fd_perfetto_stack (self, id.value);

  while (fd_protobuf_next_numbered (&frame, INLINE_STACK_FRAME)) {
    FdFunctionInfo info = { .name = fd_protobuf_find (frame.bytes, INLINE_FRAME_NAME).bytes };

    stack = fd_builder_push (self->builder, stack, fd_builder_frame (self->builder, &info, 0));
  }
  return stack;
}

static void
weigh_by_counter (FdPerfetto *self, FdId sample, FdSpan counter, double weight)
{
  FdSpan name = fd_protobuf_find (counter, COUNTER_NAME).bytes;
  guint64 unit = fd_protobuf_find (counter, COUNTER_UNIT).value;
  guint64 multiplier = fd_protobuf_find (counter, COUNTER_MULTIPLIER).value;
  FdId metric = fd_builder_metric (self->builder, name.length > 0 ? name : fd_span ("weight"),
                                   unit == UNIT_NS      ? FD_UNIT_NS
                                   : unit == UNIT_BYTES ? FD_UNIT_BYTES
                                                        : FD_UNIT_COUNT,
                                   FD_MEASURE_SAMPLED);

  fd_builder_add_weight (self->builder, sample, metric, weight * (double) MAX (multiplier, 1));
}

void
fd_perfetto_read_stack_sample (FdPerfetto *self, FdSpan message)
{
  FdSpan task = find_part (self, message, SAMPLE_TASK, FD_PERFETTO_TASKS);
  FdSpan counter = find_part (self, message, SAMPLE_COUNTER, FD_PERFETTO_COUNTERS);
  FdProtobuf weight = fd_protobuf_find (message, SAMPLE_WEIGHT);
  FdId thread = fd_builder_thread (self->builder, (guint32) fd_protobuf_find (task, TASK_PID).value,
                                   (guint32) fd_protobuf_find (task, TASK_TID).value);
  FdId sample = add_sample (self, stack_of_sample (self, message), thread, self->time);

  if (counter.length == 0)
    counter = self->sequence->counter;
  if (weight.number != 0)
    weigh_by_counter (self, sample, counter, (double) weight.value);
  else
    fd_builder_add_weight (self->builder, sample,
                           count_metric (self, fd_protobuf_find (counter, COUNTER_NAME).bytes), 1);
}
