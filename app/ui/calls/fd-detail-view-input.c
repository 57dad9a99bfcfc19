/* What the pointer and the keys do in the detail view. */

#include "ui/calls/fd-detail-view-private.h"

#include <math.h>

#define ZOOM_PER_NOTCH 1.2
#define PIXELS_PER_NOTCH 48.0

static void
choose (FdDetailView *self, const FdSpot *spot, gboolean insists)
{
  if (spot && spot->link == NULL)
    g_signal_emit_by_name (self, "chosen", fd_spot_get_function (spot), insists);
}

static void
hover (FdDetailView *self, const FdSpot *spot)
{
  if (spot != self->hovered)
    gtk_widget_queue_draw (self->area);
  self->hovered = spot;
}

static void
motion_cb (FdDetailView *self, double x, double y)
{
  self->pointer = (FdPoint){ x, y };
  hover (self, fd_detail_view_spot_at (self, self->pointer));
}

static void
leave_cb (FdDetailView *self)
{
  hover (self, NULL);
}

static void
pressed_cb (FdDetailView *self)
{
  self->cursor = NULL;
  gtk_widget_grab_focus (self->area);
  gtk_widget_queue_draw (self->area);
}

/* Around a function, the first click has already put another under the pointer. */
static void
released_cb (FdDetailView *self, int n_presses, double x, double y)
{
  if (self->scene && !self->is_dragging && (n_presses == 1 || self->detail->subject.function == FD_NONE))
    choose (self, fd_detail_view_spot_at (self, (FdPoint){ x, y }), n_presses > 1);
}

static void
drag_cb (FdDetailView *self, double x, double y, GtkGesture *gesture)
{
  if (!self->is_dragging && !gtk_drag_check_threshold (self->area, 0, 0, (int) x, (int) y))
    return;

  self->is_dragging = TRUE;
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_widget_set_cursor_from_name (self->area, "grabbing");
  fd_detail_view_pan (self, self->dragged.x - x, self->dragged.y - y);
  self->dragged = (FdPoint){ x, y };
}

static void
drop_cb (FdDetailView *self)
{
  self->is_dragging = FALSE;
  self->dragged = (FdPoint){ 0, 0 };
  gtk_widget_set_cursor (self->area, NULL);
}

static gboolean
scroll_cb (FdDetailView *self, double dx, double dy, GtkEventController *controller)
{
  GdkModifierType modifiers = gtk_event_controller_get_current_event_state (controller);
  gboolean is_wheel = gtk_event_controller_scroll_get_unit (GTK_EVENT_CONTROLLER_SCROLL (controller)) ==
                      GDK_SCROLL_UNIT_WHEEL;
  FdPoint pixels = { is_wheel ? dx * PIXELS_PER_NOTCH : dx, is_wheel ? dy * PIXELS_PER_NOTCH : dy };

  if (modifiers & GDK_CONTROL_MASK)
    fd_detail_view_magnify_at (self, pow (ZOOM_PER_NOTCH, -pixels.y / PIXELS_PER_NOTCH), self->pointer);
  else if (modifiers & GDK_SHIFT_MASK)
    fd_detail_view_pan (self, pixels.x + pixels.y, 0);
  else
    fd_detail_view_pan (self, pixels.x, pixels.y);
  hover (self, fd_detail_view_spot_at (self, self->pointer));
  return TRUE;
}

static void
pinch_begin_cb (FdDetailView *self)
{
  self->pinched = self->scale;
}

static void
pinch_cb (FdDetailView *self, double scale, GtkGesture *gesture)
{
  FdPoint anchor = self->pointer;

  gtk_gesture_get_bounding_box_center (gesture, &anchor.x, &anchor.y);
  fd_detail_view_magnify_at (self, self->pinched * scale / self->scale, anchor);
}

static gboolean
key_pressed_cb (FdDetailView *self, guint key, guint code, GdkModifierType modifiers)
{
  FdPoint direction = { (key == GDK_KEY_Right) - (key == GDK_KEY_Left),
                        (key == GDK_KEY_Down) - (key == GDK_KEY_Up) };

  if (self->scene == NULL || (modifiers & gtk_accelerator_get_default_mod_mask ()) != 0)
    return FALSE;

  const FdSpot *cursor = self->cursor ? self->cursor : fd_scene_get_spot (self->scene, self->scene->focus);
  if (direction.x != 0 || direction.y != 0)
    fd_detail_view_move_cursor (self, fd_scene_step (self->scene, cursor, direction));
  else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter || key == GDK_KEY_space)
    choose (self, cursor, key != GDK_KEY_space);
  else
    return FALSE;
  return TRUE;
}

void
fd_detail_view_class_bind_input (GtkWidgetClass *widget_class)
{
  gtk_widget_class_bind_template_callback (widget_class, motion_cb);
  gtk_widget_class_bind_template_callback (widget_class, leave_cb);
  gtk_widget_class_bind_template_callback (widget_class, pressed_cb);
  gtk_widget_class_bind_template_callback (widget_class, released_cb);
  gtk_widget_class_bind_template_callback (widget_class, drag_cb);
  gtk_widget_class_bind_template_callback (widget_class, drop_cb);
  gtk_widget_class_bind_template_callback (widget_class, scroll_cb);
  gtk_widget_class_bind_template_callback (widget_class, pinch_begin_cb);
  gtk_widget_class_bind_template_callback (widget_class, pinch_cb);
  gtk_widget_class_bind_template_callback (widget_class, key_pressed_cb);
}
