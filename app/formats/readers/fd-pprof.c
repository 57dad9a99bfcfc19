/* pprof's profile.proto, as Go and many other profilers write it. */

#include "base/fd-error.h"
#include "formats/fd-reader.h"
#include "formats/input/fd-protobuf.h"
#include "formats/readers/common/fd-perf-event.h"
#include "formats/readers/fd-pprof-fields.h"
#include "model/fd-builder.h"
#include "model/fd-function-traits.h"

#include <glib/gi18n.h>
#include <math.h>

/* A profile.proto message that is being read. Its fields come in any order, so they are sorted by kind
 * before any is looked into. */
typedef struct {
  FdBuilder *builder;
  FdSpan message;
  gboolean is_cut_short;
  GError *error; /* The first fault that was found. */

  GArray *lists[FD_PPROF_STRING + 1];                   /* FdSpan, by field number. */
  FdProtobuf singles[FD_PPROF_DEFAULT_SAMPLE_TYPE + 1]; /* The other fields. */
} Pprof;

static FdSpan
item_at (const Pprof *self, guint list, guint index)
{
  return g_array_index (self->lists[list], FdSpan, index);
}

/* Notes that `part` of the message is damaged, unless a fault is known already. */
static void
fail (Pprof *self, FdSpan part, const char *cause)
{
  if (self->error == NULL)
    fd_fail (&self->error, FD_ERROR_DAMAGED, _ ("byte %lu: %s"),
             (unsigned long) (part.data - self->message.data), cause);
}

/* The same for a reference to something that is not there, which is no fault in a file that was cut short. */
static void
miss (Pprof *self, FdSpan part, const char *cause)
{
  if (!self->is_cut_short)
    fail (self, part, cause);
}

static FdSpan
string_at (Pprof *self, FdSpan part, guint64 index)
{
  if (index < self->lists[FD_PPROF_STRING]->len)
    return item_at (self, FD_PPROF_STRING, (guint) index);
  miss (self, part, _ ("a name is not in the table of strings"));
  return FD_NO_SPAN;
}

/* The string that a field of `part` refers to. */
static FdSpan
text_of (Pprof *self, FdSpan part, guint32 field)
{
  return string_at (self, part, fd_protobuf_find (part, field).value);
}

/* Mappings, functions and locations, and the stacks that are made of them. */

/* For a location with more inlined frames than this, looking up where it leads is faster than going there. */
#define LONG_CHAIN 16

typedef struct {
  FdId location;
  gboolean is_dropped;
  guint n_inlined; /* Into it, at any depth. They lie just before it. */
} Frame;

/* How far a sample's stack has been built. */
typedef struct {
  FdId stack;
  gboolean has_kept_frame;
  gboolean has_ended;
} Walk;

/* The file's mappings, functions and locations, as the builder's. */
typedef struct {
  Pprof *pprof;
  GRegex *drop, *keep; /* Or NULL. */

  /* By the file's ids. */
  FdIdMap mappings;  /* The builder's. */
  FdIdMap functions; /* An index into the file's list. */
  FdIdMap locations; /* The index of its outermost frame. */
  GArray *frames;

  GArray *walks;          /* Those that have just passed a long chain. */
  FdIdMap walks_by_start; /* By the stack before the chain, and its outermost frame. */
} Code;

static guint64
number_of (FdSpan part, guint32 field)
{
  return fd_protobuf_find (part, field).value;
}

/* The limit keeps a pattern that backtracks from taking minutes. */
static GRegex *
compile_pattern (Pprof *pprof, guint32 field)
{
  g_autofree char *pattern =
      fd_span_to_string (string_at (pprof, pprof->message, pprof->singles[field].value));
  g_autofree char *whole = g_strdup_printf ("(*LIMIT_MATCH=10000)^(?:%s)$", pattern);
  GRegex *regex = *pattern ? g_regex_new (whole, G_REGEX_RAW, 0, NULL) : NULL;

  if (*pattern && regex == NULL)
    fd_builder_warn (pprof->builder,
                     _ ("The file’s pattern for frames to hide is not valid, and was ignored."));
  return regex;
}

static gboolean
matches (const GRegex *regex, FdSpan name)
{
  return regex && g_regex_match_full (regex, name.data, (gssize) name.length, 0, 0, NULL, NULL);
}

