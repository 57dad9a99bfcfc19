/* Simpleperf's perf.data: Linux perf's container, with sections at its end that hold the symbols. */

#include "base/fd-error.h"
#include "formats/fd-reader.h"
#include "formats/readers/perf/fd-perf-file.h"
#include "formats/readers/simpleperf/fd-simpleperf-code.h"
#include "formats/readers/simpleperf/fd-simpleperf-events.h"
#include "model/fd-limits.h"

#include <glib/gi18n.h>

#define PROTECTION_JIT 0x4000
#define MOST_FRAMES (G_MAXUINT16 / 8 + 1)

/* clang-format off */
enum { FEATURE_BUILD_IDS = 2, FEATURE_COMMAND = 11, FEATURE_FILES = 128, FEATURE_META = 129, FEATURE_PROTOBUF_FILES = 132 };
enum { RECORD_KERNEL_SYMBOLS = 32769, RECORD_PIECE = 32772, RECORD_LAST_PIECE, RECORD_EVENT_IDS };
enum { NAME_TID_AT = 4, NAME_AT = 8, FORK_PARENT_PID_AT = 4, FORK_TID_AT = 8, FORK_PARENT_TID_AT = 12, LOST_COUNT_AT = 8 };
/* clang-format on */

typedef struct {
  FdBuilder *builder;
  FdPerfFile *file;
  FdSimpleperfCode *code;
  FdSimpleperfEvents *events;
  FdAddressSpace *kernel_maps;
  GHashTable *maps_by_pid;
  GByteArray *pieces; /* Of a record that was too long to be one. */
  FdSimpleperfFrame *frames;
} Recording;

/* Stacks */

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

static FdSimpleperfFrame
frame_at (Recording *self, FdAddressSpace *maps, guint64 address)
{
  return fd_simpleperf_code_frame (self->code, fd_address_space_find (maps, address), address);
}

static FdId
read_stack (Recording *self, const FdPerfSample *sample)
{
  FdAddressSpace *user_maps = fd_address_space_of (self->maps_by_pid, sample->pid);
  FdAddressSpace *maps = sample->cpu_mode == PERF_RECORD_MISC_KERNEL ? self->kernel_maps : user_maps;
  gboolean is_first = TRUE;
  guint n_frames = 0;

  self->frames[n_frames++] = frame_at (self, maps, sample->address);
  for (FdSpan rest = sample->chain; rest.length > 0 && n_frames < MOST_FRAMES;) {
    guint64 address = fd_bytes_take_number (&rest, 8);

    if (address >= PERF_CONTEXT_MAX) {
      maps = address == PERF_CONTEXT_KERNEL ? self->kernel_maps : user_maps;
      continue;
    }
    if (!is_first || address != sample->address)
      self->frames[n_frames++] = frame_at (self, maps, address);
    is_first = FALSE;
  }
  return java_stack (self->builder, self->frames, n_frames);
}

/* Records */

static guint32
id_at (FdSpan body, gsize offset)
{
  return (guint32) fd_bytes_number (body, offset, 4);
}

