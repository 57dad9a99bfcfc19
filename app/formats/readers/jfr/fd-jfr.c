/* Java Flight Recorder files, from the JDK and from async-profiler: which events become which metrics. */

#include "base/fd-error.h"
#include "formats/fd-reader.h"
#include "formats/input/fd-bytes.h"
#include "formats/readers/common/fd-perf-event.h"
#include "formats/readers/jfr/fd-jfr-chunk.h"

#include <glib/gi18n.h>

#define MAJOR_VERSION_AT 5
#define NEWEST_VERSION 2

typedef struct {
  const char *type, *metric;
  FdUnit unit; /* A time is in ticks. */
  FdMeasure measure;
  FdJfrField weight; /* Without one, the event counts once. */
} EventKind;

/* The first of these that a file has gives its default metric. */
enum {
  CPU_TIME,
  EXECUTION,
  WALL_CLOCK,
  NATIVE,
  ALLOCATION,
  NEW_TLAB,
  OUTSIDE_TLAB,
  MONITOR,
  N_KINDS
};

static const EventKind kinds[N_KINDS] = {
  { "jdk.CPUTimeSample", "cpu", FD_UNIT_NS, FD_MEASURE_SAMPLED, FD_JFR_SAMPLING_PERIOD },
  { "jdk.ExecutionSample", "samples", FD_UNIT_COUNT, FD_MEASURE_SAMPLED, FD_JFR_NO_FIELD },
  { "profiler.WallClockSample", "wall-samples", FD_UNIT_COUNT, FD_MEASURE_SUMMED, FD_JFR_SAMPLES },
  { "jdk.NativeMethodSample", "native-samples", FD_UNIT_COUNT, FD_MEASURE_SAMPLED, FD_JFR_NO_FIELD },
  { "jdk.ObjectAllocationSample", "allocated", FD_UNIT_BYTES, FD_MEASURE_SAMPLED, FD_JFR_WEIGHT },
  { "jdk.ObjectAllocationInNewTLAB", "allocated", FD_UNIT_BYTES, FD_MEASURE_SAMPLED, FD_JFR_TLAB_SIZE },
  { "jdk.ObjectAllocationOutsideTLAB", "allocated", FD_UNIT_BYTES, FD_MEASURE_SAMPLED,
    FD_JFR_ALLOCATION_SIZE },
  { "jdk.JavaMonitorEnter", "blocked", FD_UNIT_NS, FD_MEASURE_TIMED, FD_JFR_DURATION },
};

/* An older async-profiler writes wall-clock samples as execution samples, with a state. */
static const EventKind sleeping = { NULL, "sleeping-samples", FD_UNIT_COUNT, FD_MEASURE_SAMPLED,
                                    FD_JFR_NO_FIELD };

typedef struct {
  FdBuilder *builder;
  GString *name, *library;
  GArray *frames;
  FdId metrics[N_KINDS];

  /* These are of the chunk at hand. */
  const FdJfrType *types[N_KINDS];
  gboolean has_machine_code;
  guint32 sleeping_state;
  FdIdMap stacks, functions, threads; /* By their offsets. */
} Reader;

static const char *
get_text (Reader *self, FdJfrValue value, FdJfrField field)
{
  fd_jfr_append_text (value, field, g_string_truncate (self->name, 0));
  return self->name->str;
}

/* The offset of the constant whose field has that text, or 0. */
static guint32
find_constant (Reader *self, FdJfrChunk *chunk, const char *type, FdJfrField field, const char *text)
{
  g_autoptr (GArray) constants = fd_jfr_chunk_list_constants (chunk, type);

  for (guint i = 0; i < constants->len; i++)
    if (g_str_equal (get_text (self, g_array_index (constants, FdJfrValue, i), field), text))
      return g_array_index (constants, FdJfrValue, i).offset;
  return 0;
}

/* In the JDK's own files, a "Native" frame is a Java method. */
static FdFunctionKind
kind_of (Reader *self, FdJfrValue frame_type)
{
  const char *description = self->has_machine_code ? get_text (self, frame_type, FD_JFR_DESCRIPTION) : "";

  if (g_str_equal (description, "Kernel"))
    return FD_FUNCTION_KERNEL;
  return g_str_equal (description, "Native") || g_str_equal (description, "C++") ? FD_FUNCTION_NATIVE
                                                                                 : FD_FUNCTION_MANAGED;
}

/* JFR has lines but no files. Java names a file after its outer class, and a generated class has none. */
static char *
name_source_file (const char *class)
{
  gsize length = strcspn (class, "$");

  if (length == 0 || strstr (class, "/reflect/Generated") || class[length - 1] == '/' ||
      strstr (class, "$$") || strchr (class, '.'))
    return g_strdup ("");
  return g_strdup_printf ("%.*s.java", (int) length, class);
}

