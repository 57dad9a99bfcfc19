#pragma once

#include "formats/fd-progress.h"

typedef struct FdJob FdJob;

typedef struct {
  /* Runs on another thread. It reads the job's data, and leaves a result or an error in the job. */
  void (*work) (FdJob *job);

  /* Or NULL. Runs on the main thread, unless the job was abandoned or its owner has left its window. */
  void (*done) (gpointer owner, FdJob *job);
  GDestroyNotify free_data, free_result; /* Or NULL. */

  /* Jobs that write something for the user run in turn, and the program does not end before they do. */
  gboolean writes;

  /* Or NULL. While the work lasts, if that is long, the owner's window shows this and how far it has got. */
  const char *title;
  gboolean can_cancel;
} FdJobKind;

struct FdJob {
  gpointer data;
  gpointer result; /* `done` may steal it. */
  GError *error;
  FdProgress *progress;
};

/* Takes `data`, and holds on to `owner`, which is a GObject or NULL. Unless `slot` is NULL, it is a field of
 * the owner that points to the job for as long as that runs; a job that was in it is abandoned. */
void fd_job_start (FdJob **slot, gpointer owner, const FdJobKind *kind, gpointer data);

/* Asks the job in the slot, if any, to stop, and empties the slot. */
void fd_job_abandon (FdJob **slot);