/* The patterns are written for names without their parameters. */
static gboolean
is_dropped (const Code *self, FdSpan name)
{
  FdSpan rest = name;
  FdSpan bare = fd_span_take_until (&rest, '(');

  return (matches (self->drop, name) || matches (self->drop, bare)) && !matches (self->keep, name) &&
         !matches (self->keep, bare);
}

static void
read_mapping (Code *self, FdSpan part)
{
  FdSpan build_id = text_of (self->pprof, part, FD_PPROF_MAPPING_BUILD_ID);
  FdId mapping =
      fd_builder_mapping (self->pprof->builder, text_of (self->pprof, part, FD_PPROF_MAPPING_PATH), build_id,
                          number_of (part, FD_PPROF_MAPPING_START), number_of (part, FD_PPROF_MAPPING_END),
                          number_of (part, FD_PPROF_MAPPING_OFFSET));

  fd_id_map_insert (&self->mappings, number_of (part, FD_PPROF_ID), mapping);
}

/* The name is empty if the line has none. */
static FdFunctionInfo
describe_function (Code *self, FdSpan line, FdId mapping)
{
  Pprof *pprof = self->pprof;
  FdId index = fd_id_map_lookup (&self->functions, number_of (line, FD_PPROF_LINE_FUNCTION));

  if (index == FD_NONE) {
    miss (pprof, line, _ ("a location’s function is not in the file"));
    return (FdFunctionInfo){ .name = FD_NO_SPAN };
  }

  FdSpan part = item_at (pprof, FD_PPROF_FUNCTION, index);
  FdSpan name = text_of (pprof, part, FD_PPROF_FUNCTION_NAME);
  FdSpan system_name = text_of (pprof, part, FD_PPROF_FUNCTION_SYSTEM_NAME);
  FdSpan file = text_of (pprof, part, FD_PPROF_FUNCTION_FILE);
  FdSpan library =
      fd_span (mapping == FD_NONE ? "" : fd_builder_peek (pprof->builder)->mappings[mapping].path);
  gboolean has_both = name.length > 0 && fd_span_hash (name, 0) != fd_span_hash (system_name, 0);

  return (FdFunctionInfo){
    .name = name.length > 0 ? name : system_name,
    .mangled = has_both ? system_name : FD_NO_SPAN,
    .library = library,
    .file = file,
    .kind = fd_file_kind (file, fd_perf_library_kind (library)),
  };
}

/* `line` is empty for a location that has none. */
static void
add_frame (Code *self, FdLocation location, FdSpan line, guint n_inlined)
{
  FdFunctionInfo info = { .name = FD_NO_SPAN };

  if (line.length > 0)
    info = describe_function (self, line, location.mapping);
  if (info.name.length > 0) {
    location.function = fd_builder_function (self->pprof->builder, &info);
    location.line = (guint32) CLAMP ((gint64) number_of (line, FD_PPROF_LINE_NUMBER), 0, G_MAXINT32);
  }

  Frame frame = { fd_builder_location (self->pprof->builder, &location),
                  info.name.length > 0 && is_dropped (self, info.name), n_inlined };
  g_array_append_val (self->frames, frame);
}

static void
read_location (Code *self, FdSpan part)
{
  FdLocation location = {
    .address = number_of (part, FD_PPROF_LOCATION_ADDRESS),
    .function = FD_NONE,
    .mapping = fd_id_map_lookup (&self->mappings, number_of (part, FD_PPROF_LOCATION_MAPPING)),
    .inlined = TRUE,
  };
  FdSpan line = FD_NO_SPAN;
  guint n_inlined = 0;

  /* Every line but the last was inlined into the next. */
  for (FdProtobuf field = fd_protobuf (part); fd_protobuf_next (&field);) {
    if (field.number != FD_PPROF_LOCATION_LINE)
      continue;
    if (line.length > 0)
      add_frame (self, location, line, n_inlined++);
    line = field.bytes;
  }
  location.inlined = FALSE;
  fd_id_map_insert (&self->locations, number_of (part, FD_PPROF_ID), self->frames->len);
  add_frame (self, location, line, n_inlined);
}

