/* A row above the library that holds what a click there displaced and no file has, until it is open again. */

#pragma once

#include "open/fd-open.h"
#include "ui/fd-panel.h"

#define FD_TYPE_UNSAVED_ROW (fd_unsaved_row_get_type ())
G_DECLARE_FINAL_TYPE (FdUnsavedRow, fd_unsaved_row, FD, UNSAVED_ROW, FdPanel)

/* Takes `document`. */
GtkWidget *fd_unsaved_row_new (FdDocument *document);
