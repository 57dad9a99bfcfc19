/* The state of a Perfetto trace that is being read, and the readers of each kind of payload. */

#pragma once

#include "formats/input/fd-input.h"
#include "formats/input/fd-protobuf.h"
#include "formats/readers/common/fd-slices.h"
#include "formats/readers/perfetto/fd-perfetto-sequence.h"

/* Each of these collects one kind of payload, and hands it to the builder when the trace ends. */
typedef struct FdPerfettoHeaps FdPerfettoHeaps;
typedef struct FdPerfettoNames FdPerfettoNames;
typedef struct FdPerfettoTracks FdPerfettoTracks;

typedef struct {
  FdInput *input;
  FdBuilder *builder;
  FdPerfettoClocks *clocks;
  FdPerfettoHeaps *heaps;
  FdPerfettoNames *names;
  FdPerfettoTracks *tracks;
  FdSlices *slices;

  GPtrArray *sequences;
  FdIdMap sequences_by_id;
  FdIdMap threads_by_tid; /* Those that the trace has described. */
  guint64 counted_event;  /* The hash of the name of the event that "samples" counts, or 0. */
  guint64 n_damaged_packets;
  guint64 n_orphaned_packets; /* They refer to definitions that were lost. */
  guint64 n_partial_stacks;

  /* The packet at hand. */
  FdPerfettoSequence *sequence;
  gint64 time; /* Or FD_NO_TIME. */
} FdPerfetto;

/* fd-perfetto-samples.c */

/* FD_NONE if the stack, or a frame of it, is not defined. */
FdId fd_perfetto_stack (FdPerfetto *self, guint64 id);
FdId fd_perfetto_mapping (FdBuilder *builder, FdSpan path, FdSpan build_id);

void fd_perfetto_read_perf_sample (FdPerfetto *self, FdSpan message);
void fd_perfetto_read_streaming_profile (FdPerfetto *self, FdSpan message);
void fd_perfetto_read_stack_sample (FdPerfetto *self, FdSpan message);

/* fd-perfetto-heaps.c */

FdPerfettoHeaps *fd_perfetto_heaps_new (void);
void fd_perfetto_heaps_free (FdPerfettoHeaps *heaps);
void fd_perfetto_read_heap_profile (FdPerfetto *self, FdSpan message);
void fd_perfetto_finish_heaps (FdPerfetto *self);

/* fd-perfetto-tracks.c */

FdPerfettoTracks *fd_perfetto_tracks_new (void);
void fd_perfetto_tracks_free (FdPerfettoTracks *tracks);
void fd_perfetto_read_track_descriptor (FdPerfetto *self, FdSpan message);
void fd_perfetto_finish_tracks (FdPerfetto *self);
void fd_perfetto_read_track_event (FdPerfetto *self, FdSpan message);
void fd_perfetto_read_ftrace_bundle (FdPerfetto *self, FdSpan message);

void fd_perfetto_read_process_tree (FdPerfetto *self, FdSpan message);
void fd_perfetto_read_process_descriptor (FdPerfetto *self, FdSpan message);

/* Makes it the sequence's thread. */
void fd_perfetto_read_thread_descriptor (FdPerfetto *self, FdSpan message);

/* Converts a time that a payload gives by itself, as a thread descriptor does. */
gint64 fd_perfetto_microseconds (FdPerfetto *self, guint64 microseconds);

/* fd-perfetto-names.c */

FdPerfettoNames *fd_perfetto_names_new (void);
void fd_perfetto_names_free (FdPerfettoNames *names);
void fd_perfetto_read_module_symbols (FdPerfetto *self, FdSpan message);
void fd_perfetto_read_deobfuscation (FdPerfetto *self, FdSpan message);
void fd_perfetto_finish_names (FdPerfetto *self);
