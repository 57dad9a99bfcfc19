#pragma once

#include "model/fd-profile.h"

/* What one sample of the metric typically weighs, which decides how noisy its sums are. It is 0 for a
 * metric that is not sampled, and an estimate where the file does not tell. */
double fd_sample_period (const FdProfile *profile, const FdMetric *metric);

/* Twice this, added to any time, still fits 64 bits. */
#define FD_LONGEST_INSTANT 0x1p60

/* How long each sample of a run with times lasts on a time axis. An instant stands for the time until the
 * profiler would next look: its weight if that is the period, and otherwise the usual gap between samples. */
typedef struct {
  const FdProfile *profile;
  const FdMetric *metric;
  gboolean are_calls; /* The samples are the pieces of timed calls, so none is an instant. */
  gint64 period;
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
  double time =
      self->metric->unit == FD_UNIT_NS ? MIN (self->metric->weights[sample], FD_LONGEST_INSTANT) : 0;

  if (!fd_sample_is_instant (self, sample))
    return self->profile->samples.duration[sample];
  return (gint64) MAX (time, (double) self->period);
}

/* Whether a timed call of the sample's innermost frame begins with it. */
static inline gboolean
fd_sample_begins_call (const FdProfile *profile, FdId sample)
{
  return profile->calls_metric != FD_NONE && profile->metrics[profile->calls_metric].weights[sample] != 0;
}
