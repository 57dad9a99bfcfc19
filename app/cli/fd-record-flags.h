#pragma once

#include "cli/fd-command.h"
#include "history/fd-history-record.h"

/* How to record, for every command that does. */
extern const FdFlagGroup fd_record_flags;

/* A plan with all that those flags, the query flags and --fail-over say, and no command or profiler yet.
 * Takes `baseline`, which may be NULL. */
FdRecordPlan *fd_plan_from_flags (const FdInvocation *invocation, FdTrace *baseline, GError **error);

/* Completes that plan, once it has its commands. */
gboolean fd_choose_profiler_aloud (FdRecordPlan *plan, GError **error);

/* fd_record_and_save(), with its progress and the program's output on standard error. */
FdDocument *fd_record_aloud (const FdRecordPlan *plan, const FdCommitPlan *commits, GCancellable *cancellable,
                             GError **error);

/* For many recordings in a row, where only remarks are shown. */
extern const FdRecordWatcher fd_remarks_aloud;

#define FD_BUILD_FLAG(target)                                                                                \
  {                                                                                                          \
    "build", 0, 0, G_OPTION_ARG_FILENAME, target, N_ ("The shell command that builds a commit"), "COMMAND"   \
  }
