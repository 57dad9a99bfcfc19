/* The container that perf and simpleperf share: a header, the events, a stream of records, and then sections
 * called features. In a pipe, the header is short and all the rest is records. */

#include "formats/readers/perf/fd-perf-file.h"

#include "base/fd-error.h"
#include "base/fd-file-system.h"
#include "formats/input/fd-wrappers.h"
#include "model/fd-limits.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/sysmacros.h>

#define MAX_EVENTS 4096U
#define N_FEATURES 256U
#define FIELD(attribute, name)                                                                               \
  fd_bytes_number ((attribute), offsetof (struct perf_event_attr, name),                                     \
                   sizeof ((struct perf_event_attr *) 0)->name)

/* Offsets in the header and in records' bodies; bits of an event's flags; what older headers do not define.
 */
/* clang-format off */
enum { HEADER_SIZE_AT = 8, ATTRIBUTE_SIZE_AT = 16, ATTRIBUTES_AT = 24, DATA_AT = 40, FEATURES_AT = 72, FLAGS_AT = 40 };
enum { PIPE_HEADER = 16, RECORD_HEADER = 8, SECTION_SIZE = 16, BRANCH_SIZE = 24, LONGEST_BUILD_ID = 20 };
enum { MAP_START_AT = 8, MAP_LENGTH_AT = 16, MAP_OFFSET_AT = 24, MAP_PATH_AT = 32 };
enum { MAP2_DEVICE_AT = 32, MAP2_BUILD_ID_AT = 36, MAP2_INODE_AT = 40, MAP2_PROTECTION_AT = 56, MAP2_PATH_AT = 64 };
enum { BUILD_ID_AT = 4, BUILD_ID_LENGTH_AT = 24, BUILD_ID_PATH_AT = 28, BUILD_ID_HAS_LENGTH = 1 << 15 };
enum { INHERIT = 1, EXCLUDE_USER = 4, EXCLUDE_KERNEL, FREQUENCY = 10, SAMPLE_ID_ALL = 18, USE_CLOCK = 25, DEFER_CHAINS = 38 };
enum { FORMAT_LOST = 1 << 4, BRANCH_COUNTERS = 1 << 19 };
enum { RECORD_EVENT = 64, RECORD_TRACING_DATA = 66, RECORD_AUX_TRACE = 71, RECORD_FEATURE = 80, RECORD_COMPRESSED,
       RECORD_PADDED_COMPRESSED = 83, FIRST_SIMPLEPERF_RECORD = 32768 };
/* clang-format on */

struct FdPerfFile {
  FdInput *input;
  GArray *events;
  FdIdMap events_by_id;
  FdSpan features[N_FEATURES];
  GStringChunk *copies; /* Of a pipe's features. */

  /* Only the ends of a file are looked at in place. Its records are read, so that they leave memory again. */
  int fd;
  GMappedFile *mapped;
  guint64 next, end; /* The bytes of the records that are still to come. */
};

/* Events and features */

static gboolean
has_flag (FdSpan attribute, guint bit)
{
  return (fd_bytes_number (attribute, FLAGS_AT, 8) >> bit & 1) != 0;
}

static void
add_event (FdPerfFile *self, FdSpan attribute, FdSpan ids)
{
  FdPerfEvent event = {
    .type = FIELD (attribute, type),
    .config = FIELD (attribute, config),
    .period = has_flag (attribute, FREQUENCY) ? 1 : MAX (FIELD (attribute, sample_period), 1),
    .sample_type = FIELD (attribute, sample_type),
    .read_format = FIELD (attribute, read_format),
    .branch_type = FIELD (attribute, branch_sample_type),
    .user_registers = FIELD (attribute, sample_regs_user),
    .max_stack = (guint) FIELD (attribute, sample_max_stack),
    .is_inherited = has_flag (attribute, INHERIT),
    .excludes_user = has_flag (attribute, EXCLUDE_USER),
    .excludes_kernel = has_flag (attribute, EXCLUDE_KERNEL),
    .stamps_all_records = has_flag (attribute, SAMPLE_ID_ALL),
    .has_own_clock = has_flag (attribute, USE_CLOCK),
    .defers_chains = has_flag (attribute, DEFER_CHAINS),
  };

  g_array_append_val (self->events, event);
  while (ids.length > 0)
    fd_perf_file_add_id (self, fd_bytes_take_number (&ids, 8), self->events->len - 1);
}

