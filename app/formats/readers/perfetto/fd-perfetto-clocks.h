#pragma once

#include "base/fd-span.h"

#define FD_PERFETTO_MONOTONIC 3
#define FD_PERFETTO_BOOT_TIME 6

/* Puts the timestamps of all of a trace's clocks on one line. */
typedef struct FdPerfettoClocks FdPerfettoClocks;

FdPerfettoClocks *fd_perfetto_clocks_new (void);
void fd_perfetto_clocks_free (FdPerfettoClocks *self);
void fd_perfetto_clocks_read_snapshot (FdPerfettoClocks *self, guint32 sequence, FdSpan snapshot);

/* Nanoseconds. On an incremental clock the timestamp is a step, so pass each one exactly once. */
gint64 fd_perfetto_clocks_convert (FdPerfettoClocks *self, guint32 sequence, guint32 clock,
                                   guint64 timestamp);
