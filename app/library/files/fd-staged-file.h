#pragma once

#include "formats/input/fd-input.h"

/* How the name of a file that is still being written begins. */
#define FD_STAGED_PREFIX ".flamediff-"

/* A file that is written under a hidden name and appears whole, or not at all. Unlike with
 * fd_write_atomically(), its name is chosen only once it is complete. */
typedef struct {
  char *path; /* NULL once it has been put in place. */
  GOutputStream *stream;
} FdStagedFile;

/* `folder` must be on the file system where the file is to end up. */
FdStagedFile *fd_staged_file_new (const char *folder, GError **error);
FdStagedFile *fd_staged_file_new_beside (const char *path, GError **error);

/* For a file that will never be put in place, and that only this user may read. */
FdStagedFile *fd_staged_file_new_private (GError **error);

/* Deletes the file unless it was put in place. */
void fd_staged_file_free (FdStagedFile *self);

/* Writes all that is left of `input`. */
gboolean fd_staged_file_fill (FdStagedFile *self, FdInput *input, GError **error);

/* Replaces whatever is at `path`. */
gboolean fd_staged_file_commit (FdStagedFile *self, const char *path, GError **error);

/* Renames a file, and waits until that is on the disk. */
gboolean fd_move_durably (const char *from, const char *to, GError **error);

/* Sets `error` from errno, naming `path` unless that is NULL, and returns FALSE. */
gboolean fd_fail_with_errno (const char *path, GError **error);

/* Puts the path before an error's message. */
void fd_prefix_error_with_path (GError **error, const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdStagedFile, fd_staged_file_free)
