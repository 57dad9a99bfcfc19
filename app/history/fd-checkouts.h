#pragma once

#include "record/fd-recording.h"

/* Two checkouts of the user's repository in the cache folder, one for each side of a recording. They borrow
 * its objects and write nothing to it. Builds are kept, so the next one is incremental. Every call blocks. */
typedef struct FdCheckouts FdCheckouts;

/* `plan` has the user's command and folder, and must outlive the result. `build` is a shell command. */
FdCheckouts *fd_checkouts_open (const FdRecordPlan *plan, const char *build, GError **error);
void fd_checkouts_free (FdCheckouts *self);

/* The top of the user's repository, and the folder that holds both checkouts. */
const char *fd_checkouts_get_repository (const FdCheckouts *self);
const char *fd_checkouts_get_folder (const FdCheckouts *self);
const char *fd_checkouts_get_tree (const FdCheckouts *self, FdSide side);

/* The full hash of a revision in the user's repository. */
char *fd_checkouts_resolve (const FdCheckouts *self, const char *revision, GError **error);

/* Checks out and builds a commit, or for NULL the working tree as it is. A build that fails does so with
 * G_SPAWN_EXIT_ERROR. */
gboolean fd_checkouts_build (FdCheckouts *self, FdSide side, const char *commit,
                             const FdRecordWatcher *watcher, GCancellable *cancellable, GError **error);

/* The user's plan, for the first `n_sides` checkouts. */
FdRecordPlan *fd_checkouts_new_plan (const FdCheckouts *self, guint n_sides);

/* Names the sides of a recording by such a plan after their commits, and records those. */
void fd_checkouts_describe (const FdCheckouts *self, FdRecording *recording);

/* Opens the checkouts, and builds `revision` in Before's and the working tree in After's. */
FdCheckouts *fd_checkouts_open_since (const FdRecordPlan *plan, const char *build, const char *revision,
                                      const FdRecordWatcher *watcher, GCancellable *cancellable,
                                      GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdCheckouts, fd_checkouts_free)
