/* What the pointer and the keys do on the canvas. */

#include "ui/graph/fd-canvas-private.h"

#include "render/time/fd-chart-view.h"
#include "ui/fd-toast.h"

#include <glib/gi18n.h>
#include <math.h>

#define ZOOM_PER_NOTCH 1.25
#define PIXELS_PER_NOTCH 66.0
#define KEY_PAN 0.2

static FdSession *
session_of (FdCanvas *self)
{
  return fd_panel_get_session (self);
}

static void
magnify (FdCanvas *self, double factor, double x)
{
  FdZoom zoom = fd_graph_magnify (fd_panel_get_graph (self), factor, fd_layout_fraction_at (self->layout, x));

  fd_session_zoom (session_of (self), zoom, FD_CHANGE_GESTURE);
}

static void
pan (FdCanvas *self, double pixels)
{
  if (pixels != 0)
    fd_session_zoom (session_of (self),
                     fd_graph_pan (fd_panel_get_graph (self), pixels / self->layout->pane_width),
                     FD_CHANGE_GESTURE);
}

static void
motion_cb (FdCanvas *self, double x, double y)
{
  self->has_pointer = TRUE;
  self->pointer_x = x;
  self->pointer_y = y;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
leave_cb (FdCanvas *self)
{
  self->has_pointer = FALSE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
show_menu (FdCanvas *self, double x, double y)
{
  gtk_popover_set_pointing_to (GTK_POPOVER (self->menu), &(GdkRectangle){ (int) x, (int) y, 1, 1 });
  gtk_popover_popup (GTK_POPOVER (self->menu));
}

static gboolean
select_at (FdCanvas *self, double x, double y)
{
  const FdBox *box = fd_canvas_box_at (self, x, y);

  motion_cb (self, x, y);
  if (box && box->stay)
    fd_session_select_stay (session_of (self), box->stay);
  else if (self->layout)
    fd_session_select (session_of (self), box ? box->node : FD_NONE);
  return box != NULL;
}

static void
pressed_cb (FdCanvas *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  guint button = gtk_gesture_single_get_current_button (gesture);
  const guint back_button = 8;

  gtk_widget_grab_focus (self->area);
  self->is_dragging = FALSE;
  if (button == GDK_BUTTON_SECONDARY && select_at (self, x, y))
    show_menu (self, x, y);
  else if (button == back_button || button == back_button + 1)
    gtk_widget_activate_action (GTK_WIDGET (self), button == back_button ? "session.back" : "session.forward",
                                NULL);
}

/* On release, so that a drag leaves the selection alone. */
static void
released_cb (FdCanvas *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  if (gtk_gesture_single_get_current_button (gesture) != GDK_BUTTON_PRIMARY || self->is_dragging)
    return;
  if (select_at (self, x, y) && n_presses == 2)
    fd_session_zoom (session_of (self), FD_ZOOM_TO (fd_panel_get_graph (self)->selection), FD_CHANGE_STEP);
}

static void
drag_begin_cb (FdCanvas *self)
{
  self->dragged_x = self->dragged_y = 0;
}

static void
drag_update_cb (FdCanvas *self, double x, double y, GtkGesture *gesture)
{
  if (self->layout == NULL ||
      (!self->is_dragging && !gtk_drag_check_threshold (self->area, 0, 0, (int) x, (int) y)))
    return;

  self->is_dragging = TRUE;
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_widget_set_cursor_from_name (self->area, "grabbing");
  pan (self, self->dragged_x - x);
  fd_canvas_scroll_by (self, self->dragged_y - y);
  self->dragged_x = x;
  self->dragged_y = y;
}

static void
drag_end_cb (FdCanvas *self)
{
  self->is_dragging = FALSE;
  gtk_widget_set_cursor (self->area, NULL);
}

static gboolean
scroll_cb (FdCanvas *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  GdkModifierType modifiers =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller));
  double step =
      gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL ? PIXELS_PER_NOTCH : 1;

  if (self->layout == NULL)
    return FALSE;

  if (modifiers & GDK_CONTROL_MASK) {
    magnify (self, pow (ZOOM_PER_NOTCH, -dy * step / PIXELS_PER_NOTCH), self->pointer_x);
  } else if (modifiers & GDK_SHIFT_MASK) {
    pan (self, (dx + dy) * step);
  } else {
    pan (self, dx * step);
    fd_canvas_scroll_by (self, dy * step);
  }
  return TRUE;
}

static void
pinch_begin_cb (FdCanvas *self)
{
  self->pinched = 1;
}

static void
pinch_cb (FdCanvas *self, double scale, GtkGesture *gesture)
{
  double x = self->pointer_x;
  double y = 0;

  gtk_gesture_get_bounding_box_center (gesture, &x, &y);
  if (self->layout && scale > 0) {
    magnify (self, scale / self->pinched, x);
    self->pinched = scale;
  }
}

