#pragma once

#include <gio/gio.h>

/* How the name of a file that is still being written begins. */
#define FD_STAGED_PREFIX ".flamediff-"

/* A file that is written under a hidden name and appears whole, or not at all. Its name need not be known
 * until it is complete. */
typedef struct {
  char *path; /* NULL once it has been put in place. */
  GOutputStream *stream;
} FdStagedFile;

/* `folder` must be on the file system where the file is to end up. Only this user may read the file. */
FdStagedFile *fd_staged_file_new (const char *folder, GError **error);
FdStagedFile *fd_staged_file_new_beside (const char *path, GError **error);

/* Deletes the file unless it was put in place. */
void fd_staged_file_free (FdStagedFile *self);

/* Replaces whatever is at `path`. */
gboolean fd_staged_file_commit (FdStagedFile *self, const char *path, GError **error);

/* Gives a file a second name, or where that cannot be done, a copy. Replaces what is at `to`. */
gboolean fd_link_or_copy (const char *from, const char *to, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdStagedFile, fd_staged_file_free)

typedef gboolean (*FdWriteFunc) (GOutputStream *out, gconstpointer data, GError **error);

/* Writes a file whole or not at all: until `write` has succeeded and its bytes are on the disk, what was at
 * `path` stays as it is. The error names the file. */
gboolean fd_write_atomically (const char *path, FdWriteFunc write, gconstpointer data, GError **error);
