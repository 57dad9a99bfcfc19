#pragma once

#include "model/fd-trace.h"

#include <gio/gio.h>

/* Finds the source file that a trace calls `name`, which may be a URL or a path on another machine.
 *
 * The user's `folders` come first: in each, the file whose path has the longest end in common with the
 * name. Then the name as it stands, and then the folders that the trace was recorded in and read from.
 * Returns an absolute path, or NULL. It blocks, and never uses the network. */
char *fd_code_file_find (const char *name, const char *const *folders, const FdTrace *trace);

/* Within the user's cache folder, each repository has a folder here, with a checkout for each side. */
#define FD_BUILDS_FOLDER "flamediff/builds"

/* The file that the user would edit: `path`, unless that is in one of those checkouts, which the next
 * recording overwrites. Then it is the one in the user's repository, or NULL. */
char *fd_code_file_find_editable (const char *path, const FdTrace *trace);

/* A trace can name any file, so this refuses all but regular files that hold a moderate amount of text. */
#define FD_LARGEST_CODE_FILE (16 << 20)
GBytes *fd_code_file_read (const char *path, GError **error);

/* The lines, without their ends, as valid UTF-8. */
GPtrArray *fd_code_split_lines (GBytes *text);
