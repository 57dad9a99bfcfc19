#pragma once

#include "record/fd-record-save.h"

/* What a recording has to do with commits and benchmarks. It owns its texts, and any may be NULL. */
typedef struct {
  char *since;     /* A revision to compare the working tree with, */
  char *until;     /* or for a bisection the older end, with this as the newer. */
  char *build;     /* The shell command that builds those, if the user gave one. */
  char *benchmark; /* The history that a lone program becomes a point of. */
  char *commit;    /* The revision that a lone program was built from. */
} FdCommitPlan;

void fd_commit_plan_clear (FdCommitPlan *self);

/* Builds, records and saves, and gives the sides to report on. After a failure, `saved` is still set if some
 * rounds were finished that count. Blocks, as fd_recording_finish() does. */
FdDocument *fd_record_and_save (const FdRecordPlan *plan, const FdCommitPlan *commits,
                                const FdRecordWatcher *watcher, GCancellable *cancellable,
                                FdSavedRecording **saved, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FdCommitPlan, fd_commit_plan_clear)
