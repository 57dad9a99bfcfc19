#pragma once

#include "base/fd-span.h"
#include "model/fd-builder.h"

#define FD_PERFETTO_MONOTONIC 3
#define FD_PERFETTO_BOOT_TIME 6

/* Puts the timestamps of all of a trace's clocks on one line. */
typedef struct FdPerfettoClocks FdPerfettoClocks;

FdPerfettoClocks *fd_perfetto_clocks_new (void);
void fd_perfetto_clocks_free (FdPerfettoClocks *self);
void fd_perfetto_clocks_read_snapshot (FdPerfettoClocks *self, guint32 sequence, FdSpan snapshot);

/* Nanoseconds. On an incremental clock the timestamp is a step, so pass each one exactly once. */
gint64 fd_perfetto_clocks_convert (FdPerfettoClocks *self, guint32 sequence, guint32 clock,
                                   guint64 timestamp);

/* What one writer's packets have told so far. Its ids mean something only here, and only until it is
 * cleared, so whatever uses one resolves it at once. */

/* The fields of InternedData that we use, each a table with ids of its own. */
typedef enum {
  FD_PERFETTO_EVENT_NAMES = 2,
  FD_PERFETTO_FUNCTION_NAMES = 5,
  FD_PERFETTO_FRAMES = 6,
  FD_PERFETTO_STACKS = 7,
  FD_PERFETTO_BUILD_IDS = 16,
  FD_PERFETTO_PATH_PIECES = 17,
  FD_PERFETTO_MAPPINGS = 19,
  FD_PERFETTO_TASKS = 48,
  FD_PERFETTO_COUNTERS = 50,
} FdPerfettoTable;

typedef struct {
  FdSpan message;
  FdId resolved;    /* What its user made of it in the builder; FD_NONE until then. */
  gboolean is_lost; /* It could not be resolved, and trying again for each sample might take long. */
} FdPerfettoEntry;

typedef struct {
  guint32 id;
  gboolean is_valid; /* No packet was lost since it was cleared. */

  GStringChunk *messages; /* This and `entries` are NULL while there is nothing in them. */
  GArray *entries;
  FdIdMap entries_by_id;

  /* What a packet means if it does not say. */
  guint32 clock;
  guint64 track;
  FdSpan timebase, counter;

  FdId count_metric;  /* Of the timebase; FD_NONE until a sample needs them. */
  FdId period_metric; /* Also FD_NONE if a sample has no known weight. */
  double period;

  FdId thread;          /* The last one that was described, or FD_NONE. */
  guint64 thread_time;  /* Microseconds, for the payloads that give steps and not times. */
  GArray *heap_samples; /* Of a dump that is not yet whole, or NULL. */
  gboolean has_heap_tables;
} FdPerfettoSequence;

FdPerfettoSequence *fd_perfetto_sequence_new (guint32 id);
void fd_perfetto_sequence_free (FdPerfettoSequence *self);

/* Empties the tables and the defaults. */
void fd_perfetto_sequence_clear (FdPerfettoSequence *self);
void fd_perfetto_sequence_set_defaults (FdPerfettoSequence *self, FdSpan defaults);
void fd_perfetto_sequence_intern_all (FdPerfettoSequence *self, FdSpan interned_data);
void fd_perfetto_sequence_intern (FdPerfettoSequence *self, FdPerfettoTable table, FdSpan message);

/* NULL if the id is not defined. The entry lasts until the tables change. */
FdPerfettoEntry *fd_perfetto_sequence_find (FdPerfettoSequence *self, FdPerfettoTable table, guint64 id);

/* An entry's message, or the text in it; empty if the id is not defined. */
FdSpan fd_perfetto_sequence_message (FdPerfettoSequence *self, FdPerfettoTable table, guint64 id);
FdSpan fd_perfetto_sequence_text (FdPerfettoSequence *self, FdPerfettoTable table, guint64 id);
