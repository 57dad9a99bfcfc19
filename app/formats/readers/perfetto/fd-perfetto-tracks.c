/* Threads, their tracks, and the slices on those. What a track stands for may be told after its slices, so
 * they go to the builder at the end. */

#include "formats/readers/perfetto/fd-perfetto-private.h"

#include <glib/gi18n.h>

/* clang-format off */
enum { TREE_PROCESS = 1, TREE_THREAD };
enum { TREE_PROCESS_PID = 1, TREE_PROCESS_COMMAND = 3 };
enum { TREE_THREAD_TID = 1, TREE_THREAD_NAME, TREE_THREAD_PID };
enum { PROCESS_PID = 1, PROCESS_NAME = 6 };
enum { THREAD_PID = 1, THREAD_TID, THREAD_NAME = 5, THREAD_REFERENCE_TIME };
enum { TRACK_UUID = 1, TRACK_NAME, TRACK_PROCESS, TRACK_THREAD, TRACK_PARENT, TRACK_STATIC_NAME = 10, TRACK_ATRACE_NAME = 13 };
enum { EVENT_STEP = 1, EVENT_LEGACY = 6, EVENT_TYPE = 9, EVENT_NAME_ID, EVENT_TRACK, EVENT_TIME = 16, EVENT_NAME = 23 };
enum { TYPE_BEGIN = 1, TYPE_END };
enum { LEGACY_NAME_ID = 1, LEGACY_PHASE, LEGACY_DURATION };
enum { BUNDLE_EVENT = 2, BUNDLE_HAS_LOST_EVENTS };
enum { FTRACE_TIME = 1, FTRACE_TID, FTRACE_PRINT };
enum { PRINT_TEXT = 2 };
/* clang-format on */

static guint32
find_id (FdSpan message, guint32 number)
{
  return (guint32) fd_protobuf_find (message, number).value;
}

static FdId
describe_thread (FdPerfetto *self, guint32 pid, guint32 tid, FdSpan name)
{
  FdId thread = fd_builder_thread (self->builder, pid, tid);

  fd_id_map_insert (&self->threads_by_tid, tid, thread);
  if (name.length > 0)
    fd_builder_name_thread (self->builder, thread, name);
  return thread;
}

/* A main thread may be listed only as its process. */
static void
read_tree_process (FdPerfetto *self, FdSpan message)
{
  guint32 pid = find_id (message, TREE_PROCESS_PID);
  FdId thread = describe_thread (self, pid, pid, FD_NO_SPAN);
  FdProtobuf program = fd_protobuf (message);

  if (!fd_protobuf_next_numbered (&program, TREE_PROCESS_COMMAND))
    return;

  const FdThread *known = &fd_builder_peek (self->builder)->threads[thread];
  fd_builder_name_process (self->builder, pid, program.bytes);
  if (*known->name == '\0')
    fd_builder_name_thread (self->builder, thread, program.bytes);
}

void
fd_perfetto_read_process_tree (FdPerfetto *self, FdSpan message)
{
  for (FdProtobuf field = fd_protobuf (message); fd_protobuf_next (&field);) {
    if (field.number == TREE_PROCESS)
      read_tree_process (self, field.bytes);
    else if (field.number == TREE_THREAD)
      describe_thread (self, find_id (field.bytes, TREE_THREAD_PID), find_id (field.bytes, TREE_THREAD_TID),
                       fd_protobuf_find (field.bytes, TREE_THREAD_NAME).bytes);
  }
}

void
fd_perfetto_read_process_descriptor (FdPerfetto *self, FdSpan message)
{
  FdSpan name = fd_protobuf_find (message, PROCESS_NAME).bytes;

  if (name.length > 0)
    fd_builder_name_process (self->builder, find_id (message, PROCESS_PID), name);
}