static void
step (FdCanvas *self, FdStep where)
{
  const FdGraph *graph = fd_panel_get_graph (self);

  self->has_pointer = FALSE;
  if (graph->analysis->chart) {
    fd_session_select_stay (session_of (self), fd_chart_step (graph, graph->stay, where));
    fd_session_reveal (session_of (self), graph->selection);
  } else {
    fd_session_reveal (session_of (self), graph->selection == FD_NONE
                                              ? fd_graph_get_visible_zoom (graph).frame
                                              : fd_graph_step (graph, graph->selection, where));
  }
}

static gboolean
show_menu_of_selection (FdCanvas *self)
{
  graphene_rect_t area;
  gboolean is_shown = fd_canvas_locate (self, fd_panel_get_graph (self)->selection, &area);

  if (is_shown)
    show_menu (self, (double) (area.origin.x + area.size.width / 2),
               (double) (area.origin.y + area.size.height));
  return is_shown;
}

/* First out of the zoom, then out of the selection. */
static gboolean
escape (FdCanvas *self)
{
  const FdGraph *graph = fd_panel_get_graph (self);

  if (graph->zoom.frame != FD_ROOT || graph->zoom.span < 1)
    fd_session_zoom (session_of (self), FD_ZOOM_TO (FD_ROOT), FD_CHANGE_STEP);
  else if (graph->selection != FD_NONE)
    fd_session_select (session_of (self), FD_NONE);
  else
    return FALSE;
  return TRUE;
}

static gboolean
press_plain_key (FdCanvas *self, guint key)
{
  const FdGraph *graph = fd_panel_get_graph (self);

  if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    step (self, key == GDK_KEY_Left ? FD_STEP_LEFT : FD_STEP_RIGHT);
  else if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    step (self, (key == GDK_KEY_Up) == graph->root_at_bottom ? FD_STEP_CALLEE : FD_STEP_CALLER);
  else if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    fd_canvas_scroll_by (self, (key == GDK_KEY_Page_Up ? -1 : 1) *
                                   gtk_adjustment_get_page_increment (self->scroll));
  else if ((key == GDK_KEY_Return || key == GDK_KEY_KP_Enter) && graph->selection != FD_NONE)
    fd_session_zoom (session_of (self), FD_ZOOM_TO (graph->selection), FD_CHANGE_STEP);
  else
    return (key == GDK_KEY_Escape && escape (self)) || (key == GDK_KEY_Menu && show_menu_of_selection (self));
  return TRUE;
}

static gboolean
key_pressed_cb (FdCanvas *self, guint key, guint code, GdkModifierType modifiers)
{
  modifiers &= gtk_accelerator_get_default_mod_mask ();
  if (self->layout == NULL || (modifiers != 0 && modifiers != GDK_SHIFT_MASK))
    return FALSE;
  if (modifiers == 0)
    return press_plain_key (self, key);
  if (key != GDK_KEY_Left && key != GDK_KEY_Right)
    return key == GDK_KEY_F10 && show_menu_of_selection (self);

  pan (self, (key == GDK_KEY_Left ? -KEY_PAN : KEY_PAN) * self->layout->pane_width);
  return TRUE;
}

static void
copy_name_cb (GtkWidget *widget, const char *action, GVariant *unused)
{
  const FdGraph *graph = fd_panel_get_graph (widget);

  if (graph && graph->selection != FD_NONE) {
    gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), fd_frame_name (graph, 0, graph->selection));
    fd_toast (widget, _ ("Name copied"));
  }
}

void
fd_canvas_class_bind_input (GtkWidgetClass *widget_class)
{
  gtk_widget_class_bind_template_callback (widget_class, motion_cb);
  gtk_widget_class_bind_template_callback (widget_class, leave_cb);
  gtk_widget_class_bind_template_callback (widget_class, pressed_cb);
  gtk_widget_class_bind_template_callback (widget_class, released_cb);
  gtk_widget_class_bind_template_callback (widget_class, drag_begin_cb);
  gtk_widget_class_bind_template_callback (widget_class, drag_update_cb);
  gtk_widget_class_bind_template_callback (widget_class, drag_end_cb);
  gtk_widget_class_bind_template_callback (widget_class, scroll_cb);
  gtk_widget_class_bind_template_callback (widget_class, pinch_begin_cb);
  gtk_widget_class_bind_template_callback (widget_class, pinch_cb);
  gtk_widget_class_bind_template_callback (widget_class, key_pressed_cb);

  gtk_widget_class_install_action (widget_class, "frame.copy-name", NULL, copy_name_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "frame.copy-name", NULL);
}
