#pragma once

#include "analysis/fd-query.h"

/* What each sample of one run weighs in one metric, within a side's time range and threads. */
typedef struct {
  const FdProfile *profile;
  const FdMetric *metric;
  guint8 *threads; /* Whether each thread counts; NULL if all do. */
  gboolean has_range;
  gint64 from, to; /* On the run's own clock. */
} FdSampleFilter;

/* Fails if there is a range and the run has no times. */
gboolean fd_sample_filter_init (FdSampleFilter *self, const FdProfile *profile, FdId metric,
                                const FdSideQuery *query, GError **error);
void fd_sample_filter_clear (FdSampleFilter *self);

static inline gboolean
fd_sample_filter_has_thread (const FdSampleFilter *self, FdId thread)
{
  return self->threads == NULL || self->threads[thread];
}

/* A time is cut at the ends of the range, in proportion. Anything else counts where its sample begins. */
static inline double
fd_sample_filter_weigh (const FdSampleFilter *self, FdId sample)
{
  const FdProfile *profile = self->profile;
  double weight = self->metric->weights[sample];

  if (!fd_sample_filter_has_thread (self, profile->samples.thread[sample]))
    return 0;
  if (!self->has_range)
    return weight;

  gint64 start = profile->samples.time[sample];
  gint64 duration =
      profile->samples.duration && self->metric->unit == FD_UNIT_NS ? profile->samples.duration[sample] : 0;
  if (duration == 0)
    return start >= self->from && start < self->to ? weight : 0;

  gint64 inside = MIN (start + duration, self->to) - MAX (start, self->from);
  return inside >= duration ? weight : weight * (double) MAX (inside, 0) / (double) duration;
}

/* The number of threads that have any weight. */
guint fd_sample_filter_count_threads (const FdSampleFilter *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FdSampleFilter, fd_sample_filter_clear)
