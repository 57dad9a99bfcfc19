#pragma once

#include <gtk/gtk.h>

/* Lists the keys. GtkShortcutsWindow would not fit a narrow screen. */
void fd_shortcuts_dialog_present (GtkWindow *parent);
