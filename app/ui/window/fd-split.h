#pragma once

#include <gtk/gtk.h>

#define FD_TYPE_SPLIT (fd_split_get_type ())
G_DECLARE_FINAL_TYPE (FdSplit, fd_split, FD, SPLIT, GtkWidget)

/* Where the content is left less than this, the sidebar is shown only on request. Elsewhere it follows its
 * setting. */
void fd_split_set_wanted_width (FdSplit *self, int width);

/* Whether the content would be left less than that. */
gboolean fd_split_is_crowded (FdSplit *self);
