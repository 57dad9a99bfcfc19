#pragma once

#include <gio/gio.h>

typedef gboolean (*FdWriteFunc) (GOutputStream *out, gconstpointer data, GError **error);

/* Writes a file whole or not at all: until `write` has succeeded and its bytes are on the disk, what was at
 * `path` stays as it is. The error names the file. */
gboolean fd_write_atomically (const char *path, FdWriteFunc write, gconstpointer data, GError **error);
