#pragma once

#include "ui/library/fd-library-item.h"

#include <gio/gio.h>

/* Keeps a list in step with the library's folders, whoever changes them, and emits "listed" each time that
 * the list may have changed. */
#define FD_TYPE_LIBRARY_WATCHER (fd_library_watcher_get_type ())
G_DECLARE_FINAL_TYPE (FdLibraryWatcher, fd_library_watcher, FD, LIBRARY_WATCHER, GObject)

/* FdLibraryItem: the comparisons and then the traces, each newest first. It is borrowed. */
GListModel *fd_library_watcher_get_items (FdLibraryWatcher *self);

/* Why the library could not be listed, or NULL. */
const char *fd_library_watcher_get_problem (FdLibraryWatcher *self);

/* Lists the library again, soon. */
void fd_library_watcher_refresh (FdLibraryWatcher *self);
