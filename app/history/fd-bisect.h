#pragma once

#include "code/fd-function-diff.h"
#include "record/fd-record-save.h"

/* For each commit. One step that stays unclear can cost the whole search its answer. */
#define FD_BISECT_BUDGET (2 * FD_USUAL_BUDGET)

typedef struct {
  const FdRecordPlan *plan; /* Its first command is the benchmark. */
  const char *build;
  const char *good, *bad; /* Revisions. */
  const char *function;   /* A pattern for the function to follow; or NULL for the largest finding. */
} FdBisectPlan;

/* "Bad" is as the newer end is, whether that is slower or faster. */
typedef enum {
  FD_COMMIT_GOOD,
  FD_COMMIT_BAD,
  FD_COMMIT_SKIPPED,
} FdCommitResult;

const char *fd_commit_result_id (FdCommitResult result);

typedef struct {
  char *commit;
  FdCommitResult result;
} FdBisectStep;

typedef struct {
  char *commit; /* The one that made the change; NULL if none can be named, */
  char *doubt;  /* in which case this sentence says why. */
  char *subject;
  GStrv candidates;     /* Commits that could not be told apart. */
  GArray *steps;        /* FdBisectStep */
  FdAnalysis *analysis; /* Of the commit against its parent; or else of the last pair that was compared. */
  FdFunctionDiff
      *diff;       /* Of the function that was followed, or of its nearest caller that was edited; or NULL. */
  char *diff_name; /* Of that function. */
  FdSavedRecording *saved;
} FdBisection;

/* Blocks, while running the thread's default main context. A search that was interrupted goes on from its
 * last step. The watcher gets a remark for each step. */
FdBisection *fd_bisect (const FdBisectPlan *plan, const FdRecordWatcher *watcher, GCancellable *cancellable,
                        GError **error);
void fd_bisection_free (FdBisection *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdBisection, fd_bisection_free)
