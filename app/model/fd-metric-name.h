#pragma once

#include "base/fd-span.h"

/* The two parts of a metric that has negative values. */
#define FD_GROWN_SUFFIX ":grown"
#define FD_SHRUNK_SUFFIX ":shrunk"

/* The levels of privilege at which a perf event counts. */
typedef enum {
  FD_LEVEL_USER = 1 << 0,
  FD_LEVEL_KERNEL = 1 << 1,
  FD_LEVEL_HYPERVISOR = 1 << 2,
  FD_LEVEL_ALL = (1 << 3) - 1,
} FdLevels;

/* What a metric's name says. perf spells one event in many ways: "cycles:P", "cpu/cycles/P", "cpu-cycles".
 * Any other name is an event of its own. Spans point into the name. */
typedef struct {
  FdSpan event; /* "cycles" for "cpu_core/cycles:u/". */
  FdSpan core;  /* "cpu_core" for the same; empty if it counts on all kinds of core. */
  FdLevels levels;
} FdMetricName;

FdMetricName fd_metric_name_parse (FdSpan name);

/* Whether the two count the same event, on whichever cores and at whichever levels. */
gboolean fd_metric_name_has_event_of (const FdMetricName *self, const FdMetricName *other);

/* The same, and on the same cores. */
gboolean fd_metric_name_has_counter_of (const FdMetricName *self, const FdMetricName *other);

/* Whether the two are spellings of one metric. */
gboolean fd_metric_names_agree (const char *first, const char *second);

/* Whether a run may lack the metric by chance, as when it never got to one kind of core. */
gboolean fd_metric_name_is_of_part (const char *name);
