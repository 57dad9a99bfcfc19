#pragma once

#include "ui/calls/fd-detail-view.h"

struct _FdDetailView {
  AdwBin parent_instance;

  GtkWidget *area;
  GtkWidget *bars[2];        /* By GtkOrientation. */
  GtkAdjustment *scrolls[2]; /* Pixels on screen, from the scene's corner. */
  GtkWidget *card;

  FdDetail *detail;
  FdScene *scene;           /* NULL while there is no detail or no room. */
  const FdPalette *palette; /* The scene's. */
  double scale;
  gboolean was_moved; /* By the user, since the subject changed. */
  FdId marked;
  const FdSpot *hovered;
  const FdSpot *cursor; /* The keyboard's. */

  FdPoint pointer;
  FdPoint dragged; /* How far the drag had got at its last step. */
  gboolean is_dragging;
  double pinched;
};

/* Points are in the widget's coordinates. */
const FdSpot *fd_detail_view_spot_at (FdDetailView *self, FdPoint point);
void fd_detail_view_magnify_at (FdDetailView *self, double factor, FdPoint anchor);
void fd_detail_view_pan (FdDetailView *self, double dx, double dy);
void fd_detail_view_move_cursor (FdDetailView *self, const FdSpot *spot);

/* fd-detail-view-input.c */
void fd_detail_view_class_bind_input (GtkWidgetClass *widget_class);