/* For machine code, the class is a library. */
static FdId
add_function (Reader *self, FdJfrValue method, FdFunctionKind kind)
{
  g_string_truncate (self->name, 0);
  g_string_truncate (self->library, 0);
  fd_jfr_append_text (fd_jfr_get (method, FD_JFR_TYPE), FD_JFR_NAME,
                      kind == FD_FUNCTION_MANAGED ? self->name : self->library);

  g_autofree char *file = name_source_file (self->name->str);
  if (self->name->len > 0)
    g_string_append_c (self->name, '.');
  fd_jfr_append_text (method, FD_JFR_NAME, self->name);

  FdFunctionInfo info = { .name = fd_span (self->name->len > 0 ? self->name->str : "[unknown]"),
                          .library = fd_span (self->library->str),
                          .file = fd_span (file),
                          .kind = self->name->len > 0 ? kind : FD_FUNCTION_UNNAMED };
  return fd_builder_function (self->builder, &info);
}

static FdId
find_location (Reader *self, FdJfrValue frame)
{
  FdJfrValue method = fd_jfr_get (frame, FD_JFR_METHOD);
  FdJfrValue type = fd_jfr_get (frame, FD_JFR_TYPE);
  gint32 line = (gint32) fd_jfr_get_number (frame, FD_JFR_LINE_NUMBER);
  FdLocation location = { .function =
                              fd_id_map_lookup (&self->functions, fd_id_pair (method.offset, type.offset)),
                          .mapping = FD_NONE,
                          .line = (guint32) MAX (line, 0) };

  if (location.function == FD_NONE) {
    location.function = add_function (self, method, kind_of (self, type));
    fd_id_map_insert (&self->functions, fd_id_pair (method.offset, type.offset), location.function);
  }
  return fd_builder_location (self->builder, &location);
}

static FdId
find_stack (Reader *self, FdJfrValue trace)
{
  FdId stack = trace.type ? fd_id_map_lookup (&self->stacks, trace.offset) : FD_ROOT;

  if (stack != FD_NONE)
    return stack;

  FdJfrArray frames = fd_jfr_get_array (trace, FD_JFR_FRAMES);
  g_array_set_size (self->frames, 0);
  for (FdJfrValue frame; fd_jfr_array_next (&frames, &frame);)
    g_array_append_vals (self->frames, (FdId[]){ find_location (self, frame) }, 1);
  if (fd_jfr_get_number (trace, FD_JFR_TRUNCATED)) {
    FdId mark = fd_builder_frame (self->builder, &(FdFunctionInfo){ .name = fd_span (FD_TRUNCATED_NAME) }, 0);

    g_array_append_val (self->frames, mark);
    fd_builder_warn (self->builder, "%s",
                     _ ("Some stacks were too deep, and lack their outer frames. Record with "
                        "-XX:FlightRecorderOptions:stackdepth=1024."));
  }

  stack =
      fd_builder_stack_from_leaf (self->builder, (FdId *) (gpointer) self->frames->data, self->frames->len);
  fd_id_map_insert (&self->stacks, trace.offset, stack);
  return stack;
}

/* Names repeat. The JVM's own threads have no Java name, and virtual ones no id in the system. */
static FdId
find_thread (Reader *self, FdJfrValue event)
{
  FdJfrValue sampled = fd_jfr_get (event, FD_JFR_SAMPLED_THREAD);
  FdJfrValue value = sampled.type ? sampled : fd_jfr_get (event, FD_JFR_EVENT_THREAD);
  FdId thread = fd_id_map_lookup (&self->threads, value.offset);

  if (thread != FD_NONE || value.type == NULL)
    return thread;

  gint64 tid = fd_jfr_get_number (value, FD_JFR_OS_THREAD_ID);
  if (*get_text (self, value, FD_JFR_JAVA_NAME) == '\0')
    get_text (self, value, FD_JFR_OS_NAME);
  thread = fd_builder_named_thread (self->builder, 0,
                                    tid > 0 ? tid : ~fd_jfr_get_number (value, FD_JFR_JAVA_THREAD_ID),
                                    fd_span (self->name->str));
  fd_id_map_insert (&self->threads, value.offset, thread);
  return thread;
}

static FdId
add_metric (Reader *self, const EventKind *kind)
{
  return fd_builder_metric (self->builder, fd_span (kind->metric), kind->unit, kind->measure);
}

