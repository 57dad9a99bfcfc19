#pragma once

#include "history/fd-history-record.h"
#include "ui/record/fd-interval-chart.h"

/* A recording on a thread of its own, which the main thread polls. */
#define FD_TYPE_RECORD_JOB (fd_record_job_get_type ())
G_DECLARE_FINAL_TYPE (FdRecordJob, fd_record_job, FD, RECORD_JOB, GObject)

/* Takes the plan, and the texts of `commits`. `baseline` is the path of a trace to compare with, or NULL. The
 * application goes on until the job has saved its runs and cleaned up, even if a signal asks it to end. */
FdRecordJob *fd_record_job_start (FdRecordPlan *plan, const FdCommitPlan *commits, const char *baseline);
void fd_record_job_stop (FdRecordJob *self);

/* What is being done, for people, and how much of all the runs is behind. */
char *fd_record_job_dup_status (FdRecordJob *self, double *fraction);

/* The FdInterval of each round that has one, and the latest in words; that is NULL if there are none. */
GArray *fd_record_job_dup_intervals (FdRecordJob *self, char **estimate);

/* The traces to show, if a round has ended since the last call; or NULL. */
FdDocument *fd_record_job_take_rounds (FdRecordJob *self);

/* The whole lines that the program has printed since the last call; of a flood, only the latest. */
GBytes *fd_record_job_take_output (FdRecordJob *self);

gboolean fd_record_job_is_bisect (FdRecordJob *self);
gboolean fd_record_job_is_done (FdRecordJob *self);

/* Once it is done. Either may be NULL; after a failure, the runs before it may have been saved. */
const FdSavedRecording *fd_record_job_get_saved (FdRecordJob *self);
const GError *fd_record_job_get_failure (FdRecordJob *self);

/* What a bisection that ran to its end has found, for people; otherwise NULL. */
const char *fd_record_job_get_answer (FdRecordJob *self);