void
fd_perfetto_read_thread_descriptor (FdPerfetto *self, FdSpan message)
{
  guint64 reference_time = fd_protobuf_find (message, THREAD_REFERENCE_TIME).value;

  self->sequence->thread =
      describe_thread (self, find_id (message, THREAD_PID), find_id (message, THREAD_TID),
                       fd_protobuf_find (message, THREAD_NAME).bytes);
  if (reference_time != 0)
    self->sequence->thread_time = reference_time;
}

gint64
fd_perfetto_microseconds (FdPerfetto *self, guint64 microseconds)
{
  return fd_perfetto_clocks_convert (self->clocks, 0, FD_PERFETTO_MONOTONIC, microseconds * FD_NS_PER_US);
}

#define MAX_ANCESTORS 16

typedef enum {
  ASYNC_TRACK,
  THREAD_TRACK,
  ATRACE_TRACK, /* Of a thread that is known only by its ids so far. */
} Kind;

typedef struct {
  Kind kind;
  FdId thread;
  guint32 pid, tid;
  guint64 parent;
  const char *name; /* Or NULL. */
} Track;

struct FdPerfettoTracks {
  GArray *all;
  GStringChunk *names;
  FdIdMap by_uuid, by_thread, by_tid;
};

FdPerfettoTracks *
fd_perfetto_tracks_new (void)
{
  FdPerfettoTracks *tracks = g_new0 (FdPerfettoTracks, 1);

  tracks->all = g_array_new (FALSE, FALSE, sizeof (Track));
  tracks->names = g_string_chunk_new (1024);
  return tracks;
}

void
fd_perfetto_tracks_free (FdPerfettoTracks *tracks)
{
  g_array_unref (tracks->all);
  g_string_chunk_free (tracks->names);
  fd_id_map_clear (&tracks->by_uuid);
  fd_id_map_clear (&tracks->by_thread);
  fd_id_map_clear (&tracks->by_tid);
  g_free (tracks);
}

static Track *
get_track (FdPerfetto *self, FdId id)
{
  return &g_array_index (self->tracks->all, Track, id);
}

static FdId
find_or_add (FdPerfetto *self, FdIdMap *map, guint64 key, const Track *track)
{
  FdId id = fd_id_map_lookup (map, key);

  if (id == FD_NONE) {
    id = self->tracks->all->len;
    g_array_append_vals (self->tracks->all, track, 1);
    fd_id_map_insert (map, key, id);
  }
  return id;
}

/* The uuid 0 stands for the sequence's thread. */
static FdId
track_of (FdPerfetto *self, guint64 uuid)
{
  FdId thread = self->sequence->thread;

  if (uuid == 0 && thread != FD_NONE)
    return find_or_add (self, &self->tracks->by_thread, thread, &(Track){ THREAD_TRACK, .thread = thread });
  return find_or_add (self, &self->tracks->by_uuid, uuid, &(Track){ ASYNC_TRACK, .thread = FD_NONE });
}

static FdId
atrace_track_of (FdPerfetto *self, guint32 pid, guint32 tid)
{
  FdId id = find_or_add (self, &self->tracks->by_tid, tid, &(Track){ ATRACE_TRACK, .tid = tid });

  if (pid != 0)
    get_track (self, id)->pid = pid;
  return id;
}

void
fd_perfetto_read_track_descriptor (FdPerfetto *self, FdSpan message)
{
  Track *track = get_track (self, track_of (self, fd_protobuf_find (message, TRACK_UUID).value));

  for (FdProtobuf field = fd_protobuf (message); fd_protobuf_next (&field);) {
    if (field.number == TRACK_NAME || field.number == TRACK_STATIC_NAME ||
        field.number == TRACK_ATRACE_NAME) {
      g_autofree char *name = fd_span_to_string (field.bytes);

      track->name = g_string_chunk_insert_const (self->tracks->names, name);
    } else if (field.number == TRACK_PARENT) {
      track->parent = field.value;
    } else if (field.number == TRACK_PROCESS) {
      fd_perfetto_read_process_descriptor (self, field.bytes);
      track->pid = (guint32) fd_protobuf_find (field.bytes, PROCESS_PID).value;
    } else if (field.number == TRACK_THREAD) {
      fd_perfetto_read_thread_descriptor (self, field.bytes);
      track->kind = THREAD_TRACK;
      track->thread = self->sequence->thread;
    }
  }
}