/* The part of the file whose offset and size are at `at` in `table`. */
static FdSpan
section (FdSpan file, FdSpan table, gsize at)
{
  return fd_bytes_part (file, fd_bytes_number (table, at, 8), fd_bytes_number (table, at + 8, 8));
}

static gboolean
read_events (FdPerfFile *self, FdSpan file)
{
  FdSpan attributes = section (file, file, ATTRIBUTES_AT);
  guint64 size = fd_bytes_number (file, ATTRIBUTE_SIZE_AT, 8);
  gsize size_of_ids = 0;

  if (size < PERF_ATTR_SIZE_VER0 || attributes.length < size || attributes.length / size > MAX_EVENTS)
    return FALSE;
  for (; attributes.length >= size && size_of_ids <= file.length;
       attributes = fd_span_skip (attributes, size)) {
    FdSpan ids = section (file, attributes, size - SECTION_SIZE);

    add_event (self, (FdSpan){ attributes.data, size - SECTION_SIZE }, ids);
    size_of_ids += ids.length;
  }
  return size_of_ids <= file.length;
}

gboolean
fd_perf_head_has_feature (FdSpan head, guint feature)
{
  return fd_bytes_number (head, HEADER_SIZE_AT, 8) > FEATURES_AT &&
         (fd_bytes_number (head, FEATURES_AT + feature / 8, 1) >> feature % 8 & 1) != 0;
}

/* Returns whether the file is whole. A recording that was killed has not said how long its records are. */
static gboolean
find_sections (FdPerfFile *self, FdSpan file)
{
  FdSpan data = section (file, file, DATA_AT);
  FdSpan table = fd_span_between (fd_span_end (data), fd_span_end (file));
  gboolean is_whole = data.length > 0 && data.length == fd_bytes_number (file, DATA_AT + 8, 8);

  self->next = (guint64) (data.data - file.data);
  self->end = is_whole ? self->next + data.length : file.length;
  for (guint i = 0; i < N_FEATURES && data.length > 0; i++) {
    if (fd_perf_head_has_feature (file, i)) {
      self->features[i] = section (file, table, 0);
      is_whole &= table.length >= SECTION_SIZE && self->features[i].length == fd_bytes_number (table, 8, 8);
      table = fd_span_skip (table, SECTION_SIZE);
    }
  }
  return is_whole;
}

static gboolean
open_sections (FdPerfFile *self, GError **error)
{
  const char *path = fd_input_get_seekable_path (self->input, error);

  if (path == NULL)
    return FALSE;
  if ((self->fd = g_open (path, O_RDONLY | O_CLOEXEC, 0)) < 0)
    return fd_fail_with_errno (NULL, error);
  if ((self->mapped = g_mapped_file_new_from_fd (self->fd, FALSE, error)) == NULL)
    return FALSE;

  FdSpan file = { g_mapped_file_get_contents (self->mapped), g_mapped_file_get_length (self->mapped) };
  if (!find_sections (self, file))
    fd_input_mark_cut_short (self->input);
  return read_events (self, file) || fd_fail (error, FD_ERROR_DAMAGED, _ ("the list of events is damaged"));
}

FdPerfFile *
fd_perf_file_open (FdInput *input, GError **error)
{
  g_autoptr (FdPerfFile) self = g_new0 (FdPerfFile, 1);

  self->input = input;
  self->events = g_array_new (FALSE, FALSE, sizeof (FdPerfEvent));
  self->copies = g_string_chunk_new (1024);
  self->fd = -1;
  if (fd_bytes_number (fd_input_peek (input, PIPE_HEADER), HEADER_SIZE_AT, 8) == PIPE_HEADER)
    fd_input_consume (input, PIPE_HEADER);
  else if (!open_sections (self, error))
    return NULL;
  return g_steal_pointer (&self);
}

void
fd_perf_file_free (FdPerfFile *self)
{
  if (self->fd >= 0)
    g_close (self->fd, NULL);
  g_clear_pointer (&self->mapped, g_mapped_file_unref);
  g_string_chunk_free (self->copies);
  fd_id_map_clear (&self->events_by_id);
  g_array_unref (self->events);
  g_free (self);
}

