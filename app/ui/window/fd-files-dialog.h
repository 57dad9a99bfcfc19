/* Asks what several files are, when loading could not tell. */

#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_FILES_DIALOG (fd_files_dialog_get_type ())
G_DECLARE_FINAL_TYPE (FdFilesDialog, fd_files_dialog, FD, FILES_DIALOG, AdwMessageDialog)

/* `question` is an FD_FILES_ERROR. */
void fd_files_dialog_present (GtkWindow *parent, FdSession *session, const GError *question);