static gint64
process_of (FdPerfetto *self, const Track *track)
{
  for (guint i = 0; i < MAX_ANCESTORS && track->kind == ASYNC_TRACK && track->pid == 0; i++) {
    FdId parent = fd_id_map_lookup (&self->tracks->by_uuid, track->parent);

    if (parent != FD_NONE)
      track = get_track (self, parent);
  }
  return track->kind == THREAD_TRACK ? fd_builder_peek (self->builder)->threads[track->thread].pid
                                     : track->pid;
}

/* For a track that overlaps the time of real threads. A negative tid is no real thread's, and this one is
 * new even in a builder that other traces have gone into. */
static FdId
add_thread_apart (FdPerfetto *self, const Track *track)
{
  gint64 tid = -1 - (gint64) fd_builder_peek (self->builder)->n_threads;
  FdId thread = fd_builder_thread (self->builder, process_of (self, track), tid);

  fd_builder_name_thread (self->builder, thread, fd_span (track->name));
  return thread;
}

static FdId
thread_of (FdPerfetto *self, const Track *track)
{
  if (track->kind == ATRACE_TRACK) {
    FdId described = fd_id_map_lookup (&self->threads_by_tid, track->tid);

    return described != FD_NONE ? described : fd_builder_thread (self->builder, track->pid, track->tid);
  }
  if (track->kind == ASYNC_TRACK || fd_span_has_suffix (fd_span (track->name), " (Method Trace)"))
    return add_thread_apart (self, track);

  if (*fd_builder_peek (self->builder)->threads[track->thread].name == '\0')
    fd_builder_name_thread (self->builder, track->thread, fd_span (track->name));
  return track->thread;
}

static void
replay_tracks (FdPerfetto *self, const char *metric_name, gboolean is_async)
{
  for (FdId id = 0; id < self->tracks->all->len; id++) {
    const Track *track = get_track (self, id);

    if ((track->kind == ASYNC_TRACK) != is_async || fd_slices_is_empty (self->slices, id))
      continue;

    FdId metric = fd_builder_metric (self->builder, fd_span (metric_name), FD_UNIT_NS, FD_MEASURE_TIMED);
    fd_builder_time_calls (self->builder, metric);
    fd_slices_replay (self->slices, id, self->builder, thread_of (self, track));
  }
}

void
fd_perfetto_finish_tracks (FdPerfetto *self)
{
  replay_tracks (self, "wall", FALSE);
  replay_tracks (self, "async", TRUE);
}

/* Slices come from track events, and atrace's marks among ftrace's events. */

typedef struct {
  guint64 type, name_id, track;
  FdSpan name;
  gint64 time;
  guint64 legacy[LEGACY_DURATION + 1];
} TrackEvent;

static FdId
label (FdPerfetto *self, FdSpan name)
{
  return fd_builder_frame (self->builder, &(FdFunctionInfo){ .name = name, .kind = FD_FUNCTION_LABEL }, 0);
}

static FdId
label_of_event (FdPerfetto *self, const TrackEvent *event)
{
  guint64 id = event->name_id != 0 ? event->name_id : event->legacy[LEGACY_NAME_ID];
  FdPerfettoEntry *entry = fd_perfetto_sequence_find (self->sequence, FD_PERFETTO_EVENT_NAMES, id);

  if (event->name.length > 0)
    return label (self, event->name);
  if (entry == NULL)
    return label (self, fd_span ("[unknown]"));

  if (entry->resolved == FD_NONE)
    entry->resolved = label (self, fd_perfetto_sequence_text (self->sequence, FD_PERFETTO_EVENT_NAMES, id));
  return entry->resolved;
}

