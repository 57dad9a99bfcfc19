#pragma once

#include "analysis/tree/fd-call-tree.h"

/* A stretch of time for which a frame stayed on a thread's stack. Where the trace has only samples, that is
 * a run of consecutive samples. */
typedef struct {
  gint64 start, end; /* Nanoseconds from the run's first sample. */
  FdId node;
  guint32 thread : 31;
  guint32 side : 1;
} FdStay;

/* One thread's stays. */
typedef struct {
  FdId thread;
  double weight;
  GPtrArray *rows; /* For each depth, a GArray of FdStay in time order. NULL if the thread has none. */
} FdTrack;

/* A side's chosen run in time order. The time range and the choice of threads play no part in it, so it lasts
 * through a drag. It is immutable. */
typedef struct {
  FdTreeShape *shape;
  const FdProfile *profile;
  const FdMetric *metric;
  FdTrack *threads; /* One for each of the profile's. */
  gint64 length;    /* Where the last stay ends. */
} FdTracks;

/* The tree is top-down. `previous` may be NULL, and is used again if it fits. Fails if there are no times. */
FdTracks *fd_tracks_new (const FdCallTree *tree, FdSide side, FdTracks *previous, GError **error);
void fd_tracks_unref (FdTracks *self);

/* The stays of a row from `first` up to `end`. */
typedef struct {
  const FdStay *first, *end;
} FdStays;

static inline gboolean
fd_stays_contain (FdStays stays, const FdStay *stay)
{
  return (guintptr) stay >= (guintptr) stays.first && (guintptr) stay < (guintptr) stays.end;
}

/* Those at this depth that lie at least in part between the two times. */
FdStays fd_track_find (const FdTrack *self, guint depth, gint64 from, gint64 to);

/* The first that ends after `time`, or `stays.end`. The nearer `guess` is to its index, the quicker. */
const FdStay *fd_stays_skip (FdStays stays, gint64 time, gsize guess);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdTracks, fd_tracks_unref)
