#pragma once

#include "record/fd-recording.h"
#include "store/fd-document.h"

/* Where a recording went. */
typedef struct {
  char *path;
  char *summary; /* A sentence for people. */
} FdSavedRecording;

/* Saves the runs that were finished, of which there are some: as a comparison if
 * both sides have runs, and otherwise as a trace. An unfinished recording never replaces anything in the
 * library. */
FdSavedRecording *fd_recording_save (const FdRecording *self, const FdRecordPlan *plan, GError **error);
void fd_saved_recording_free (FdSavedRecording *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdSavedRecording, fd_saved_recording_free)
