#pragma once

#include "ui/fd-panel.h"

/* The flame graph of a session, with its scroll bar. */
#define FD_TYPE_CANVAS (fd_canvas_get_type ())
G_DECLARE_FINAL_TYPE (FdCanvas, fd_canvas, FD, CANVAS, FdPanel)

/* Where the frame is drawn, in the canvas's coordinates. FALSE if it is not. */
gboolean fd_canvas_locate (FdCanvas *self, FdId node, graphene_rect_t *area);

/* The selected frame's menu, at a point in the canvas's coordinates, which may lie outside it. */
void fd_canvas_show_menu (FdCanvas *self, double x, double y);