static TrackEvent
parse_track_event (FdPerfetto *self, FdSpan message)
{
  TrackEvent event = { .track = self->sequence->track, .time = self->time };

  for (FdProtobuf field = fd_protobuf (message); fd_protobuf_next (&field);) {
    if (field.number == EVENT_TYPE)
      event.type = field.value;
    else if (field.number == EVENT_NAME_ID)
      event.name_id = field.value;
    else if (field.number == EVENT_TRACK)
      event.track = field.value;
    else if (field.number == EVENT_NAME)
      event.name = field.bytes;
    else if (field.number == EVENT_LEGACY)
      fd_protobuf_unpack (field.bytes, event.legacy, G_N_ELEMENTS (event.legacy));
    else if (field.number == EVENT_TIME)
      event.time = fd_perfetto_microseconds (self, field.value);
    else if (field.number == EVENT_STEP)
      event.time = fd_perfetto_microseconds (self, self->sequence->thread_time += field.value);
  }
  return event;
}

void
fd_perfetto_read_track_event (FdPerfetto *self, FdSpan message)
{
  TrackEvent event = parse_track_event (self, message);
  guint64 phase = event.type == 0 ? event.legacy[LEGACY_PHASE] : 0;

  if (event.time == FD_NO_TIME)
    return;

  if (event.type == TYPE_BEGIN || phase == 'B')
    fd_slices_begin (self->slices, track_of (self, event.track), event.time, label_of_event (self, &event));
  else if (event.type == TYPE_END || phase == 'E')
    fd_slices_end (self->slices, track_of (self, event.track), event.time);
  else if (phase == 'X')
    fd_slices_add (self->slices, track_of (self, event.track), event.time,
                   (gint64) (event.legacy[LEGACY_DURATION] * FD_NS_PER_US), label_of_event (self, &event));
}

/* "B|pid|name" begins a slice, and "E", with or without more, ends one. */
static void
read_mark (FdPerfetto *self, FdSpan text, guint32 tid, guint64 timestamp)
{
  while (text.length > 0 && (text.data[text.length - 1] == '\n' || text.data[text.length - 1] == '\0'))
    text.length--;

  FdSpan kind = fd_span_take_until (&text, '|');
  guint64 pid = 0;
  gboolean has_pid = fd_span_to_unsigned (fd_span_take_until (&text, '|'), 10, &pid);
  gint64 time = fd_perfetto_clocks_convert (self->clocks, 0, FD_PERFETTO_BOOT_TIME, timestamp);

  if (fd_span_is (kind, "B") && has_pid)
    fd_slices_begin (self->slices, atrace_track_of (self, (guint32) pid, tid), time, label (self, text));
  else if (fd_span_is (kind, "E"))
    fd_slices_end (self->slices, atrace_track_of (self, 0, tid), time);
}

static void
read_ftrace_event (FdPerfetto *self, FdSpan message)
{
  guint64 values[FTRACE_PRINT] = { 0 };
  FdSpan print = FD_NO_SPAN;

  for (FdProtobuf field = fd_protobuf (message); fd_protobuf_next (&field);) {
    if (field.number < FTRACE_PRINT)
      values[field.number] = field.value;
    else if (field.number == FTRACE_PRINT)
      print = field.bytes;
  }
  if (print.length > 0)
    read_mark (self, fd_protobuf_find (print, PRINT_TEXT).bytes, (guint32) values[FTRACE_TID],
               values[FTRACE_TIME]);
}

void
fd_perfetto_read_ftrace_bundle (FdPerfetto *self, FdSpan message)
{
  for (FdProtobuf field = fd_protobuf (message); fd_protobuf_next (&field);) {
    if (field.number == BUNDLE_EVENT)
      read_ftrace_event (self, field.bytes);
    else if (field.number == BUNDLE_HAS_LOST_EVENTS && field.value != 0)
      fd_builder_warn (self->builder,
                       _ ("The kernel’s buffer overflowed, so some slices are missing or too long."));
  }
}
