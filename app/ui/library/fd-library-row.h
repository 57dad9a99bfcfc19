#pragma once

#include "ui/library/fd-library-watcher.h"

#include <gtk/gtk.h>

/* One saved trace or comparison in the sidebar, under a heading if it is the first of its kind. It has the
 * actions "row.*", and asks the list around it for "entries.open" and "entries.remove". */
#define FD_TYPE_LIBRARY_ROW (fd_library_row_get_type ())
G_DECLARE_FINAL_TYPE (FdLibraryRow, fd_library_row, FD, LIBRARY_ROW, GtkBox)

/* Both may be NULL. */
void fd_library_row_set_item (FdLibraryRow *self, FdLibraryItem *item);
FdLibraryItem *fd_library_row_get_item (FdLibraryRow *self);