/* A thread with no name of its own takes that of its process. */
static FdId
thread_of (Recording *self, guint32 pid, guint32 tid)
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
read_map (Recording *self, const FdPerfRecord *record)
{
  FdPerfMap map = fd_perf_parse_map (record);
  gboolean is_kernel = (record->flags & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;

  fd_address_space_add (is_kernel ? self->kernel_maps : fd_address_space_of (self->maps_by_pid, map.pid),
                        &(FdMap){ map.start, map.end, map.offset,
                                  fd_simpleperf_code_file (self->code, map.path),
                                  (map.protection & PROTECTION_JIT) != 0 });
}

static void
read_fork (Recording *self, FdSpan body)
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
read_event_ids (Recording *self, FdSpan body)
{
  for (guint64 n = fd_bytes_take_number (&body, 8); n > 0 && body.length > 0; n--) {
    guint32 event = (guint32) fd_bytes_take_number (&body, 8);

    fd_perf_file_add_id (self->file, fd_bytes_take_number (&body, 8), event);
  }
}

/* Simpleperf always asks for the thread and the time. */
static void
read_switch (Recording *self, FdSpan trailer)
{
  fd_simpleperf_events_resume_thread (self->events, thread_of (self, id_at (trailer, 0), id_at (trailer, 4)),
                                      (gint64) fd_bytes_number (trailer, 8, 8));
}

static void
read_sample (Recording *self, const FdPerfRecord *record)
{
  FdPerfSample parsed;

  if (!fd_perf_file_parse_sample (self->file, record, &parsed)) {
    fd_builder_lose_samples (self->builder, 1);
    return;
  }

  FdSimpleperfSample sample = { parsed.event, .thread = thread_of (self, parsed.pid, parsed.tid),
                                .time = (gint64) parsed.time, .count = parsed.period };
  sample.stack = read_stack (self, &parsed);
  fd_simpleperf_events_add_sample (self->events, &sample);
}

static void
read_whole_record (Recording *self, const FdPerfRecord *record)
{
  FdSpan body = record->body;

  switch (record->type) {
  case PERF_RECORD_SAMPLE:
    read_sample (self, record);
    break;
  case PERF_RECORD_MMAP:
  case PERF_RECORD_MMAP2:
    read_map (self, record);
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
    if (!(record->flags & PERF_RECORD_MISC_SWITCH_OUT))
      read_switch (self, fd_span_skip (body, record->type == PERF_RECORD_SWITCH ? 0 : 8));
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

static gboolean
read_record (const FdPerfRecord *record, gpointer data, GError **error)
{
  Recording *self = data;

  if (record->type == RECORD_PIECE) {
    g_byte_array_append (self->pieces, (const guint8 *) record->body.data, (guint) record->body.length);
  } else if (record->type != RECORD_LAST_PIECE) {
    read_whole_record (self, record);
  } else if (self->pieces->len > 0) {
    FdPerfRecord joined =
        fd_perf_parse_record ((FdSpan){ (const char *) self->pieces->data, self->pieces->len });

    read_whole_record (self, &joined);
    g_byte_array_set_size (self->pieces, 0);
  }
  return self->pieces->len <= FD_MAX_RECORD ||
         fd_fail (error, FD_ERROR_LIMIT, _ ("%s is longer than the limit of %u MiB"), _ ("the message"),
                  (guint) (FD_MAX_RECORD / FD_MIB));
}

/* Events */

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
static FdSpan
find_event_name (const FdPerfEvent *event, FdSpan known)
{
  g_autofree char *ending = g_strdup_printf (",%u,%" G_GUINT64_FORMAT, (guint) event->type, event->config);

  while (known.length > 0) {
    FdSpan line = fd_span_take_until (&known, '\n');

    if (fd_span_has_suffix (line, ending))
      return (FdSpan){ line.data, line.length - strlen (ending) };
  }
  return FD_NO_SPAN;
}

static FdSimpleperfEvents *
read_events (const FdPerfFile *file, FdBuilder *builder)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  FdSpan meta = fd_perf_file_get_feature (file, FEATURE_META);

  for (FdId i = 0; i < MIN (fd_perf_file_get_n_events (file), FD_MAX_METRICS + 1); i++) {
    const FdPerfEvent *event = fd_perf_file_get_event (file, i);

    g_ptr_array_add (names, fd_perf_event_dup_name (
                                event, find_event_name (event, find_meta_value (meta, "event_type_info"))));
  }
  return fd_simpleperf_events_new (builder, names,
                                   fd_span_is (find_meta_value (meta, "trace_offcpu"), "true"));
}

static gboolean
read_simpleperf_data (FdInput *input, FdBuilder *builder, GError **error)
{
  g_autoptr (FdPerfFile) file = fd_perf_file_open (input, error);

  if (file == NULL)
    return FALSE;

  g_autoptr (FdSimpleperfCode) code = fd_simpleperf_code_new (builder);
  g_autoptr (FdSimpleperfEvents) events = read_events (file, builder);
  g_autoptr (FdAddressSpace) kernel_maps = fd_address_space_new ();
  g_autoptr (GHashTable) maps = fd_address_spaces_new ();
  g_autoptr (GByteArray) pieces = g_byte_array_new ();
  g_autofree FdSimpleperfFrame *frames = g_new (FdSimpleperfFrame, MOST_FRAMES);

  if (fd_span_contains (fd_perf_file_get_feature (file, FEATURE_COMMAND), "--no-unwind"))
    fd_builder_warn (builder,
                     _ ("The stacks were not unwound, so callers are missing. Record without --no-unwind."));
  fd_simpleperf_code_read_build_ids (code, fd_perf_file_get_feature (file, FEATURE_BUILD_IDS));
  fd_simpleperf_code_read_files (code, fd_perf_file_get_feature (file, FEATURE_FILES));
  fd_simpleperf_code_read_protobuf_files (code, fd_perf_file_get_feature (file, FEATURE_PROTOBUF_FILES));
  return fd_perf_file_read (file, read_record,
                            &(Recording){ builder, file, code, events, kernel_maps, maps, pieces, frames },
                            error);
}

/* Linux perf's files have none of these features. */
static gboolean
probe_simpleperf_data (FdSpan head)
{
  return fd_span_has_prefix (head, "PERFILE2") &&
         (fd_perf_head_has_feature (head, FEATURE_FILES) || fd_perf_head_has_feature (head, FEATURE_META) ||
          fd_perf_head_has_feature (head, FEATURE_PROTOBUF_FILES));
}

const FdReader fd_simpleperf_data_reader = {
  .id = "simpleperf-data",
  .name = N_ ("Simpleperf recording"),
  .version = 2,
  .probe = probe_simpleperf_data,
  .read = read_simpleperf_data,
};