static Code *
code_new (Pprof *pprof)
{
  Code *self = g_new0 (Code, 1);

  self->pprof = pprof;
  self->drop = compile_pattern (pprof, FD_PPROF_DROP_FRAMES);
  self->keep = compile_pattern (pprof, FD_PPROF_KEEP_FRAMES);
  self->frames = g_array_new (FALSE, FALSE, sizeof (Frame));
  self->walks = g_array_new (FALSE, FALSE, sizeof (Walk));

  /* The first frame stands in for locations that were cut off. */
  add_frame (self, (FdLocation){ .function = FD_NONE, .mapping = FD_NONE }, FD_NO_SPAN, 0);
  for (guint i = 0; i < pprof->lists[FD_PPROF_MAPPING]->len; i++)
    read_mapping (self, item_at (pprof, FD_PPROF_MAPPING, i));
  for (guint i = 0; i < pprof->lists[FD_PPROF_FUNCTION]->len; i++)
    fd_id_map_insert (&self->functions, number_of (item_at (pprof, FD_PPROF_FUNCTION, i), FD_PPROF_ID), i);
  for (guint i = 0; i < pprof->lists[FD_PPROF_LOCATION]->len; i++)
    read_location (self, item_at (pprof, FD_PPROF_LOCATION, i));
  return self;
}

static void
code_free (Code *self)
{
  g_clear_pointer (&self->drop, g_regex_unref);
  g_clear_pointer (&self->keep, g_regex_unref);
  fd_id_map_clear (&self->mappings);
  fd_id_map_clear (&self->functions);
  fd_id_map_clear (&self->locations);
  g_array_unref (self->frames);
  g_array_unref (self->walks);
  fd_id_map_clear (&self->walks_by_start);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Code, code_free)

static const Frame *
outermost_frame (Code *self, FdSpan sample, guint64 id)
{
  FdId index = fd_id_map_lookup (&self->locations, id);

  if (G_UNLIKELY (index == FD_NONE)) {
    miss (self->pprof, sample, _ ("a sample’s location is not in the file"));
    index = 0;
  }
  return &g_array_index (self->frames, Frame, index);
}

/* As in pprof, a dropped frame takes all that it called with it, but only below a frame that is kept. */
static inline void
pass_chain (Code *self, Walk *walk, const Frame *outermost)
{
  for (guint i = 0; i <= outermost->n_inlined; i++) {
    const Frame *frame = outermost - i;

    walk->has_ended = frame->is_dropped && walk->has_kept_frame;
    if (walk->has_ended)
      return;
    walk->has_kept_frame |= !frame->is_dropped;
    walk->stack = fd_builder_push (self->pprof->builder, walk->stack, frame->location);
  }
}

static Walk
pass_long_chain (Code *self, Walk walk, const Frame *outermost)
{
  guint64 start = fd_id_pair (walk.stack, (FdId) (outermost - &g_array_index (self->frames, Frame, 0)));
  FdId known = fd_id_map_lookup (&self->walks_by_start, start);

  if (known != FD_NONE)
    return g_array_index (self->walks, Walk, known);

  if (fd_builder_has_failed (self->pprof->builder))
    return walk;

  pass_chain (self, &walk, outermost);
  fd_id_map_insert (&self->walks_by_start, start, self->walks->len);
  g_array_append_val (self->walks, walk);
  return walk;
}

/* The stack of a sample, from the file's location ids. */
static FdId
stack_of (Code *self, FdSpan sample, const guint64 *innermost_first, guint n)
{
  Walk walk = { .stack = FD_ROOT };

  while (n > 0 && !walk.has_ended) {
    const Frame *frame = outermost_frame (self, sample, innermost_first[--n]);

    if (frame->n_inlined > LONG_CHAIN)
      walk = pass_long_chain (self, walk, frame);
    else
      pass_chain (self, &walk, frame);
  }
  return walk.stack;
}

/* Sample types, and samples with their labels. */

typedef struct {
  const char *name;
  FdUnit unit;
  double scale;
} Unit;

typedef struct {
  FdId metric;
  Unit unit;
  double size; /* The sum of its values, without their signs. */
} Column;

typedef struct {
  Pprof *pprof;
  Code *code;
  GArray *columns;
  GArray *locations, *values; /* guint64; those of the sample at hand. */
} Samples;

