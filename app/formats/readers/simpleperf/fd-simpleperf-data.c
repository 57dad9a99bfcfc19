/* Simpleperf's perf.data: Linux perf's container, with sections at its end that hold the symbols. */

#include "base/fd-error.h"
#include "formats/fd-reader.h"
#include "formats/input/fd-bytes.h"
#include "formats/input/fd-input.h"
#include "formats/input/fd-wrappers.h"
#include "formats/readers/simpleperf/fd-simpleperf-code.h"
#include "formats/readers/simpleperf/fd-simpleperf-events.h"
#include "model/fd-limits.h"

#include <glib/gi18n.h>
#include <linux/perf_event.h>

static gboolean
is_java (FdSimpleperfFrame frame)
{
  return frame.role == FD_SIMPLEPERF_INTERPRETED || frame.role == FD_SIMPLEPERF_JIT;
}

static gboolean
is_art (FdSimpleperfFrame frame)
{
  return frame.role == FD_SIMPLEPERF_RUNTIME || frame.role == FD_SIMPLEPERF_TRAMPOLINE;
}

/* What a trampoline calls is a native method of the program's, even when ART implements it. */
static void
hide_art_frames (FdSimpleperfFrame *frames, guint n_frames)
{
  for (guint start = 0, end = 0; start < n_frames; start = ++end) {
    while (end < n_frames && is_art (frames[end]))
      end++;
    if (!(start > 0 && is_java (frames[start - 1])) && !(end < n_frames && is_java (frames[end])))
      continue;

    for (guint i = start; i < end; i++)
      if (i + 1 == end || frames[i + 1].role != FD_SIMPLEPERF_TRAMPOLINE)
        frames[i].location = FD_NONE;
  }
}

/* The stack of these frames as simpleperf shows it: without ART's frames around Java methods, and without the
 * step from an interpreted method into its own compiled code. Overwrites the frames. */
static FdId
java_stack (FdBuilder *builder, FdSimpleperfFrame *innermost_first, guint n_frames)
{
  FdSimpleperfFrame caller = { .location = FD_NONE };
  FdId stack = FD_ROOT;

  hide_art_frames (innermost_first, n_frames);
  while (n_frames > 0) {
    FdSimpleperfFrame frame = innermost_first[--n_frames];

    if (frame.location == FD_NONE)
      continue;
    if (frame.role != FD_SIMPLEPERF_JIT || caller.role != FD_SIMPLEPERF_INTERPRETED ||
        frame.location != caller.location)
      stack = fd_builder_push (builder, stack, frame.location);
    caller = frame;
  }
  return stack;
}

#define RECORD_HEADER 8

#define RECORD_KERNEL_SYMBOLS 32769
#define RECORD_EVENT_IDS 32774
#define PROTECTION_JIT 0x4000
#define MOST_FRAMES (G_MAXUINT16 / 8 + 1)

/* Offsets into a record's body. */
/* clang-format off */
enum { MAP_START_AT = 8, MAP_LENGTH_AT = 16, MAP_OFFSET_AT = 24, MAP_PATH_AT = 32, MAP2_PROTECTION_AT = 56, MAP2_PATH_AT = 64 };
enum { NAME_TID_AT = 4, NAME_AT = 8 };
enum { FORK_PARENT_PID_AT = 4, FORK_TID_AT = 8, FORK_PARENT_TID_AT = 12 };
enum { LOST_COUNT_AT = 8 };
/* clang-format on */

/* Follows a recording's processes through its records, and adds its samples. */
typedef struct {
  FdBuilder *builder;
  FdSimpleperfCode *code;
  FdSimpleperfEvents *events;
  guint64 sample_type, read_format;
  FdIdMap events_by_id;
  FdAddressSpace *kernel_maps;
  GHashTable *maps_by_pid;
  FdSimpleperfFrame frames[MOST_FRAMES];
} Records;

/* All events of a recording share one `sample_type` and one `read_format`, as perf_event_open(2) calls them.
 */
static Records *
records_new (FdBuilder *builder, FdSimpleperfCode *code, FdSimpleperfEvents *events, guint64 sample_type,
             guint64 read_format)
{
  Records *self = g_new0 (Records, 1);

  self->builder = builder;
  self->code = code;
  self->events = events;
  self->sample_type = sample_type;
  self->read_format = read_format;
  self->kernel_maps = fd_address_space_new ();
  self->maps_by_pid = fd_address_spaces_new ();
  return self;
}

