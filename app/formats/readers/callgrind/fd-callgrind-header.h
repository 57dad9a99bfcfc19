#pragma once

#include "model/fd-builder.h"
#include "model/fd-limits.h"

/* What the "key: value" lines of a Callgrind file have said so far. */
typedef struct {
  guint n_positions; /* The columns of a cost line that come before its costs. */
  guint line_column; /* The one of them that is the source line, or FD_NONE. */

  guint n_events;
  FdId metrics[FD_MAX_METRICS];   /* Of each cost column. */
  double factors[FD_MAX_METRICS]; /* From each column's unit to its metric's. */

  char system_time_unit[3]; /* That of --collect-systime, as in "ms". */

  gint64 pid;
  char *program;
  gboolean is_xdebug;
  gboolean ends_in_sum; /* Its writer always ends a file with "totals:" or "summary:". */
} FdCallgrindHeader;

#define FD_CALLGRIND_HEADER_INIT                                                                             \
  {                                                                                                          \
    .n_positions = 1                                                                                         \
  }

void fd_callgrind_header_read (FdCallgrindHeader *self, FdBuilder *builder, FdSpan key, FdSpan value);
void fd_callgrind_header_clear (FdCallgrindHeader *self);