typedef struct {
  gint64 pid, tid;
  FdSpan name, process;
} Thread;

static Unit
unit_of (Pprof *pprof, FdSpan type)
{
  static const Unit units[] = {
    { "nanosecond", FD_UNIT_NS, 1 },    { "ns", FD_UNIT_NS, 1 },
    { "microsecond", FD_UNIT_NS, 1e3 }, { "us", FD_UNIT_NS, 1e3 },
    { "millisecond", FD_UNIT_NS, 1e6 }, { "ms", FD_UNIT_NS, 1e6 },
    { "second", FD_UNIT_NS, 1e9 },      { "s", FD_UNIT_NS, 1e9 },
    { "byte", FD_UNIT_BYTES, 1 },       { "kilobyte", FD_UNIT_BYTES, 0x1p10 },
    { "kb", FD_UNIT_BYTES, 0x1p10 },    { "megabyte", FD_UNIT_BYTES, 0x1p20 },
    { "mb", FD_UNIT_BYTES, 0x1p20 },
  };
  FdSpan spelled = text_of (pprof, type, FD_PPROF_TYPE_UNIT);
  g_autofree char *name = g_ascii_strdown (spelled.data, (gssize) spelled.length);

  if (strlen (name) > strlen ("ns") && g_str_has_suffix (name, "s"))
    name[strlen (name) - 1] = '\0';
  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (g_str_equal (name, units[i].name))
      return units[i];
  return (Unit){ "count", FD_UNIT_COUNT, 1 };
}

/* Columns of one name, as in "cpu" in samples and in seconds, must not be added up. */
static char *
unique_name (FdBuilder *builder, FdSpan wanted, guint position)
{
  g_autofree char *name = fd_span_to_string (wanted.length > 0 ? wanted : fd_span ("value"));

  if (fd_profile_find_metric_exactly (fd_builder_peek (builder), name) == FD_NONE)
    return g_steal_pointer (&name);
  return g_strdup_printf ("%s-%u", name, position + 1);
}

static void
add_metrics (Samples *self)
{
  Pprof *pprof = self->pprof;
  FdSpan chosen = string_at (pprof, pprof->message, pprof->singles[FD_PPROF_DEFAULT_SAMPLE_TYPE].value);
  gboolean has_chosen = FALSE;

  for (guint i = 0; i < pprof->lists[FD_PPROF_SAMPLE_TYPE]->len; i++) {
    FdSpan type = item_at (pprof, FD_PPROF_SAMPLE_TYPE, i);
    g_autofree char *name = unique_name (pprof->builder, text_of (pprof, type, FD_PPROF_TYPE_NAME), i);
    Column column = { .unit = unit_of (pprof, type) };

    column.metric = fd_builder_metric (pprof->builder, fd_span (name), column.unit.unit, FD_MEASURE_SUMMED);
    g_array_append_val (self->columns, column);
    if (!has_chosen)
      fd_builder_set_default_metric (pprof->builder, column.metric);
    has_chosen |= fd_span_is (chosen, name);
  }
}

/* Columns come in pairs, a count and an amount, and the period is in the unit of one of them. */
static void
count_samples (Samples *self)
{
  Pprof *pprof = self->pprof;
  FdSpan type = pprof->singles[FD_PPROF_PERIOD_TYPE].bytes;
  double period = (double) (gint64) pprof->singles[FD_PPROF_PERIOD].value;

  if (type.length == 0 || period <= 0)
    return;

  Unit unit = unit_of (pprof, type);
  for (guint i = 0; i < self->columns->len; i++) {
    const Column *column = &g_array_index (self->columns, Column, i);
    const Column *partner = &g_array_index (self->columns, Column, MIN (i ^ 1, self->columns->len - 1));
    const Column *measured = column->unit.unit == unit.unit ? column : partner;

    if (measured->unit.unit == unit.unit && measured->size > 0)
      fd_builder_set_sample_count (pprof->builder, column->metric,
                                   MAX (measured->size / (period * unit.scale), 1));
  }
}