FdSpan
fd_perf_file_get_feature (const FdPerfFile *self, guint feature)
{
  return self->features[feature].data ? self->features[feature] : FD_NO_SPAN;
}

guint
fd_perf_file_get_n_events (const FdPerfFile *self)
{
  return self->events->len;
}

const FdPerfEvent *
fd_perf_file_get_event (const FdPerfFile *self, FdId event)
{
  return &g_array_index (self->events, FdPerfEvent, event);
}

void
fd_perf_file_add_id (FdPerfFile *self, guint64 id, FdId event)
{
  if (event < self->events->len)
    fd_id_map_insert (&self->events_by_id, id, event);
}

/* What perf makes up itself has the id 0. */
FdId
fd_perf_file_find_event (const FdPerfFile *self, guint64 id)
{
  return self->events->len == 1 || (self->events->len > 0 && id == 0)
             ? 0
             : fd_id_map_lookup (&self->events_by_id, id);
}

char *
fd_perf_event_dup_name (const FdPerfEvent *self, FdSpan name)
{
  static const char *const usual[][5] = {
    [PERF_TYPE_HARDWARE] = { "cpu-cycles", "instructions", "cache-references", "cache-misses", "branches" },
    [PERF_TYPE_SOFTWARE] = { "cpu-clock", "task-clock", "page-faults", "context-switches", "cpu-migrations" },
  };
  const char *level = self->excludes_user ? ":k" : ":u";

  if (self->excludes_user == self->excludes_kernel)
    level = "";
  if (name.length == 0 && self->type < G_N_ELEMENTS (usual) && self->config < G_N_ELEMENTS (usual[0]))
    name = fd_span (usual[self->type][self->config]);
  if (name.length > 0)
    return g_strdup_printf ("%.*s%s", (int) name.length, name.data, level);
  return g_strdup_printf ("event-%u-%" G_GUINT64_FORMAT "%s", (guint) self->type, self->config, level);
}

/* The stream of records */

typedef struct {
  FdPerfFile *file;
  FdPerfRecordFunc func;
  gpointer data;
  FdInput *records;
  guint64 compressed_left, padding; /* Of the compressed record at hand. */
  GError *error;
} Stream;

FdPerfRecord
fd_perf_parse_record (FdSpan bytes)
{
  return (FdPerfRecord){ (guint32) fd_bytes_number (bytes, 0, 4), (guint16) fd_bytes_number (bytes, 4, 2),
                         fd_span_skip (bytes, RECORD_HEADER) };
}

/* Simpleperf's own records have the high half of their size where the kernel's have flags. */
static guint64
size_of_record (FdSpan header)
{
  FdPerfRecord record = fd_perf_parse_record (header);
  guint64 high = record.type >= FIRST_SIMPLEPERF_RECORD ? record.flags : 0;

  return header.length < RECORD_HEADER ? RECORD_HEADER : high << 16 | fd_bytes_number (header, 6, 2);
}

static void
skip (Stream *self, FdInput *input, guint64 size)
{
  for (gsize count; (count = fd_input_peek (input, MIN (size, FD_MIB)).length) > 0; size -= count)
    fd_input_consume (input, count);
  if (size > 0)
    fd_input_mark_cut_short (self->file->input);
}

static void
read_piped_part (FdPerfFile *self, const FdPerfRecord *record)
{
  FdSpan rest = record->body;

  if (record->type == RECORD_EVENT && self->events->len < MAX_EVENTS) {
    gsize size = MAX (FIELD (rest, size), PERF_ATTR_SIZE_VER0);

    add_event (self, fd_bytes_part (rest, 0, size), fd_span_skip (rest, size));
  } else if (record->type == RECORD_FEATURE) {
    guint64 feature = fd_bytes_take_number (&rest, 8);

    if (feature < N_FEATURES && self->features[feature].data == NULL)
      self->features[feature] =
          (FdSpan){ g_string_chunk_insert_len (self->copies, rest.data, (gssize) rest.length), rest.length };
  }
}

