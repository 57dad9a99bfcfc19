#pragma once

#include "ui/library/fd-chore.h"

/* Writes how a saved comparison is being looked at back to its file, so that it reopens as it was left. It
 * shows nothing. */
#define FD_TYPE_COMPARISON_KEEPER (fd_comparison_keeper_get_type ())
G_DECLARE_FINAL_TYPE (FdComparisonKeeper, fd_comparison_keeper, FD, COMPARISON_KEEPER, FdPanel)

/* The saved comparison that is open, as it was when it was opened; or NULL. */
FdLibraryEntry *fd_comparison_keeper_get_entry (FdComparisonKeeper *self);

/* Says that `document` has been saved as `entry`. Nothing happens if other traces are open by now. */
void fd_comparison_keeper_adopt (FdComparisonKeeper *self, const FdDocument *document, FdLibraryEntry *entry);
