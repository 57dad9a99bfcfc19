#pragma once

#include "analysis/fd-analysis.h"
#include "record/fd-child.h"
#include "record/fd-record-plan.h"

typedef struct FdRecording FdRecording;

/* Told, on the recording thread, how it is going. Any of the functions may be NULL. */
typedef struct {
  void (*run_started) (const char *status, double fraction_done, gpointer data);
  void (*round_ended) (const FdRecording *recording, gpointer data);
  void (*remark) (const char *sentence, gpointer data);
  FdOutputFunc output;
  gpointer data;
} FdRecordWatcher;

void fd_record_watcher_remark (const FdRecordWatcher *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* The rounds so far. Their original files last as long as this does. */
struct FdRecording {
  /* NULL until a round has ended. Each round makes new ones, so they may be kept. */
  FdTrace *traces[FD_N_SIDES];
  FdAnalysis *analysis; /* Of the comparison, if there is one and the plan's query fits it; or NULL. */
  guint n_rounds;       /* Those that count, which a round to warm up does not. */
  gboolean is_certain;  /* More rounds would not change the verdict. */
  FdProfilerSettings settings;
  GError *failure; /* Why it ended early, or NULL. */
};

/* Has no round yet, and a failure if the plan cannot be carried out. The plan must outlive the recording. */
FdRecording *fd_recording_new (const FdRecordPlan *plan, const FdRecordWatcher *watcher);

/* Carries out the rest of the plan: so many rounds, or until the verdict is certain or the budget is spent.
 * It ends early at the first run that fails, or when it is canceled. Blocks, while running the thread's
 * default main context. */
void fd_recording_finish (FdRecording *self, GCancellable *cancellable);

/* The same, step by step. The first returns FALSE after a failure. */
gboolean fd_recording_add_round (FdRecording *recording, GCancellable *cancellable);
gboolean fd_recording_wants_more (const FdRecording *self);

/* Whether the plan allows another round, however certain the verdict is. */
gboolean fd_recording_may_go_on (const FdRecording *self);
void fd_recording_free (FdRecording *self);

/* For a recording with runs: its sides, or the baseline and its only side, with the plan's query. */
FdDocument *fd_recording_dup_document (const FdRecording *self);

/* As in "Round 7: total +1.2% (−0.4% to +2.8%)"; NULL until the rounds show how far the total may have moved.
 */
char *fd_recording_describe_estimate (const FdRecording *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdRecording, fd_recording_free)
