#pragma once

#include "model/fd-trace.h"

/* The metrics that all runs of the trace have, as borrowed FdMetrics of its first run. */
GPtrArray *fd_trace_list_metrics (const FdTrace *trace);

/* The metrics that can be asked for by name: those that both sides have. `after` may be NULL. */
GPtrArray *fd_list_common_metrics (const FdTrace *before, const FdTrace *after);

/* Picks each side's metric: `wanted` unless it is NULL, else Before's default if After has it too, else
 * each side's own default. `traces[FD_AFTER]` may be NULL. */
gboolean fd_choose_metrics (FdTrace *const traces[FD_N_SIDES], const char *wanted,
                            const FdMetric *chosen[FD_N_SIDES], GError **error);

/* Whether the raw values of the two mean the same, so that more than their shares can be compared. */
gboolean fd_metrics_are_comparable (const FdMetric *first, const FdMetric *second);

/* Whether more of it means slower: it is a time, or a count of samples or cycles. */
gboolean fd_metric_stands_for_time (const FdMetric *metric);

/* Whether it only follows time loosely. The JDK drops many of its samples, and more on a busy machine. */
gboolean fd_metric_is_loose (const FdMetric *metric, const FdTrace *trace);
