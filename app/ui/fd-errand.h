#pragma once

#include "ui/fd-panel.h"

/* Work that writes something for the user, such as a save or an export. Errands are done one after another,
 * off the main thread, and the program does not end before they are. One that fails becomes the error of its
 * panel's session. */
typedef struct {
  gpointer data;
  GDestroyNotify free_data;
  gboolean (*work) (gpointer data, GError **error);

  /* Called on the main thread after a success, unless the panel has left its window. */
  void (*done) (gpointer data, FdPanel *panel);

  const char *waiting; /* Or NULL. It is shown while the work lasts, if that is long, and is not copied. */
} FdErrand;

void fd_errand_start (gpointer panel, FdErrand errand);
