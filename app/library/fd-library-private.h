/* What the library's files share. */

#pragma once

#include "library/fd-library.h"

/* Holds what can be restored, under the file names that it had. Further versions of one name go into the
 * subfolders 1, 2 and so on, so the highest number has the latest. */
#define FD_REMOVED_FOLDER "removed"

/* Holds HASH.flametrace for each trace that a comparison refers to: a second link to the same file. */
#define FD_KEPT_FOLDER "kept"

/* `name` is valid. A NULL `subfolder` is that of the kind. */
char *fd_library_path (const char *subfolder, FdStoredKind kind, const char *name);

/* While it lives, no other thread or process changes the library. The system frees it if we are killed. */
typedef struct FdLibraryLock FdLibraryLock;

FdLibraryLock *fd_library_lock (GError **error);
void fd_library_unlock (FdLibraryLock *self);

/* The first of "NAME_001" and so on that is free. */
char *fd_library_number_name (FdStoredKind kind, const char *name);

/* The rest need the lock. */

/* The name that `flags` lead to. If that replaces something, it can be restored afterwards. */
char *fd_library_claim_name (FdStoredKind kind, const char *name, FdSaveFlags flags, GError **error);

/* Deletes what was removed long ago, what a killed writer left, and data that nothing refers to. */
void fd_library_tidy (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdLibraryLock, fd_library_unlock)
