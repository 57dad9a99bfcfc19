#pragma once

#include "library/fd-library.h"
#include "record/fd-profiler.h"
#include "verdict/fd-certainty.h"

#define FD_MAX_RUNS 1000
#define FD_USUAL_BUDGET (30 * G_TIME_SPAN_SECOND)

/* What to record, for how long, and where to keep it. The command's flags and the dialog both fill this in.
 */
typedef struct {
  GStrv commands[FD_N_SIDES];   /* After's is NULL unless two programs are compared. */
  char *folders[FD_N_SIDES];    /* Where they run. After's is NULL if it is the same. */
  const char *const *variables; /* As in FdChildSetup, and static; or NULL. */
  gboolean repeats_input;       /* Our standard input is a file, which every run reads from its start. */
  gboolean together;            /* The two run at once on one processor, instead of taking turns. */
  const FdProfiler *profiler;
  FdUnwinding unwinding;

  /* What an earlier recording of the same commands settled on, so that no round is spent on that or on
   * warming up. Otherwise all is 0. */
  FdProfilerSettings settings;

  guint n_runs; /* Of each command; or 0 to go on until the verdict is certain, */
  GTimeSpan
      budget; /* or this is spent. With 0, a comparison gets FD_USUAL_BUDGET, and a lone command none. */
  FdTrace *baseline; /* What a lone command is compared with, or NULL. */
  FdQuery *query;    /* What the verdict is about. */
  double limit;      /* The growth that a gate will allow, as a share; or FD_NO_LIMIT. */

  /* Where commits are compared: the user's repository, and each side's checkout of it. They are borrowed. */
  const char *repository;
  const char *checkouts[FD_N_SIDES];

  char *name;              /* In the library; NULL for one that is made from the program's. */
  FdSaveFlags if_taken;    /* What to do if something has `name` already. */
  char *file;              /* Where to save instead of the library, or NULL. */
  gboolean with_originals; /* They go into `file` too. */
} FdRecordPlan;

/* Has the default profiler and the current folder, and no command yet. */
FdRecordPlan *fd_record_plan_new (void);
FdRecordPlan *fd_record_plan_copy (const FdRecordPlan *self);
void fd_record_plan_free (FdRecordPlan *self);

static inline guint
fd_record_plan_count_sides (const FdRecordPlan *self)
{
  return self->commands[FD_AFTER] ? 2 : 1;
}

/* Finds all that would stop the plan and can be known without running anything. The second is for
 * programs that have yet to be built. */
gboolean fd_record_plan_check (const FdRecordPlan *self, GError **error);
gboolean fd_record_plan_check_unbuilt (const FdRecordPlan *self, GError **error);

/* What a side's trace is called, unless that name is taken. */
char *fd_record_plan_name_side (const FdRecordPlan *self, FdSide side);

const char *fd_record_plan_get_folder (const FdRecordPlan *self, FdSide side);

/* Fails where no program can be recorded at all. */
gboolean fd_record_check_possible (GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdRecordPlan, fd_record_plan_free)