static void
records_free (Records *self)
{
  fd_id_map_clear (&self->events_by_id);
  fd_address_space_free (self->kernel_maps);
  g_hash_table_unref (self->maps_by_pid);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Records, records_free)

static void
records_add_id (Records *self, guint64 id, guint32 event)
{
  if (event != FD_NONE)
    fd_id_map_insert (&self->events_by_id, id, event);
}

static guint32
id_at (FdSpan body, gsize offset)
{
  return (guint32) fd_bytes_number (body, offset, 4);
}

/* A thread with no name of its own takes that of its process. */
static FdId
thread_of (Records *self, guint32 pid, guint32 tid)
{
  const FdProfile *profile = fd_builder_peek (self->builder);
  FdId thread = fd_builder_thread (self->builder, pid, tid);

  if (*profile->threads[thread].name == '\0') {
    FdId main_thread = fd_builder_thread (self->builder, pid, pid);

    fd_builder_name_thread (self->builder, thread, fd_span (profile->threads[main_thread].name));
  }
  return thread;
}

static void
read_map (Records *self, FdSpan body, gboolean is_version_2, gboolean is_kernel)
{
  FdMap map = {
    .start = fd_bytes_number (body, MAP_START_AT, 8),
    .offset = fd_bytes_number (body, MAP_OFFSET_AT, 8),
    .file =
        fd_simpleperf_code_file (self->code, fd_bytes_text (body, is_version_2 ? MAP2_PATH_AT : MAP_PATH_AT)),
    .is_jit = is_version_2 && (fd_bytes_number (body, MAP2_PROTECTION_AT, 4) & PROTECTION_JIT),
  };

  if (!g_uint64_checked_add (&map.end, map.start, fd_bytes_number (body, MAP_LENGTH_AT, 8)))
    map.end = G_MAXUINT64;
  fd_address_space_add (
      is_kernel ? self->kernel_maps : fd_address_space_of (self->maps_by_pid, id_at (body, 0)), &map);
}

static void
read_fork (Records *self, FdSpan body)
{
  guint32 pid = id_at (body, 0);
  guint32 parent_pid = id_at (body, FORK_PARENT_PID_AT);
  FdId parent = thread_of (self, parent_pid, id_at (body, FORK_PARENT_TID_AT));

  fd_builder_named_thread (self->builder, pid, id_at (body, FORK_TID_AT),
                           fd_span (fd_builder_peek (self->builder)->threads[parent].name));
  if (pid != parent_pid)
    g_hash_table_insert (self->maps_by_pid, GUINT_TO_POINTER (pid),
                         fd_address_space_fork (fd_address_space_of (self->maps_by_pid, parent_pid)));
}

static void
read_event_ids (Records *self, FdSpan body)
{
  for (guint64 n = fd_bytes_take_number (&body, 8); n > 0 && body.length > 0; n--) {
    guint32 event = (guint32) fd_bytes_take_number (&body, 8);

    records_add_id (self, fd_bytes_take_number (&body, 8), event);
  }
}

/* 0 if this recording's samples do not have that field. */
static guint64
take_field (Records *self, FdSpan *rest, guint64 field)
{
  return self->sample_type & field ? fd_bytes_take_number (rest, 8) : 0;
}

static void
read_switch (Records *self, FdSpan trailer)
{
  guint64 ids = take_field (self, &trailer, PERF_SAMPLE_TID);
  guint64 time = take_field (self, &trailer, PERF_SAMPLE_TIME);

  fd_simpleperf_events_resume_thread (self->events, thread_of (self, (guint32) ids, (guint32) (ids >> 32)),
                                      (gint64) time);
}

static void
skip_counter_values (Records *self, FdSpan *rest)
{
  guint64 format = self->read_format;
  gsize n_values = format & PERF_FORMAT_GROUP ? (guint16) fd_bytes_take_number (rest, 8) : 1;
  gsize n_times = (format & PERF_FORMAT_TOTAL_TIME_ENABLED ? 1U : 0U) +
                  (format & PERF_FORMAT_TOTAL_TIME_RUNNING ? 1U : 0U);

  *rest = fd_span_skip (*rest, 8 * (n_times + n_values * (format & PERF_FORMAT_ID ? 2 : 1)));
}