/* FALSE at the end, or after a failure. */
static gboolean
read_record (Stream *self, FdInput *input)
{
  FdSpan bytes = fd_input_peek (input, RECORD_HEADER);
  guint64 size = size_of_record (bytes);

  if (self->error || bytes.length == 0)
    return FALSE;
  if (size < RECORD_HEADER)
    return fd_fail (&self->error, FD_ERROR_DAMAGED,
                    _ ("the record at byte %lu of the data section is damaged"),
                    (unsigned long) fd_input_get_offset (self->records));
  if (!fd_input_take (input, size, &bytes)) {
    fd_input_mark_cut_short (self->file->input);
    return FALSE;
  }

  FdPerfRecord record = fd_perf_parse_record (bytes);
  if (record.type == RECORD_AUX_TRACE || record.type == RECORD_TRACING_DATA)
    skip (self, input, fd_bytes_number (record.body, 0, record.type == RECORD_AUX_TRACE ? 8 : 4));
  else if (record.type == RECORD_EVENT || record.type == RECORD_FEATURE)
    read_piped_part (self->file, &record);
  else
    return self->func (&record, self->data, &self->error);
  return TRUE;
}

/* From perf 6.16, a compressed record says how much of it is not padding. */
static gboolean
enter_compressed_record (Stream *self)
{
  FdSpan head = fd_input_peek (self->records, RECORD_HEADER + 8);
  guint32 type = fd_perf_parse_record (head).type;
  gsize start = RECORD_HEADER + (type == RECORD_PADDED_COMPRESSED ? 8 : 0);
  guint64 size = size_of_record (head);

  if ((type != RECORD_COMPRESSED && type != RECORD_PADDED_COMPRESSED) || size <= start || head.length < start)
    return FALSE;
  self->compressed_left =
      MIN (size - start, start > RECORD_HEADER ? fd_bytes_number (head, RECORD_HEADER, 8) : size);
  self->padding = size - start - self->compressed_left;
  fd_input_consume (self->records, start);
  return TRUE;
}

/* The bodies of all compressed records are one zstd stream. Plain records among them are read on the way. */
static gssize
read_compressed_bodies (gpointer state, char *buffer, gsize size, GError **error)
{
  Stream *self = state;

  while (self->compressed_left == 0) {
    skip (self, self->records, self->padding);
    self->padding = 0;
    if (!enter_compressed_record (self) && !read_record (self, self->records))
      return 0;
  }

  FdSpan part = fd_input_peek (self->records, MIN (size, self->compressed_left));
  memcpy (buffer, part.data, part.length);
  fd_input_consume (self->records, part.length);
  self->compressed_left -= part.length;
  return (gssize) part.length;
}

static gssize
read_data_section (gpointer state, char *buffer, gsize size, GError **error)
{
  FdPerfFile *self = state;
  gssize count = pread (self->fd, buffer, MIN (size, self->end - self->next), (off_t) self->next);

  if (count < 0)
    fd_fail_with_errno (NULL, error);
  self->next += (gsize) MAX (count, 0);
  fd_progress_advance (fd_input_get_progress (self->input), (gsize) MAX (count, 0));
  return count;
}

gboolean
fd_perf_file_read (FdPerfFile *self, FdPerfRecordFunc func, gpointer data, GError **error)
{
  static const FdInputFuncs section_funcs = { read_data_section, NULL };
  static const FdInputFuncs body_funcs = { read_compressed_bodies, NULL };
  g_autoptr (FdInput) own =
      self->mapped ? fd_input_new (&section_funcs, self, fd_input_get_progress (self->input)) : NULL;
  Stream stream = { self, func, data, .records = own ? own : self->input };
  g_autoptr (FdInput) compressed = fd_input_new_decoded (stream.records, &body_funcs, &stream);
  g_autoptr (FdInput) inflated = fd_unwrap_zstd (compressed);

  /* Where nothing is compressed, this first look reads all of the records. perf never ends its zstd stream,
   * so only a record that is not whole tells of a cut. */
  if (fd_input_peek (compressed, 1).length > 0)
    while (read_record (&stream, inflated))
      continue;
  if (stream.compressed_left > 0)
    fd_input_mark_cut_short (self->input);
  if (stream.error)
    g_propagate_error (error, stream.error);
  return stream.error == NULL && fd_input_check (inflated, error);
}

/* What is in records */

