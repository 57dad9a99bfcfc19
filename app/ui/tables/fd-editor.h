#pragma once

#include <gtk/gtk.h>

/* Opens a file in the desktop's text editor, at that line if the editor is one whose way of saying so we
 * know. `path` is absolute. `parent` is any widget of a window. */
gboolean fd_open_in_editor (gpointer parent, const char *path, guint line, GError **error);
