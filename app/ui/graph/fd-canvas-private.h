#pragma once

#include "render/fd-painter.h"
#include "ui/graph/fd-canvas.h"

struct _FdCanvas {
  FdPanel parent_instance;

  GtkWidget *area;
  GtkWidget *scrollbar;
  GtkAdjustment *scroll; /* Pixels from the top, as the bar shows it. */
  GtkWidget *menu;
  GtkWidget *card;

  FdLayout *layout;        /* NULL while nothing is open or there is no room. */
  gboolean root_at_bottom; /* As `scroll` was last set up. */

  gboolean has_pointer;
  double pointer_x, pointer_y;
  double dragged_x, dragged_y; /* How far the drag had got at its last step. */
  gboolean is_dragging;
  double pinched;
};

/* NULL where there is no frame. */
const FdBox *fd_canvas_box_at (FdCanvas *self, double x, double y);
void fd_canvas_scroll_by (FdCanvas *self, double pixels);

/* fd-canvas-input.c */
void fd_canvas_class_bind_input (GtkWidgetClass *widget_class);
