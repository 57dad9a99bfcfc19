#pragma once

#include "record/fd-child.h"
#include "record/fd-record-plan.h"

/* One run of each of a plan's commands. */
typedef struct {
  const FdRecordPlan *plan;
  FdProfilerSettings *settings;
  const char *folder; /* For the profiler's files. */
  guint number;       /* From 0. It decides who goes first, and on which processor. */
  gboolean together;
  void (*run_started) (FdSide side, gpointer data);
  FdOutputFunc output;
  gpointer data;

  FdProfile *runs[FD_N_SIDES];
  FdUsage usage[FD_N_SIDES];
} FdRound;

/* Blocks, while running the thread's default main context. */
gboolean fd_round_run (FdRound *self, GCancellable *cancellable, GError **error);
void fd_round_clear (FdRound *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FdRound, fd_round_clear)
