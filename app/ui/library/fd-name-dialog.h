#pragma once

#include "ui/library/fd-chore.h"

/* Asks for the name and notes of something that is in the library, or about to be. */
#define FD_TYPE_NAME_DIALOG (fd_name_dialog_get_type ())
G_DECLARE_FINAL_TYPE (FdNameDialog, fd_name_dialog, FD, NAME_DIALOG, AdwWindow)

typedef enum {
  FD_ASK_TO_SAVE, /* A trace. A name that is taken may be replaced, or get more runs. */
  FD_ASK_FOR_NAME,
  FD_ASK_FOR_NOTES,
} FdNameQuestion;

/* Takes `chore`, whose `name` and `notes` are shown and then hold the answers, with `flags` and `adds_runs`.
 * Unless the user cancels, it is started. */
void fd_name_dialog_present (gpointer panel, FdNameQuestion question, FdChore *chore);
