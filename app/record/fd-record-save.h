#pragma once

#include "record/fd-recording.h"
#include "store/fd-document.h"

/* Where a recording went. */
typedef struct {
  char *path;
  char *summary; /* A sentence for people. */
} FdSavedRecording;

/* Saves the rounds that count, of which there are some, as a comparison or a trace. An unfinished recording
 * replaces nothing: it gets a numbered name, or goes to the library if its file exists. */
FdSavedRecording *fd_recording_save (const FdRecording *self, const FdRecordPlan *plan, GError **error);
void fd_saved_recording_free (FdSavedRecording *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdSavedRecording, fd_saved_recording_free)
