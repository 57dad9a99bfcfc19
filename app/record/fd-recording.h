#pragma once

#include "record/fd-child.h"
#include "record/fd-record-plan.h"

/* Told, on the recording thread, how it is going. Runs count from 0, on each side. */
typedef struct {
  void (*run_started) (FdSide side, guint run, gpointer data);
  FdOutputFunc output;
  gpointer data;
} FdRecordWatcher;

/* The runs that were finished. Their original files last as long as this does. */
typedef struct {
  FdTrace *traces[FD_N_SIDES]; /* NULL for a side without any. */
  GError *failure;             /* Why there are fewer than planned, or NULL. */
  char *scratch;
} FdRecording;

/* Carries out the plan, up to the first run that fails or until it is canceled. Blocks, while running the
 * thread's default main context. */
FdRecording *fd_recording_run (const FdRecordPlan *plan, const FdRecordWatcher *watcher,
                               GCancellable *cancellable);
void fd_recording_free (FdRecording *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdRecording, fd_recording_free)
