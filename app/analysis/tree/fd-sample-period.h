#pragma once

#include "model/fd-profile.h"

/* What one sample of the metric typically weighs, which decides how noisy its sums are. It is 0 for a
 * metric that is not sampled, and an estimate where the file does not tell. */
double fd_sample_period (const FdProfile *profile, const FdMetric *metric);
