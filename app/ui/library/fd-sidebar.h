#pragma once

#include "library/fd-library-entry.h"
#include "ui/fd-panel.h"

/* The saved comparisons and traces. It gives its window the actions "library.*". */
#define FD_TYPE_SIDEBAR (fd_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (FdSidebar, fd_sidebar, FD, SIDEBAR, FdPanel)

/* Rows come and go, so their work is done in the name of the sidebar that they are in. */
FdSidebar *fd_sidebar_around (gpointer widget);

gboolean fd_sidebar_shows_as (FdSidebar *self, const FdLibraryEntry *entry, FdSide side);

/* Whether opening `entry` would bring nothing new. */
gboolean fd_sidebar_shows_only (FdSidebar *self, const FdLibraryEntry *entry);

/* Call it before replacing what is open. If that is in no file, it then gets a row to come back by. */
void fd_sidebar_set_aside (FdSidebar *self);
