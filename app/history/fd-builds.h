#pragma once

#include "record/fd-recording.h"

/* Two checkouts of the user's repository in the cache folder, one for each side of a recording. Builds are
 * kept for as long as they can be trusted. Every call blocks. */
typedef struct FdBuilds FdBuilds;

/* `plan` has the user's command and folder, and must outlive the result. `build` is a shell command, or NULL
 * if the user gave none. It fails now if recording the first `n_sides` checkouts would after any build. */
FdBuilds *fd_builds_open (const FdRecordPlan *plan, const char *build, guint n_sides, GError **error);
void fd_builds_free (FdBuilds *self);

/* The top of the user's repository, and the folder that holds both checkouts. */
const char *fd_builds_get_repository (const FdBuilds *self);
const char *fd_builds_get_folder (const FdBuilds *self);
const char *fd_builds_get_tree (const FdBuilds *self, FdSide side);

/* The shell command that builds. */
const char *fd_builds_get_command (const FdBuilds *self);

/* The full hash of a revision in the user's repository. */
char *fd_builds_resolve (const FdBuilds *self, const char *revision, GError **error);

/* Checks out and builds a commit, or for NULL the working tree as it is. A build that fails does so with
 * G_SPAWN_EXIT_ERROR. */
gboolean fd_builds_make (FdBuilds *self, FdSide side, const char *commit, const FdRecordWatcher *watcher,
                         GCancellable *cancellable, GError **error);

/* The user's plan, for what has been built last. It is borrowed. */
FdRecordPlan *fd_builds_get_plan (const FdBuilds *self);

/* Names the sides of a recording by that plan after their commits, and records those. */
void fd_builds_describe (const FdBuilds *self, FdRecording *recording);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdBuilds, fd_builds_free)
