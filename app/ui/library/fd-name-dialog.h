#pragma once

#include "library/fd-library-entry.h"

#include <adwaita.h>

#define FD_TYPE_NAME_DIALOG (fd_name_dialog_get_type ())
G_DECLARE_FINAL_TYPE (FdNameDialog, fd_name_dialog, FD, NAME_DIALOG, AdwWindow)

typedef enum {
  FD_ASK_TO_SAVE, /* A trace. A name that is taken may be replaced, or get more runs. */
  FD_ASK_FOR_NAME,
  FD_ASK_FOR_NOTES,
} FdNameQuestion;

typedef struct {
  FdLibraryEntry *entry; /* What has the name now, or NULL. */
  char *name;
  char *notes;
  FdSaveFlags flags;
  gboolean adds_runs;
} FdNaming;

/* Shows `naming`, puts the answers into it and hands it to `accepted`. If the user cancels, it is handed to
 * `discard`. `parent` is any widget of a window. */
void fd_name_dialog_present (gpointer parent, FdNameQuestion question, FdNaming *naming,
                             void (*accepted) (gpointer parent, FdNaming *naming), GDestroyNotify discard);
