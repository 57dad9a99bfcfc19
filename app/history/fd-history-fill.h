#pragma once

#include "record/fd-recording.h"

/* Builds and records each commit on the first-parent line of `range`, as in "v1..main", that the benchmark
 * has no point for. One that fails is skipped, with a remark. Blocks, while running the thread's default main
 * context. */
gboolean fd_history_fill (const char *benchmark, const char *range, const FdRecordPlan *plan,
                          const char *build, const FdRecordWatcher *watcher, GCancellable *cancellable,
                          GError **error);

/* Makes a recording of one program a point of the benchmark. */
void fd_recording_make_point (FdRecording *recording, const char *benchmark);
