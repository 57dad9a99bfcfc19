#pragma once

#include "model/fd-profile.h"

/* How long each sample of a run with times lasts on a time axis. An instant stands for the time until the
 * profiler would next look: its weight if that is a time, and otherwise the usual gap between samples. */
typedef struct {
  const FdProfile *profile;
  const FdMetric *metric;
  gboolean are_calls; /* The samples are the pieces of timed calls, so none is an instant. */
  gint64 usual_gap;
} FdSampleLengths;

FdSampleLengths fd_sample_lengths_new (const FdProfile *profile, const FdMetric *metric);

static inline gboolean
fd_sample_is_instant (const FdSampleLengths *self, FdId sample)
{
  const gint64 *durations = self->profile->samples.duration;

  return !self->are_calls && (durations == NULL || durations[sample] == 0);
}

static inline gint64
fd_sample_length (const FdSampleLengths *self, FdId sample)
{
  const FdProfile *profile = self->profile;
  double weight = self->metric->weights[sample];

  if (!fd_sample_is_instant (self, sample))
    return profile->samples.duration[sample];
  if (self->metric->unit != FD_UNIT_NS || weight < 1)
    return self->usual_gap;
  return (gint64) MIN (weight, (double) (G_MAXINT64 / 8));
}

/* Whether a timed call of the sample's innermost frame begins with it. */
static inline gboolean
fd_sample_begins_call (const FdProfile *profile, FdId sample)
{
  return profile->calls_metric != FD_NONE && profile->metrics[profile->calls_metric].weights[sample] != 0;
}