static void
add_event (Reader *self, FdJfrValue event, guint index)
{
  const EventKind *kind = &kinds[index];
  gint64 weight = kind->weight != FD_JFR_NO_FIELD ? fd_jfr_get_number (event, kind->weight) : 1;
  gboolean is_asleep = index == EXECUTION && self->sleeping_state != 0 &&
                       fd_jfr_get (event, FD_JFR_STATE).offset == self->sleeping_state;

  if (index == NEW_TLAB && weight == 0)
    weight = fd_jfr_get_number (event, FD_JFR_ALLOCATION_SIZE);
  if (self->metrics[index] == FD_NONE)
    self->metrics[index] = add_metric (self, kind);

  FdId stack = find_stack (self, fd_jfr_get (event, FD_JFR_STACK_TRACE));
  gint64 time = fd_jfr_chunk_get_time (event.chunk, fd_jfr_get_number (event, FD_JFR_START_TIME));
  FdId sample = fd_builder_add_sample (self->builder, stack, find_thread (self, event), time);

  weight = MAX (weight, 0);
  fd_builder_add_weight (
      self->builder, sample, is_asleep ? add_metric (self, &sleeping) : self->metrics[index],
      kind->unit == FD_UNIT_NS ? fd_jfr_chunk_get_duration (event.chunk, weight) : (double) weight);
}

static gboolean
has_event (FdJfrChunk *chunk, const FdJfrType *type)
{
  guint32 position = FD_JFR_HEADER_SIZE;

  for (FdJfrValue event; fd_jfr_chunk_next_event (chunk, &position, &event);)
    if (event.type == type)
      return TRUE;
  return FALSE;
}

static gboolean
read_chunk (Reader *self, FdSpan bytes)
{
  g_autoptr (FdJfrChunk) chunk = fd_jfr_chunk_new (bytes);
  guint32 position = FD_JFR_HEADER_SIZE;

  for (guint i = 0; i < N_KINDS; i++)
    self->types[i] = fd_jfr_chunk_find_type (chunk, kinds[i].type);
  self->has_machine_code =
      find_constant (self, chunk, "jdk.types.FrameType", FD_JFR_DESCRIPTION, "Kernel") != 0;
  self->sleeping_state = self->has_machine_code ? find_constant (self, chunk, "jdk.types.ThreadState",
                                                                 FD_JFR_NAME, "STATE_SLEEPING")
                                                : 0;

  /* The two ways of sampling allocations would count the same bytes twice. */
  if (has_event (chunk, self->types[ALLOCATION]))
    self->types[NEW_TLAB] = self->types[OUTSIDE_TLAB] = NULL;
  for (FdJfrValue event; fd_jfr_chunk_next_event (chunk, &position, &event);)
    for (guint i = 0; i < N_KINDS; i++)
      if (event.type == self->types[i])
        add_event (self, event, i);

  fd_id_map_clear (&self->stacks);
  fd_id_map_clear (&self->functions);
  fd_id_map_clear (&self->threads);
  return !fd_jfr_chunk_is_damaged (chunk);
}

static gboolean
probe_jfr (FdSpan head)
{
  return fd_magic_matches ((FdSpan) FD_MAGIC ("FLR\0\0"), head) && head.length > MAJOR_VERSION_AT;
}

static gboolean
read_chunks (Reader *self, FdInput *input, GError **error)
{
  for (FdSpan header, bytes; probe_jfr (header = fd_input_peek (input, FD_JFR_HEADER_SIZE));) {
    guint version = (guint8) header.data[MAJOR_VERSION_AT];
    guint64 size = fd_jfr_measure_chunk (header);
    guint64 offset = fd_input_get_offset (input);

    if (version == 0 || version > NEWEST_VERSION)
      return fd_fail (
          error, FD_ERROR_FORMAT,
          _ ("it is a JFR file of version %u, and only those from JDK 11 or 8u262 on, of versions 1 and 2, can be read"),
          version);
    if (size == 0 || !fd_input_take (input, size, &bytes)) {
      fd_input_mark_cut_short (input);
      return offset > 0 || fd_fail (error, FD_ERROR_DAMAGED,
                                    _ ("the recording was cut short before its first chunk was finished"));
    }
    if (!read_chunk (self, bytes))
      return fd_fail (error, FD_ERROR_DAMAGED, _ ("the chunk at byte %lu is damaged"),
                      (unsigned long) offset);
  }
  fd_reader_warn_of_rest (input, self->builder, FALSE);
  return TRUE;
}

static gboolean
read_jfr (FdInput *input, FdBuilder *builder, GError **error)
{
  g_autoptr (GString) name = g_string_new (NULL);
  g_autoptr (GString) library = g_string_new (NULL);
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (FdId));
  Reader self = { .builder = builder, .name = name, .library = library, .frames = frames };

  for (guint i = 0; i < N_KINDS; i++)
    self.metrics[i] = FD_NONE;
  if (!read_chunks (&self, input, error))
    return FALSE;
  for (guint i = N_KINDS; i > 0; i--)
    if (self.metrics[i - 1] != FD_NONE)
      fd_builder_set_default_metric (builder, self.metrics[i - 1]);
  return TRUE;
}

const FdReader fd_jfr_reader = {
  .id = "jfr",
  .name = N_ ("Java Flight Recorder"),
  .version = 1,
  .probe = probe_jfr,
  .read = read_jfr,
};
