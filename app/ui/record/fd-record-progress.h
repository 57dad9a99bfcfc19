#pragma once

#include "ui/record/fd-record-job.h"

#include <adwaita.h>

/* The page of the Record dialog that shows how a job is going or has ended, and the program's output. */
#define FD_TYPE_RECORD_PROGRESS (fd_record_progress_get_type ())
G_DECLARE_FINAL_TYPE (FdRecordProgress, fd_record_progress, FD, RECORD_PROGRESS, AdwBin)

void fd_record_progress_clear (FdRecordProgress *self);
void fd_record_progress_update (FdRecordProgress *self, FdRecordJob *job);

/* Adds a sentence to what is said about the end. */
void fd_record_progress_add_remark (FdRecordProgress *self, const char *remark);
