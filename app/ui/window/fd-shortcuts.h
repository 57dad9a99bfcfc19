#pragma once

#include <gtk/gtk.h>

void fd_shortcuts_bind (GtkWidgetClass *window_class);

/* Lists the keys. GtkShortcutsWindow would not fit a narrow screen. */
void fd_shortcuts_present (GtkWindow *parent);
