#pragma once

#include "ui/window/fd-lower-pane.h"
#include "ui/window/fd-split.h"
#include "ui/window/fd-window.h"

/* Below this many pixels, panels take their narrow layout. */
#define FD_NARROW_WIDTH 1000
/* Below this many, there is no room for the timeline, the graph and the lower pane. */
#define FD_SHORT_HEIGHT 720

struct _FdWindow {
  AdwApplicationWindow parent_instance;

  FdPanel *frame;
  FdSplit *split;
  GtkWidget *sidebar;
  GtkWidget *pages;
  GtkWidget *welcome;
  GtkWidget *workspace;
  GtkBox *sides;
  GtkWidget *timeline_holder;
  FdLowerPane *lower_pane;
  GtkWidget *search_button;
  GtkWidget *search_bar;
  GtkWidget *canvas;
  guint resize_idle;
};

/* fd-window-actions.c */
void fd_window_class_install_actions (GtkWidgetClass *widget_class);

/* fd-window-layout.c. The second is for after each allocation. */
void fd_window_init_layout (FdWindow *self);
void fd_window_adapt_to_size (FdWindow *self);
