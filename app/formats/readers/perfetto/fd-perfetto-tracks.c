/* What each track stands for. That may be told after its slices, so they go to the builder at the end. */

#include "formats/readers/perfetto/fd-perfetto-private.h"

#define MAX_ANCESTORS 16

/* clang-format off */
enum { TRACK_UUID = 1, TRACK_NAME, TRACK_PROCESS, TRACK_THREAD, TRACK_PARENT, TRACK_STATIC_NAME = 10, TRACK_ATRACE_NAME = 13 };
enum { PROCESS_PID = 1 };
/* clang-format on */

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

FdId
fd_perfetto_track (FdPerfetto *self, guint64 uuid)
{
  FdId thread = self->sequence->thread;

  if (uuid == 0 && thread != FD_NONE)
    return find_or_add (self, &self->tracks->by_thread, thread, &(Track){ THREAD_TRACK, .thread = thread });
  return find_or_add (self, &self->tracks->by_uuid, uuid, &(Track){ ASYNC_TRACK, .thread = FD_NONE });
}

FdId
fd_perfetto_atrace_track (FdPerfetto *self, guint32 pid, guint32 tid)
{
  FdId id = find_or_add (self, &self->tracks->by_tid, tid, &(Track){ ATRACE_TRACK, .tid = tid });

  if (pid != 0)
    get_track (self, id)->pid = pid;
  return id;
}

void
fd_perfetto_read_track_descriptor (FdPerfetto *self, FdSpan message)
{
  Track *track = get_track (self, fd_perfetto_track (self, fd_protobuf_find (message, TRACK_UUID).value));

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
