#pragma once

#include <gtk/gtk.h>

/* `x` is in the widget that the files were dropped on. There is at least one path. */
typedef void (*FdDroppedFunc) (gpointer receiver, const char *const *paths, double x);

/* Has `widget` take files for `receiver`, which is a widget that lives as long. The controller is borrowed,
 * and its signals tell where a drag is. */
GtkDropTargetAsync *fd_accept_files (GtkWidget *widget, gpointer receiver, FdDroppedFunc dropped);

/* What a handler of "drag-enter" or "drag-motion" returns. */
GdkDragAction fd_drop_choose_action (GdkDrop *drop);
