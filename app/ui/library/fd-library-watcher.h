#pragma once

#include "library/fd-library-entry.h"
#include "ui/fd-job.h"

#include <gio/gio.h>

#define FD_TYPE_LIBRARY_WATCHER (fd_library_watcher_get_type ())
G_DECLARE_FINAL_TYPE (FdLibraryWatcher, fd_library_watcher, FD, LIBRARY_WATCHER, GObject)

/* FdLibraryItem: the benchmarks, the comparisons and the other traces, each newest first. It is borrowed. */
GListModel *fd_library_watcher_get_items (FdLibraryWatcher *self);

/* A benchmark's points, as from fd_history_list_points(); or NULL. They are borrowed. */
GPtrArray *fd_library_watcher_get_points (FdLibraryWatcher *self, const char *benchmark);

/* Why the library could not be listed, or NULL. */
const char *fd_library_watcher_get_problem (FdLibraryWatcher *self);

/* Lists the library again, soon. */
void fd_library_watcher_refresh (FdLibraryWatcher *self);

/* A place in the sidebar's list. It stays the same object while its trace or comparison is renamed or
 * amended, and emits "changed", so that the selection and the focus stay too. */
#define FD_TYPE_LIBRARY_ITEM (fd_library_item_get_type ())
G_DECLARE_FINAL_TYPE (FdLibraryItem, fd_library_item, FD, LIBRARY_ITEM, GObject)

/* Only the watcher and the function below change it. */
struct _FdLibraryItem {
  GObject parent_instance;

  FdLibraryEntry *entry; /* A benchmark is stood for by the point that was saved last, */
  GPtrArray *points;     /* and only it has these. */
  double last_growth;    /* As from fd_history_find_last_growth(); NAN while `judging` works it out. */
  FdJob *judging;
  gboolean is_baseline; /* It, or one of its points. */
  gboolean is_first;    /* Of those of its kind that are shown. */
};

typedef enum {
  FD_SECTION_BENCHMARKS,
  FD_SECTION_COMPARISONS,
  FD_SECTION_TRACES,
} FdLibrarySection;

FdLibrarySection fd_library_section_of (const FdLibraryEntry *entry);

void fd_library_item_set_first (FdLibraryItem *self, gboolean is_first);

/* The item at that place in a list of them, borrowed; NULL past the end. */
FdLibraryItem *fd_library_item_at (gpointer list, guint position);
