#pragma once

#include <adwaita.h>

/* `parent` is any widget of a window. */

typedef enum {
  FD_CHOOSE_FILES,
  FD_CHOOSE_FILE,
  FD_CHOOSE_FOLDER,
  FD_CHOOSE_NEW_FILE,
} FdChoice;

/* Not called if the user cancels or `parent` is gone. */
typedef void (*FdChosenFunc) (GtkWidget *parent, const char *const *paths);

/* `name` is the one suggested for a new file, or NULL. */
void fd_choose (gpointer parent, FdChoice choice, const char *title, const char *name, FdChosenFunc chosen);

void fd_show_about (gpointer parent);
void fd_show_uri (gpointer parent, const char *uri);

/* Opens the folder in the file manager, with the file selected if that can be done. */
void fd_show_in_files (gpointer parent, const char *path);