static FdSimpleperfFrame
frame_at (Records *self, FdAddressSpace *maps, guint64 address)
{
  return fd_simpleperf_code_frame (self->code, fd_address_space_find (maps, address), address);
}

static FdId
read_stack (Records *self, guint32 pid, gboolean in_kernel, guint64 leaf, FdSpan rest)
{
  FdAddressSpace *user_maps = fd_address_space_of (self->maps_by_pid, pid);
  FdAddressSpace *maps = in_kernel ? self->kernel_maps : user_maps;
  gboolean is_first = TRUE;
  guint n_frames = 0;

  self->frames[n_frames++] = frame_at (self, maps, leaf);
  for (guint64 n = take_field (self, &rest, PERF_SAMPLE_CALLCHAIN);
       n > 0 && rest.length > 0 && n_frames < MOST_FRAMES; n--) {
    guint64 address = fd_bytes_take_number (&rest, 8);

    if (address >= PERF_CONTEXT_MAX) {
      maps = address == PERF_CONTEXT_KERNEL ? self->kernel_maps : user_maps;
      continue;
    }
    if (!is_first || address != leaf)
      self->frames[n_frames++] = frame_at (self, maps, address);
    is_first = FALSE;
  }
  return java_stack (self->builder, self->frames, n_frames);
}

static void
read_sample (Records *self, FdSpan rest, gboolean in_kernel)
{
  guint64 id = take_field (self, &rest, PERF_SAMPLE_IDENTIFIER);
  guint64 leaf = take_field (self, &rest, PERF_SAMPLE_IP);
  guint64 ids = take_field (self, &rest, PERF_SAMPLE_TID);
  FdSimpleperfSample sample = { .thread = thread_of (self, (guint32) ids, (guint32) (ids >> 32)) };

  sample.time = (gint64) take_field (self, &rest, PERF_SAMPLE_TIME);
  take_field (self, &rest, PERF_SAMPLE_ADDR);
  id |= take_field (self, &rest, PERF_SAMPLE_ID);
  take_field (self, &rest, PERF_SAMPLE_STREAM_ID);
  take_field (self, &rest, PERF_SAMPLE_CPU);
  sample.count = self->sample_type & PERF_SAMPLE_PERIOD ? fd_bytes_take_number (&rest, 8) : 1;
  if (self->sample_type & PERF_SAMPLE_READ)
    skip_counter_values (self, &rest);

  FdId event = fd_id_map_lookup (&self->events_by_id, id);
  sample.event = event != FD_NONE ? event : 0;
  sample.stack = read_stack (self, (guint32) ids, in_kernel, leaf, rest);
  fd_simpleperf_events_add_sample (self->events, &sample);
}

