#pragma once

#include "render/fd-painter.h"

#include <gtk/gtk.h>

/* Its owner fills in the first four, and reads the next three. Distances and points are in pixels. */
typedef struct {
  gpointer owner;
  void (*pan) (gpointer owner, double dx, double dy);
  void (*magnify) (gpointer owner, double factor, FdPoint pivot);
  void (*hover) (gpointer owner); /* Something else may be under the pointer. */

  gboolean has_pointer;
  FdPoint pointer;
  gboolean is_dragging;

  FdPoint dragged; /* How far the drag had got at its last step. */
  double pinched;
} FdSteering;

/* It must last as long as `area`. */
void fd_steering_attach (FdSteering *self, GtkWidget *area);
