#pragma once

#include "library/fd-library.h"
#include "record/fd-profiler.h"

#define FD_MAX_RUNS 1000

/* What to record and where to keep it. The command's flags and the dialog both fill this in. */
typedef struct {
  GStrv commands[FD_N_SIDES]; /* After's is NULL unless two programs take turns. */
  char *folder;               /* Where they run. */
  gboolean repeats_input;     /* Our standard input is a file, which every run reads from its start. */
  const FdProfiler *profiler;
  FdUnwinding unwinding;
  guint n_runs; /* Of each command. */

  char *name;              /* In the library; NULL for one that is made from the program's. */
  FdSaveFlags if_taken;    /* What to do if something has `name` already. */
  char *file;              /* Where to save instead of the library, or NULL. */
  gboolean with_originals; /* They go into `file` too. */
} FdRecordPlan;

/* Has the default profiler and the current folder, and no command yet. */
FdRecordPlan *fd_record_plan_new (void);
void fd_record_plan_free (FdRecordPlan *self);

static inline guint
fd_record_plan_count_sides (const FdRecordPlan *self)
{
  return self->commands[FD_AFTER] ? 2 : 1;
}

/* Finds all that would stop the plan and can be known without running anything. */
gboolean fd_record_plan_check (const FdRecordPlan *self, GError **error);

/* What a side's trace is called, unless that name is taken. */
char *fd_record_plan_name_side (const FdRecordPlan *self, FdSide side);

/* As in "Run 2 of 5: ./bench", for a run that counts from 0. */
char *fd_record_plan_describe_run (const FdRecordPlan *self, FdSide side, guint run);

/* Fails where no program can be recorded at all. */
gboolean fd_record_check_possible (GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdRecordPlan, fd_record_plan_free)
