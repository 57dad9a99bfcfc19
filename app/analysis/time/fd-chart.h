#pragma once

#include "analysis/time/fd-tracks.h"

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
