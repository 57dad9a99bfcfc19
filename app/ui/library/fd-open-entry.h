#pragma once

#include "library/fd-library-entry.h"
#include "ui/session/fd-session.h"

/* Call it once, before the session opens anything. */
void fd_open_entry_follow (FdSession *session);

/* The saved comparison that is open, as it was when it was opened; or NULL. */
FdLibraryEntry *fd_open_entry_get_comparison (FdSession *session);

/* Says that `document` has been saved as `entry`. Nothing happens if other traces are open by now. */
void fd_open_entry_adopt (FdSession *session, const FdDocument *document, FdLibraryEntry *entry);

gboolean fd_open_entry_is_side (FdSession *session, const FdLibraryEntry *entry, FdSide side);

/* Whether opening `entry` would bring nothing new. */
gboolean fd_open_entry_is_all (FdSession *session, const FdLibraryEntry *entry);
