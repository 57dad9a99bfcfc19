#pragma once

#include "library/fd-library-entry.h"

/* A place in the sidebar's list. It stays the same object while its trace or comparison is renamed or
 * amended, and emits "changed", so that the selection and the focus stay too. */
#define FD_TYPE_LIBRARY_ITEM (fd_library_item_get_type ())
G_DECLARE_FINAL_TYPE (FdLibraryItem, fd_library_item, FD, LIBRARY_ITEM, GObject)

/* Only these functions change it. */
struct _FdLibraryItem {
  GObject parent_instance;

  FdLibraryEntry *entry;
  gboolean is_baseline;
  gboolean is_first; /* Of those of its kind that are shown. */
};

/* `baseline` is the name of the pinned trace, or NULL. */
FdLibraryItem *fd_library_item_new (FdLibraryEntry *entry, const char *baseline);
void fd_library_item_update (FdLibraryItem *self, FdLibraryEntry *entry, const char *baseline);
void fd_library_item_set_first (FdLibraryItem *self, gboolean is_first);

/* The item at that place in a list of them, borrowed; NULL past the end. */
FdLibraryItem *fd_library_item_at (gpointer list, guint position);
