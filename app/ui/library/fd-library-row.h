#pragma once

#include "ui/library/fd-library-watcher.h"

#include <gtk/gtk.h>

#define FD_TYPE_LIBRARY_ROW (fd_library_row_get_type ())
G_DECLARE_FINAL_TYPE (FdLibraryRow, fd_library_row, FD, LIBRARY_ROW, GtkBox)

/* Both may be NULL. */
void fd_library_row_set_item (FdLibraryRow *self, FdLibraryItem *item);
FdLibraryItem *fd_library_row_get_item (FdLibraryRow *self);
