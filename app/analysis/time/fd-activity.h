#pragma once

#include "analysis/fd-analysis.h"

#define FD_N_MOMENTS 1024
#define FD_MOST_LANES 100U

/* Each sample is in one of these. */
typedef enum {
  FD_LAYER_SELECTED, /* In the selected frame. */
  FD_LAYER_COUNTED,
  FD_LAYER_LEFT_OUT, /* By the choice of threads or by a transform. */
  FD_N_LAYERS,
} FdLayer;

/* What one thread, or all, weighed in each of the equal moments of the time axis. */
typedef struct {
  FdId thread; /* FD_NONE for all. */
  double total;
  double peak; /* The weight that fills the lane's height. Threads share one, so that they can be compared. */
  double moments[FD_N_MOMENTS][FD_N_LAYERS];
} FdLane;

/* A side's chosen run over time. It does not depend on the time range, so it lasts through a drag. It is
 * immutable. */
typedef struct {
  FdAnalysis *analysis;
  FdSide side;
  FdId selection;
  const FdSampleFilter *filter;

  gint64 length;   /* Of the time axis. */
  guint n_threads; /* Those with any weight, and how many of them are chosen. */
  guint n_chosen;
  guint n_lanes;
  FdLane *lanes; /* That of all threads, then the busiest FD_MOST_LANES in order. */
} FdActivity;

/* The side must have times. `selection` may be FD_NONE. */
FdActivity *fd_activity_new (FdAnalysis *analysis, FdSide side, FdId selection);
FdActivity *fd_activity_ref (FdActivity *self);
void fd_activity_unref (FdActivity *self);

/* Whether making it anew from these would give the same. */
gboolean fd_activity_is_current (const FdActivity *self, const FdAnalysis *analysis, FdId selection);

/* Whether anything counts in the moments that lie wholly within the range. */
gboolean fd_activity_has_weight (const FdActivity *self, gint64 from, gint64 to);

/* The sides share one time axis, which is as long as the longer of their chosen runs. */
gint64 fd_activity_measure_axis (const FdAnalysis *analysis);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdActivity, fd_activity_unref)