static void
read_label (Pprof *pprof, FdSpan label, Thread *thread)
{
  FdSpan key = text_of (pprof, label, FD_PPROF_LABEL_KEY);
  FdSpan text = text_of (pprof, label, FD_PPROF_LABEL_TEXT);
  guint64 number = fd_protobuf_find (label, FD_PPROF_LABEL_NUMBER).value;

  fd_span_to_unsigned (text, 10, &number);
  if (fd_span_is (key, "thread") || fd_span_is (key, "thread_name") || fd_span_is (key, "thread name"))
    thread->name = text;
  else if (fd_span_is (key, "tid") || fd_span_is (key, "thread_id") || fd_span_is (key, "thread id"))
    thread->tid = (gint64) number;
  else if (fd_span_is (key, "pid"))
    thread->pid = (gint64) number;
  else if (fd_span_is (key, "process"))
    thread->process = text;
}

static FdId
add_thread (FdBuilder *builder, Thread thread)
{
  if (thread.tid == 0 && thread.name.length > 0)
    thread.tid = (gint64) (fd_span_hash (thread.name, 0) & G_MAXINT32);

  FdId id = fd_builder_thread (builder, thread.pid, thread.tid);

  if (thread.name.length > 0)
    fd_builder_name_thread (builder, id, thread.name);
  if (thread.process.length > 0)
    fd_builder_name_process (builder, thread.pid, thread.process);
  return id;
}

/* Makes room first, for a number in every byte. Returns FALSE if the list is malformed. */
static gboolean
append_numbers (GArray *numbers, FdProtobuf field)
{
  guint n = numbers->len;

  g_array_set_size (numbers, n + (guint) field.bytes.length + 1);
  while (fd_protobuf_next_element (&field, &g_array_index (numbers, guint64, n)) && ++n < numbers->len)
    continue;
  g_array_set_size (numbers, n);
  return field.bytes.length == 0;
}

static void
add_sample (Samples *self, FdSpan part, Thread thread)
{
  FdBuilder *builder = self->pprof->builder;
  FdId stack =
      stack_of (self->code, part, (const guint64 *) (gpointer) self->locations->data, self->locations->len);
  FdId sample = fd_builder_add_sample (builder, stack, add_thread (builder, thread), FD_NO_TIME);

  for (guint i = 0; i < self->columns->len; i++) {
    Column *column = &g_array_index (self->columns, Column, i);
    double weight = (double) g_array_index (self->values, gint64, i) * column->unit.scale;

    fd_builder_add_weight (builder, sample, column->metric, weight);
    column->size += fabs (weight);
  }
}

static void
read_sample (Samples *self, FdSpan part)
{
  Thread thread = { .name = FD_NO_SPAN, .process = FD_NO_SPAN };
  gboolean is_whole = TRUE;

  g_array_set_size (self->locations, 0);
  g_array_set_size (self->values, 0);
  for (FdProtobuf field = fd_protobuf (part); fd_protobuf_next (&field);) {
    if (field.number == FD_PPROF_SAMPLE_LOCATIONS)
      is_whole &= append_numbers (self->locations, field);
    else if (field.number == FD_PPROF_SAMPLE_VALUES)
      is_whole &= append_numbers (self->values, field);
    else if (field.number == FD_PPROF_SAMPLE_LABEL && field.bytes.length > 0)
      read_label (self->pprof, field.bytes, &thread);
  }

  if (!is_whole)
    fail (self->pprof, part, _ ("a record is malformed"));
  else if (self->values->len != self->columns->len)
    fail (self->pprof, part, _ ("a sample does not have one value for each sample type"));
  else
    add_sample (self, part, thread);
}

/* Adds the metrics and the samples. */
static void
read_samples (Pprof *pprof)
{
  g_autoptr (Code) code = code_new (pprof);
  g_autoptr (GArray) columns = g_array_new (FALSE, FALSE, sizeof (Column));
  g_autoptr (GArray) locations = g_array_new (FALSE, FALSE, sizeof (guint64));
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (guint64));
  Samples self = { pprof, code, columns, locations, values };

  add_metrics (&self);
  for (guint i = 0; i < pprof->lists[FD_PPROF_SAMPLE]->len && pprof->error == NULL; i++)
    read_sample (&self, item_at (pprof, FD_PPROF_SAMPLE, i));
  count_samples (&self);
}

/* How many well-formed parts make a profile, when its sample types come later than a probe sees. */
#define ENOUGH_PARTS 8