/* One record, with its header. */
static void
read_record (Records *self, FdSpan record)
{
  guint64 type = fd_bytes_number (record, 0, 4);
  guint64 flags = fd_bytes_number (record, 4, 2);
  gboolean is_kernel = (flags & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;
  FdSpan body = fd_span_skip (record, RECORD_HEADER);

  switch (type) {
  case PERF_RECORD_SAMPLE:
    read_sample (self, body, is_kernel);
    break;
  case PERF_RECORD_MMAP:
  case PERF_RECORD_MMAP2:
    read_map (self, body, type == PERF_RECORD_MMAP2, is_kernel);
    break;
  case PERF_RECORD_COMM:
    fd_builder_named_thread (self->builder, id_at (body, 0), id_at (body, NAME_TID_AT),
                             fd_bytes_text (body, NAME_AT));
    break;
  case PERF_RECORD_FORK:
    read_fork (self, body);
    break;
  case PERF_RECORD_LOST:
    fd_builder_lose_samples (self->builder, fd_bytes_number (body, LOST_COUNT_AT, 8));
    break;
  case PERF_RECORD_SWITCH:
  case PERF_RECORD_SWITCH_CPU_WIDE:
    if (!(flags & PERF_RECORD_MISC_SWITCH_OUT))
      read_switch (self, fd_span_skip (body, type == PERF_RECORD_SWITCH ? 0 : 8));
    break;
  case RECORD_KERNEL_SYMBOLS:
    fd_simpleperf_code_read_kernel_symbols (self->code, fd_bytes_take_sized (&body, 4));
    break;
  case RECORD_EVENT_IDS:
    read_event_ids (self, body);
    break;
  default:
    break;
  }
}

/* clang-format off */
enum { RECORD_AUX_TRACE = 71, RECORD_COMPRESSED = 81, FIRST_OWN_RECORD = 32768, RECORD_PIECE = 32772, RECORD_LAST_PIECE };
/* clang-format on */

typedef struct {
  Records *records;
  GByteArray *pieces;
  FdInput *data;
  gsize compressed_left; /* Of the compressed record at hand. */
  gboolean is_damaged;
} Stream;

static guint64
next_type (FdInput *input)
{
  return fd_bytes_number (fd_input_peek (input, RECORD_HEADER), 0, 4);
}

/* Simpleperf's own records have the high half of their size where the kernel's have flags. */
static guint64
next_size (FdInput *input)
{
  FdSpan header = fd_input_peek (input, RECORD_HEADER);
  guint64 high = fd_bytes_number (header, 0, 4) >= FIRST_OWN_RECORD ? fd_bytes_number (header, 4, 2) : 0;

  return header.length < RECORD_HEADER ? RECORD_HEADER : high << 16 | fd_bytes_number (header, 6, 2);
}

static void
skip (FdInput *input, guint64 size)
{
  for (gsize count; (count = fd_input_peek (input, MIN (size, FD_MIB)).length) > 0; size -= count)
    fd_input_consume (input, count);
}

/* FALSE at the end, or at damage. */
static gboolean
take_record (Stream *self, FdInput *input)
{
  guint64 type = next_type (input);
  guint64 size = next_size (input);
  FdSpan record;

  self->is_damaged |= size < RECORD_HEADER || self->pieces->len > FD_MAX_RECORD;
  if (self->is_damaged || fd_input_peek (input, 1).length == 0 || !fd_input_take (input, size, &record))
    return FALSE;

  FdSpan body = fd_span_skip (record, RECORD_HEADER);
  if (type == RECORD_AUX_TRACE) {
    skip (input, fd_bytes_number (body, 0, 8));
  } else if (type == RECORD_PIECE) {
    g_byte_array_append (self->pieces, (const guint8 *) body.data, (guint) body.length);
  } else if (type != RECORD_LAST_PIECE) {
    read_record (self->records, record);
  } else if (self->pieces->len > 0) {
    read_record (self->records, (FdSpan){ (const char *) self->pieces->data, self->pieces->len });
    g_byte_array_set_size (self->pieces, 0);
  }
  return TRUE;
}

/* The bodies of all compressed records are one zstd stream. Plain records among them are read on the way. */
static gssize
read_compressed_bodies (gpointer state, char *buffer, gsize size, GError **error)
{
  Stream *self = state;

  while (self->compressed_left == 0) {
    if (next_type (self->data) == RECORD_COMPRESSED && next_size (self->data) > RECORD_HEADER) {
      self->compressed_left = next_size (self->data) - RECORD_HEADER;
      fd_input_consume (self->data, RECORD_HEADER);
    } else if (!take_record (self, self->data)) {
      return 0;
    }
  }

  FdSpan part = fd_input_peek (self->data, MIN (size, self->compressed_left));
  memcpy (buffer, part.data, part.length);
  fd_input_consume (self->data, part.length);
  self->compressed_left -= part.length;
  return (gssize) part.length;
}

/* Cuts a recording's data section into records, undoing compression and joining those that were split. */
static gboolean
read_stream (FdInput *data, Records *records, GError **error)
{
  static const FdInputFuncs funcs = { read_compressed_bodies, NULL };
  g_autoptr (GByteArray) pieces = g_byte_array_new ();
  Stream self = { .records = records, .pieces = pieces, .data = data };
  g_autoptr (FdInput) compressed = fd_input_new_decoded (data, &funcs, &self);
  g_autoptr (FdInput) inflated = fd_unwrap_zstd (compressed);

  /* Where nothing is compressed, this first look reads all of the records. */
  if (fd_input_peek (compressed, 1).length > 0)
    while (take_record (&self, inflated))
      continue;

  if (fd_input_is_cut_short (inflated))
    fd_input_mark_cut_short (data);
  if (self.is_damaged)
    return fd_fail (error, FD_ERROR_DAMAGED, _ ("the record at byte %lu of the data section is damaged"),
                    (unsigned long) fd_input_get_offset (data));
  return fd_input_check (inflated, error);
}

/* clang-format off */
enum { ATTRIBUTE_SIZE_AT = 16, ATTRIBUTES_AT = 24, DATA_AT = 40, FEATURES_AT = 72, SECTION_SIZE = 16 };
enum { CONFIG_AT = 8, SAMPLE_TYPE_AT = 24, READ_FORMAT_AT = 32, FLAGS_AT = 40, SMALLEST_ATTRIBUTE = 64 };
enum { EXCLUDES_USER = 1 << 4, EXCLUDES_KERNEL = 1 << 5 };
enum { FEATURE_BUILD_IDS = 2, FEATURE_COMMAND = 11, FEATURE_FILES = 128, FEATURE_META = 129, FEATURE_PROTOBUF_FILES = 132 };
/* clang-format on */

/* The part of the file whose offset and size are at `at` in `table`. */
static FdSpan
section (FdSpan file, FdSpan table, gsize at)
{
  return fd_bytes_part (file, fd_bytes_number (table, at, 8), fd_bytes_number (table, at + 8, 8));
}

static gboolean
has_feature (FdSpan file, guint feature)
{
  return (fd_bytes_number (file, FEATURES_AT + feature / 8, 1) & (1U << feature % 8)) != 0;
}

/* Empty if the file does not have it. */
static FdSpan
find_feature (FdInput *input, FdSpan file, guint feature)
{
  FdSpan table = fd_span_between (fd_span_end (section (file, file, DATA_AT)), fd_span_end (file));

  if (!has_feature (file, feature))
    return FD_NO_SPAN;
  for (guint earlier = 0; earlier < feature; earlier++)
    table = fd_span_skip (table, has_feature (file, earlier) ? SECTION_SIZE : 0);

  FdSpan found = section (file, table, 0);
  if (table.length < SECTION_SIZE || found.length < fd_bytes_number (table, 8, 8))
    fd_input_mark_cut_short (input);
  return found;
}

static FdSpan
find_meta_value (FdSpan meta, const char *key)
{
  while (meta.length > 0) {
    gboolean matches = fd_span_is (fd_span_take_until (&meta, '\0'), key);
    FdSpan value = fd_span_take_until (&meta, '\0');

    if (matches)
      return value;
  }
  return FD_NO_SPAN;
}

/* `known` is lines of "name,type,config". Old files have none. */
static char *
dup_event_name (FdSpan attribute, FdSpan known)
{
  guint type = (guint) fd_bytes_number (attribute, 0, 4);
  guint64 config = fd_bytes_number (attribute, CONFIG_AT, 8);
  g_autofree char *ending = g_strdup_printf (",%u,%" G_GUINT64_FORMAT, type, config);

  while (known.length > 0) {
    FdSpan line = fd_span_take_until (&known, '\n');

    if (fd_span_has_suffix (line, ending))
      return fd_span_to_string ((FdSpan){ line.data, line.length - strlen (ending) });
  }
  if (type == PERF_TYPE_SOFTWARE && config <= PERF_COUNT_SW_TASK_CLOCK)
    return g_strdup (config == PERF_COUNT_SW_CPU_CLOCK ? "cpu-clock" : "task-clock");
  if (type == PERF_TYPE_HARDWARE && config <= PERF_COUNT_HW_INSTRUCTIONS)
    return g_strdup (config == PERF_COUNT_HW_CPU_CYCLES ? "cpu-cycles" : "instructions");
  return g_strdup_printf ("event-%u-%" G_GUINT64_FORMAT, type, config);
}

static FdSimpleperfEvents *
read_events (FdBuilder *builder, FdSpan attributes, gsize size, FdSpan meta)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  for (; attributes.length >= size; attributes = fd_span_skip (attributes, size)) {
    g_autofree char *name = dup_event_name (attributes, find_meta_value (meta, "event_type_info"));
    guint64 excluded = fd_bytes_number (attributes, FLAGS_AT, 8) & (EXCLUDES_USER | EXCLUDES_KERNEL);

    g_ptr_array_add (names, g_strconcat (name,
                                         excluded == EXCLUDES_KERNEL ? ":u"
                                         : excluded == EXCLUDES_USER ? ":k"
                                                                     : "",
                                         NULL));
  }
  return fd_simpleperf_events_new (builder, names,
                                   fd_span_is (find_meta_value (meta, "trace_offcpu"), "true"));
}

