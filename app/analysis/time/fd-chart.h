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

/* A thread and its match on the other side. Either may be missing, with no track and no rows. */
typedef struct {
  const FdTrack *tracks[FD_N_SIDES];
  guint n_rows[FD_N_SIDES]; /* Within the side's range. */
} FdTrackPair;

/* What a flame chart shows: the chosen threads of each side's chosen run, within its range. The ranges begin
 * together on one time axis. It is immutable. */
typedef struct {
  FdTracks *sides[FD_N_SIDES];
  gint64 from[FD_N_SIDES], to[FD_N_SIDES];
  gint64 length; /* Of the longer range. */
  GArray *pairs; /* FdTrackPair, the busiest first. */
} FdChart;

/* `traces` name the sides in errors. `previous` may be NULL. */
FdChart *fd_chart_new (const FdCallTree *tree, FdTrace *const traces[FD_N_SIDES], const FdQuery *query,
                       const FdChart *previous, GError **error);
void fd_chart_free (FdChart *self);

/* Either may be NULL, for an analysis that is not in time order. */
gboolean fd_chart_same_axis (const FdChart *self, const FdChart *other);

/* The stays at this depth that are within the side's range. */
FdStays fd_chart_get_row (const FdChart *self, FdSide side, const FdTrack *track, guint depth);

/* The row of a frame, from 0 for the outermost. */
guint fd_chart_depth_of (const FdChart *self, FdId node);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdChart, fd_chart_free)