/* Whether the field at the start of `rest`, which cannot be read, would be whole if there were more bytes. */
static gboolean
runs_past_end (FdSpan rest)
{
  const guint64 wire_type_mask = 7;
  const guint64 has_length = 2;
  guint64 key = 0;
  guint64 length = 0;

  if (!fd_protobuf_take_varint (&rest, &key) || !fd_protobuf_take_varint (&rest, &length))
    return rest.length < sizeof length;
  return (key & wire_type_mask) == has_length && key >> 3 != 0 && key >> 3 <= FD_PPROF_COMMENT;
}

static void
sort_fields (Pprof *self)
{
  FdProtobuf field = fd_protobuf (self->message);
  FdSpan rest = self->message;

  for (; fd_protobuf_next (&field); rest = field.rest) {
    if (field.number <= FD_PPROF_STRING && !field.has_bytes)
      fail (self, rest, _ ("a field is of the wrong type"));
    else if (field.number <= FD_PPROF_STRING)
      g_array_append_val (self->lists[field.number], field.bytes);
    else if (field.number < G_N_ELEMENTS (self->singles))
      self->singles[field.number] = field;

    if (field.number < FD_PPROF_STRING && !fd_protobuf_is_whole (field.bytes))
      fail (self, rest, _ ("a record is malformed"));
  }
  if (field.is_damaged && runs_past_end (rest))
    self->is_cut_short = TRUE;
  else if (field.is_damaged)
    fail (self, rest, _ ("a field is malformed"));
}

static void
check_strings (Pprof *self)
{
  if (self->error || self->lists[FD_PPROF_STRING]->len > 1)
    return;
  fd_fail (&self->error, FD_ERROR_DAMAGED, _ ("byte %lu: the file ends before its table of strings"),
           (unsigned long) self->message.length);
}

static gboolean
read_pprof (FdInput *input, FdBuilder *builder, GError **error)
{
  Pprof self = { .builder = builder, .message = fd_input_take_rest (input) };

  self.is_cut_short = fd_input_is_cut_short (input);
  for (gsize i = 0; i < G_N_ELEMENTS (self.lists); i++)
    self.lists[i] = g_array_new (FALSE, FALSE, sizeof (FdSpan));

  sort_fields (&self);
  check_strings (&self);
  if (self.error == NULL)
    read_samples (&self);
  if (self.is_cut_short)
    fd_input_mark_cut_short (input);

  for (gsize i = 0; i < G_N_ELEMENTS (self.lists); i++)
    g_array_unref (self.lists[i]);
  if (self.error)
    g_propagate_error (error, self.error);
  return self.error == NULL;
}

/* A Perfetto trace begins with the same byte, but its packets hold other fields. */
static gboolean
is_sample_type (FdSpan bytes)
{
  for (FdProtobuf field = fd_protobuf (bytes); fd_protobuf_next (&field);)
    if (field.has_bytes || field.number > FD_PPROF_TYPE_UNIT + 1)
      return FALSE;
  return TRUE;
}

static gboolean
is_plausible_part (const FdProtobuf *field, gboolean is_first)
{
  if (!field->has_bytes)
    return FALSE;
  if (field->number == FD_PPROF_STRING)
    return !is_first || field->bytes.length == 0;
  return fd_protobuf_is_whole (field->bytes) &&
         (field->number != FD_PPROF_SAMPLE_TYPE || is_sample_type (field->bytes));
}

static gboolean
probe_pprof (FdSpan head)
{
  guint counts[FD_PPROF_STRING + 1] = { 0 };
  guint n_others = 0;

  for (FdProtobuf field = fd_protobuf (head); fd_protobuf_next (&field);) {
    if (field.number > FD_PPROF_STRING)
      continue;
    if (!is_plausible_part (&field, counts[field.number]++ == 0))
      return FALSE;
    n_others += field.number != FD_PPROF_SAMPLE_TYPE;
    if (n_others >= (counts[FD_PPROF_SAMPLE_TYPE] > 0 ? 1 : ENOUGH_PARTS))
      return TRUE;
  }
  return FALSE;
}

const FdReader fd_pprof_reader = {
  .id = "pprof",
  .name = N_ ("pprof profile"),
  .version = 2,
  .probe = probe_pprof,
  .read = read_pprof,
};
