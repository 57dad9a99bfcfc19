#pragma once

#include <gio/gio.h>

/* When a file was last modified, in microseconds since 1970; or 0. */
gint64 fd_file_date (const char *path);

/* A text that changes whenever the file at `path` does; NULL if there is none. */
char *fd_file_stamp (const char *path);

gboolean fd_is_same_file (const char *first, const char *second);

/* What follows `folder` in `path`, as "" or "/name"; NULL if the path is elsewhere. */
const char *fd_path_beneath (const char *folder, const char *path);

/* `path` if it exists, or the zip that it leads through, as "runs.zip/first.folded" does; or NULL. */
char *fd_find_file_of_path (const char *path);

/* Renames a file, and waits until that is on the disk. */
gboolean fd_move_durably (const char *from, const char *to, GError **error);

/* With all that is in it. Links are not followed. */
void fd_remove_folder (const char *path);

/* Sets `error` from errno, naming `path` unless that is NULL, and returns FALSE. */
gboolean fd_fail_with_errno (const char *path, GError **error);

/* Puts the path before an error's message. */
void fd_prefix_error_with_path (GError **error, const char *path);
