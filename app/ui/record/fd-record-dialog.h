#pragma once

#include "library/fd-library-entry.h"
#include "ui/fd-panel.h"

/* Records a command, and opens the result in a session. Closing it stops the recording and only hides it,
 * so that its choices are there the next time. */
#define FD_TYPE_RECORD_DIALOG (fd_record_dialog_get_type ())
G_DECLARE_FINAL_TYPE (FdRecordDialog, fd_record_dialog, FD, RECORD_DIALOG, AdwWindow)

FdRecordDialog *fd_record_dialog_new (GtkWindow *parent);

/* What is recorded opens in that session: as that side, or with FD_N_SIDES in place of all. */
void fd_record_dialog_present (FdRecordDialog *self, FdSession *session, FdSide side);

/* Makes it a dialog for bisecting, for good: see fd_record_form_suggest_bisect(). Nothing runs yet. */
void fd_record_dialog_present_bisect (FdRecordDialog *self, FdSession *session, const FdLibraryEntry *point,
                                      const char *older, const char *newer);
