#pragma once

#include "library/fd-library-entry.h"

#include <adwaita.h>

/* Chooses what a recording is compared with: nothing, a second command, a commit, or a saved trace. It lists
 * the library whenever it comes on screen, and emits "changed" when the choice does. */
#define FD_TYPE_COMPARE_ROW (fd_compare_row_get_type ())
G_DECLARE_FINAL_TYPE (FdCompareRow, fd_compare_row, FD, COMPARE_ROW, AdwComboRow)

gboolean fd_compare_row_wants_command (FdCompareRow *self);
gboolean fd_compare_row_wants_commit (FdCompareRow *self);

/* The saved trace that is chosen, or NULL. */
const FdLibraryEntry *fd_compare_row_get_baseline (FdCompareRow *self);

/* Chooses the saved trace at `path`, if nothing is chosen. Returns whether it did. */
gboolean fd_compare_row_offer (FdCompareRow *self, const char *path);