static void
read_ids (Records *records, FdSpan file, FdSpan attributes, gsize size)
{
  for (guint32 event = 0; event < attributes.length / size; event++)
    for (FdSpan ids = section (file, attributes, (event + 1) * size - SECTION_SIZE); ids.length > 0;)
      records_add_id (records, fd_bytes_take_number (&ids, 8), event);
}

static gboolean
read_data (FdInput *input, FdSpan data, Records *records, GError **error)
{
  g_autoptr (GInputStream) stream =
      g_memory_input_stream_new_from_data (data.data, (gssize) data.length, NULL);
  g_autoptr (FdInput) data_input = fd_input_new_for_stream (stream, fd_input_get_progress (input));
  gboolean succeeded = read_stream (data_input, records, error);

  if (fd_input_is_cut_short (data_input))
    fd_input_mark_cut_short (input);
  return succeeded;
}

static gboolean
read_file (FdInput *input, FdSpan file, FdBuilder *builder, GError **error)
{
  FdSpan attributes = section (file, file, ATTRIBUTES_AT);
  guint64 size = fd_bytes_number (file, ATTRIBUTE_SIZE_AT, 8);

  if (size < SMALLEST_ATTRIBUTE || attributes.length < size || attributes.length / size > FD_MAX_METRICS)
    return fd_fail (error, FD_ERROR_DAMAGED, _ ("the list of events is damaged"));

  g_autoptr (FdSimpleperfCode) code = fd_simpleperf_code_new (builder);
  g_autoptr (FdSimpleperfEvents) events =
      read_events (builder, attributes, size, find_feature (input, file, FEATURE_META));
  g_autoptr (Records) records =
      records_new (builder, code, events, fd_bytes_number (attributes, SAMPLE_TYPE_AT, 8),
                   fd_bytes_number (attributes, READ_FORMAT_AT, 8));

  if (fd_span_contains (find_feature (input, file, FEATURE_COMMAND), "--no-unwind"))
    fd_builder_warn (builder,
                     _ ("The stacks were not unwound, so callers are missing. Record without --no-unwind."));
  read_ids (records, file, attributes, size);
  fd_simpleperf_code_read_build_ids (code, find_feature (input, file, FEATURE_BUILD_IDS));
  fd_simpleperf_code_read_files (code, find_feature (input, file, FEATURE_FILES));
  fd_simpleperf_code_read_protobuf_files (code, find_feature (input, file, FEATURE_PROTOBUF_FILES));
  return read_data (input, section (file, file, DATA_AT), records, error);
}

static gboolean
read_simpleperf_data (FdInput *input, FdBuilder *builder, GError **error)
{
  const char *path = fd_input_get_seekable_path (input, error);
  g_autoptr (GMappedFile) file = path ? g_mapped_file_new (path, FALSE, error) : NULL;

  return file &&
         read_file (input, (FdSpan){ g_mapped_file_get_contents (file), g_mapped_file_get_length (file) },
                    builder, error);
}

/* Linux perf's files have none of these features, and one that it wrote to a pipe has a shorter header. */
static gboolean
probe_simpleperf_data (FdSpan head)
{
  return fd_span_has_prefix (head, "PERFILE2") &&
         fd_bytes_number (head, strlen ("PERFILE2"), 8) > FEATURES_AT &&
         (has_feature (head, FEATURE_FILES) || has_feature (head, FEATURE_META) ||
          has_feature (head, FEATURE_PROTOBUF_FILES));
}

const FdReader fd_simpleperf_data_reader = {
  .id = "simpleperf-data",
  .name = N_ ("Simpleperf recording"),
  .version = 2,
  .probe = probe_simpleperf_data,
  .read = read_simpleperf_data,
};
