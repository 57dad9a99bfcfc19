#pragma once

#include <glib.h>

/* Splits a typed command into words, with a shell's quotes and its ~. No shell will see them, so what only
 * a shell could do, such as a pipe, is refused. */
GStrv fd_command_line_split (const char *line, GError **error);

/* The reverse, with quotes only where they are needed. */
char *fd_command_line_join (const char *const *words);

/* An absolute path for a typed one, which may begin with ~. */
char *fd_command_line_resolve_path (const char *path);