FdPerfMap
fd_perf_parse_map (const FdPerfRecord *record)
{
  FdSpan body = record->body;
  FdPerfMap map = {
    .pid = (guint32) fd_bytes_number (body, 0, 4),
    .start = fd_bytes_number (body, MAP_START_AT, 8),
    .offset = fd_bytes_number (body, MAP_OFFSET_AT, 8),
    .path = fd_bytes_text (body, record->type == PERF_RECORD_MMAP2 ? MAP2_PATH_AT : MAP_PATH_AT),
    .build_id = FD_NO_SPAN,
  };

  if (!g_uint64_checked_add (&map.end, map.start, fd_bytes_number (body, MAP_LENGTH_AT, 8)))
    map.end = G_MAXUINT64;
  if (record->type != PERF_RECORD_MMAP2)
    return map;

  map.protection = (guint32) fd_bytes_number (body, MAP2_PROTECTION_AT, 4);
  if (record->flags & PERF_RECORD_MISC_MMAP_BUILD_ID) {
    map.build_id = fd_bytes_part (body, MAP2_BUILD_ID_AT,
                                  MIN (fd_bytes_number (body, MAP2_DEVICE_AT, 1), LONGEST_BUILD_ID));
  } else {
    map.device = makedev ((guint) fd_bytes_number (body, MAP2_DEVICE_AT, 4),
                          (guint) fd_bytes_number (body, MAP2_DEVICE_AT + 4, 4));
    map.inode = fd_bytes_number (body, MAP2_INODE_AT, 8);
  }
  return map;
}

/* The fields of a sample follow each other, and only those that its event asked for are there. */
typedef struct {
  FdSpan rest;
  guint64 present;
  gboolean has_overrun;
} Fields;

static inline FdSpan
take_items (Fields *fields, guint64 count, gsize size)
{
  FdSpan items = fd_bytes_part (fields->rest, 0, MIN (count, G_MAXUINT32) * size);

  fields->has_overrun |= items.length < MIN (count, G_MAXUINT32) * size;
  fields->rest = fd_span_skip (fields->rest, items.length);
  return items;
}

static inline guint64
take_field (Fields *fields, guint64 field)
{
  return fields->present & field ? fd_bytes_number (take_items (fields, 1, 8), 0, 8) : 0;
}

static gsize
size_of_fields (guint64 present, guint64 fields)
{
  return 8 * (gsize) __builtin_popcountll (present & fields);
}

/* All events put their id in the same place. Other records than samples have it at their end. */
static FdId
event_of (const FdPerfFile *self, const FdPerfRecord *record)
{
  guint64 present = self->events->len > 1 ? fd_perf_file_get_event (self, 0)->sample_type : 0;
  gsize at = size_of_fields (present, PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR);
  guint64 id = 0;

  if (present & PERF_SAMPLE_IDENTIFIER)
    id = fd_bytes_number (record->body, record->type == PERF_RECORD_SAMPLE ? 0 : record->body.length - 8, 8);
  else if ((present & PERF_SAMPLE_ID) && record->type == PERF_RECORD_SAMPLE)
    id = fd_bytes_number (record->body, at, 8);
  return fd_perf_file_find_event (self, id);
}

guint64
fd_perf_file_get_time (const FdPerfFile *self, const FdPerfRecord *record)
{
  FdId id = event_of (self, record);
  const FdPerfEvent *event = id != FD_NONE ? fd_perf_file_get_event (self, id) : NULL;
  guint64 present = event ? event->sample_type : 0;
  gsize before = size_of_fields (present, PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID);
  gsize after = size_of_fields (present, PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU |
                                             PERF_SAMPLE_IDENTIFIER);

  if (event == NULL || !(present & PERF_SAMPLE_TIME))
    return 0;
  if (record->type == PERF_RECORD_SAMPLE)
    return fd_bytes_number (record->body, before, 8);
  return event->stamps_all_records ? fd_bytes_number (record->body, record->body.length - after - 8, 8) : 0;
}

/* A group has its times before its counters, and a lone counter has them between its value and its id. */
static void
take_counters (Fields *fields, guint64 format, FdPerfSample *sample)
{
  gsize times = size_of_fields (format, PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING);
  gboolean is_group = (format & PERF_FORMAT_GROUP) != 0;
  guint64 count = is_group ? take_field (fields, PERF_SAMPLE_READ) : 1;

  take_items (fields, is_group ? 1 : 0, times);
  sample->counter_id_at = 8 + (is_group ? 0 : times);
  sample->counter_size = sample->counter_id_at + size_of_fields (format, PERF_FORMAT_ID | FORMAT_LOST);
  sample->counters = take_items (fields, count, sample->counter_size);
}

