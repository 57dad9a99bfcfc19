#include "formats/readers/simpleperf/fd-simpleperf-records.h"

#include "formats/input/fd-bytes.h"
#include "formats/readers/simpleperf/fd-simpleperf-java.h"

#include <linux/perf_event.h>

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

struct FdSimpleperfRecords {
  FdBuilder *builder;
  FdSimpleperfCode *code;
  FdSimpleperfEvents *events;
  guint64 sample_type, read_format;
  FdIdMap events_by_id;
  FdAddressSpace *kernel_maps;
  GHashTable *maps_by_pid;
  FdSimpleperfFrame frames[MOST_FRAMES];
};

FdSimpleperfRecords *
fd_simpleperf_records_new (FdBuilder *builder, FdSimpleperfCode *code, FdSimpleperfEvents *events,
                           guint64 sample_type, guint64 read_format)
{
  FdSimpleperfRecords *self = g_new0 (FdSimpleperfRecords, 1);

  self->builder = builder;
  self->code = code;
  self->events = events;
  self->sample_type = sample_type;
  self->read_format = read_format;
  self->kernel_maps = fd_address_space_new ();
  self->maps_by_pid = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) fd_address_space_free);
  return self;
}

void
fd_simpleperf_records_free (FdSimpleperfRecords *self)
{
  fd_id_map_clear (&self->events_by_id);
  fd_address_space_free (self->kernel_maps);
  g_hash_table_unref (self->maps_by_pid);
  g_free (self);
}

void
fd_simpleperf_records_add_id (FdSimpleperfRecords *self, guint64 id, guint32 event)
{
  if (event != FD_NONE)
    fd_id_map_insert (&self->events_by_id, id, event);
}

static guint32
id_at (FdSpan body, gsize offset)
{
  return (guint32) fd_bytes_number (body, offset, 4);
}

static FdAddressSpace *
maps_of (FdSimpleperfRecords *self, guint32 pid)
{
  FdAddressSpace *maps = g_hash_table_lookup (self->maps_by_pid, GUINT_TO_POINTER (pid));

  if (maps == NULL) {
    maps = fd_address_space_new ();
    g_hash_table_insert (self->maps_by_pid, GUINT_TO_POINTER (pid), maps);
  }
  return maps;
}

/* A thread with no name of its own takes that of its process. */
static FdId
thread_of (FdSimpleperfRecords *self, guint32 pid, guint32 tid)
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
read_map (FdSimpleperfRecords *self, FdSpan body, gboolean is_version_2, gboolean is_kernel)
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
  fd_address_space_add (is_kernel ? self->kernel_maps : maps_of (self, id_at (body, 0)), &map);
}

static void
read_fork (FdSimpleperfRecords *self, FdSpan body)
{
  guint32 pid = id_at (body, 0);
  guint32 parent_pid = id_at (body, FORK_PARENT_PID_AT);
  FdId parent = thread_of (self, parent_pid, id_at (body, FORK_PARENT_TID_AT));

  fd_builder_named_thread (self->builder, pid, id_at (body, FORK_TID_AT),
                           fd_span (fd_builder_peek (self->builder)->threads[parent].name));
  if (pid != parent_pid)
    g_hash_table_insert (self->maps_by_pid, GUINT_TO_POINTER (pid),
                         fd_address_space_fork (maps_of (self, parent_pid)));
}

static void
read_event_ids (FdSimpleperfRecords *self, FdSpan body)
{
  for (guint64 n = fd_bytes_take_number (&body, 8); n > 0 && body.length > 0; n--) {
    guint32 event = (guint32) fd_bytes_take_number (&body, 8);

    fd_simpleperf_records_add_id (self, fd_bytes_take_number (&body, 8), event);
  }
}

/* 0 if this recording's samples do not have that field. */
static guint64
take_field (FdSimpleperfRecords *self, FdSpan *rest, guint64 field)
{
  return self->sample_type & field ? fd_bytes_take_number (rest, 8) : 0;
}

static void
read_switch (FdSimpleperfRecords *self, FdSpan trailer)
{
  guint64 ids = take_field (self, &trailer, PERF_SAMPLE_TID);
  guint64 time = take_field (self, &trailer, PERF_SAMPLE_TIME);

  fd_simpleperf_events_resume_thread (self->events, thread_of (self, (guint32) ids, (guint32) (ids >> 32)),
                                      (gint64) time);
}

static void
skip_counter_values (FdSimpleperfRecords *self, FdSpan *rest)
{
  guint64 format = self->read_format;
  gsize n_values = format & PERF_FORMAT_GROUP ? (guint16) fd_bytes_take_number (rest, 8) : 1;
  gsize n_times = (format & PERF_FORMAT_TOTAL_TIME_ENABLED ? 1U : 0U) +
                  (format & PERF_FORMAT_TOTAL_TIME_RUNNING ? 1U : 0U);

  *rest = fd_span_skip (*rest, 8 * (n_times + n_values * (format & PERF_FORMAT_ID ? 2 : 1)));
}

static FdSimpleperfFrame
frame_at (FdSimpleperfRecords *self, FdAddressSpace *maps, guint64 address)
{
  return fd_simpleperf_code_frame (self->code, fd_address_space_find (maps, address), address);
}

static FdId
read_stack (FdSimpleperfRecords *self, guint32 pid, gboolean in_kernel, guint64 leaf, FdSpan rest)
{
  FdAddressSpace *user_maps = maps_of (self, pid);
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
  return fd_simpleperf_java_stack (self->builder, self->frames, n_frames);
}

static void
read_sample (FdSimpleperfRecords *self, FdSpan rest, gboolean in_kernel)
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

void
fd_simpleperf_records_read (FdSimpleperfRecords *self, FdSpan record)
{
  guint64 type = fd_bytes_number (record, 0, 4);
  guint64 flags = fd_bytes_number (record, 4, 2);
  gboolean is_kernel = (flags & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;
  FdSpan body = fd_span_skip (record, FD_SIMPLEPERF_RECORD_HEADER);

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