static void
take_branches (Fields *fields, guint64 type, FdPerfSample *sample)
{
  guint64 count = take_field (fields, PERF_SAMPLE_BRANCH_STACK);

  take_items (fields, type & PERF_SAMPLE_BRANCH_HW_INDEX ? 1 : 0, 8);
  sample->branches = take_items (fields, count, BRANCH_SIZE);
  take_items (fields, type & BRANCH_COUNTERS ? count : 0, 8);
}

/* The copy of the stack has a fixed size, and after it comes how much of it the kernel could fill. */
static void
take_user_state (Fields *fields, const FdPerfEvent *event, FdPerfSample *sample)
{
  sample->abi = take_field (fields, PERF_SAMPLE_REGS_USER);
  sample->registers =
      take_items (fields, sample->abi != 0, size_of_fields (event->user_registers, G_MAXUINT64));
  sample->stack = take_items (fields, take_field (fields, PERF_SAMPLE_STACK_USER), 1);
  if (sample->stack.length > 0)
    sample->stack = fd_bytes_part (sample->stack, 0, take_field (fields, PERF_SAMPLE_STACK_USER));
}

gboolean
fd_perf_file_parse_sample (const FdPerfFile *self, const FdPerfRecord *record, FdPerfSample *sample)
{
  *sample = (FdPerfSample){ .event = event_of (self, record),
                            .cpu_mode = record->flags & PERF_RECORD_MISC_CPUMODE_MASK,
                            .counters = FD_NO_SPAN,
                            .branches = FD_NO_SPAN };
  if (sample->event == FD_NONE)
    return FALSE;

  const FdPerfEvent *event = fd_perf_file_get_event (self, sample->event);
  Fields fields = { record->body, event->sample_type, FALSE };

  take_field (&fields, PERF_SAMPLE_IDENTIFIER);
  sample->address = take_field (&fields, PERF_SAMPLE_IP);

  guint64 ids = take_field (&fields, PERF_SAMPLE_TID);
  sample->pid = (guint32) ids;
  sample->tid = (guint32) (ids >> 32);
  sample->time = take_field (&fields, PERF_SAMPLE_TIME);
  take_items (&fields, 1,
              size_of_fields (fields.present,
                              PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU));
  sample->period =
      fields.present & PERF_SAMPLE_PERIOD ? take_field (&fields, PERF_SAMPLE_PERIOD) : event->period;
  if (fields.present & PERF_SAMPLE_READ)
    take_counters (&fields, event->read_format, sample);
  sample->chain = take_items (&fields, take_field (&fields, PERF_SAMPLE_CALLCHAIN), 8);
  if (fields.present & PERF_SAMPLE_RAW)
    fd_bytes_take_sized (&fields.rest, 4);
  if (fields.present & PERF_SAMPLE_BRANCH_STACK)
    take_branches (&fields, event->branch_type, sample);
  take_user_state (&fields, event, sample);
  return !fields.has_overrun;
}

FdPerfRecord
fd_perf_take_build_id (FdSpan *section)
{
  FdSpan bytes = fd_bytes_part (*section, 0, fd_bytes_number (*section, 6, 2));

  *section = fd_span_skip (*section, bytes.length);
  return fd_perf_parse_record (bytes);
}

char *
fd_perf_parse_build_id (const FdPerfRecord *record, FdSpan *path)
{
  FdSpan id = fd_bytes_part (record->body, BUILD_ID_AT, LONGEST_BUILD_ID);

  *path = fd_bytes_text (record->body, BUILD_ID_PATH_AT);
  if (record->flags & BUILD_ID_HAS_LENGTH)
    return fd_bytes_to_hex (fd_bytes_part (id, 0, fd_bytes_number (record->body, BUILD_ID_LENGTH_AT, 1)));

  /* A shorter id is padded with zeroes. */
  while (id.length >= 4 && fd_bytes_number (id, id.length - 4, 4) == 0)
    id.length -= 4;
  return fd_bytes_to_hex (id);
}
