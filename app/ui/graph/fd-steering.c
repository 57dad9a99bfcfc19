/* Turns drags, the wheel and pinches into panning and zooming, so that every picture feels the same. */

#include "ui/graph/fd-steering.h"

#include <math.h>

#define ZOOM_PER_NOTCH 1.25
#define PIXELS_PER_NOTCH 66.0

static void
motion_cb (FdSteering *self, double x, double y)
{
  self->has_pointer = TRUE;
  self->pointer = (FdPoint){ x, y };
  self->hover (self->owner);
}

static void
leave_cb (FdSteering *self)
{
  self->has_pointer = FALSE;
  self->hover (self->owner);
}

static void
drag_cb (FdSteering *self, double x, double y, GtkEventController *gesture)
{
  GtkWidget *area = gtk_event_controller_get_widget (gesture);

  if (!self->is_dragging && !gtk_drag_check_threshold (area, 0, 0, (int) x, (int) y))
    return;

  self->is_dragging = TRUE;
  gtk_gesture_set_state (GTK_GESTURE (gesture), GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_widget_set_cursor_from_name (area, "grabbing");
  self->pan (self->owner, self->dragged.x - x, self->dragged.y - y);
  self->dragged = (FdPoint){ x, y };
}

static void
drop_cb (FdSteering *self, double x, double y, GtkEventController *gesture)
{
  self->is_dragging = FALSE;
  self->dragged = (FdPoint){ 0, 0 };
  gtk_widget_set_cursor (gtk_event_controller_get_widget (gesture), NULL);
}

static gboolean
scroll_cb (FdSteering *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  GdkModifierType keys = gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller));
  double step =
      gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL ? PIXELS_PER_NOTCH : 1;

  if (keys & GDK_CONTROL_MASK)
    self->magnify (self->owner, pow (ZOOM_PER_NOTCH, -dy * step / PIXELS_PER_NOTCH), self->pointer);
  else if (keys & GDK_SHIFT_MASK)
    self->pan (self->owner, (dx + dy) * step, 0);
  else
    self->pan (self->owner, dx * step, dy * step);
  self->hover (self->owner);
  return TRUE;
}

static void
pinch_begin_cb (FdSteering *self)
{
  self->pinched = 1;
}

static void
pinch_cb (FdSteering *self, double scale, GtkGesture *gesture)
{
  FdPoint pivot = self->pointer;

  gtk_gesture_get_bounding_box_center (gesture, &pivot.x, &pivot.y);
  if (scale > 0) {
    self->magnify (self->owner, scale / self->pinched, pivot);
    self->pinched = scale;
  }
}

void
fd_steering_attach (FdSteering *self, GtkWidget *area)
{
  gpointer motion = gtk_event_controller_motion_new ();
  gpointer drag = gtk_gesture_drag_new ();
  gpointer pinch = gtk_gesture_zoom_new ();
  gpointer scroll = gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);

  g_signal_connect_swapped (motion, "motion", G_CALLBACK (motion_cb), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (leave_cb), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (drag_cb), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (drop_cb), self);
  g_signal_connect_swapped (pinch, "begin", G_CALLBACK (pinch_begin_cb), self);
  g_signal_connect_swapped (pinch, "scale-changed", G_CALLBACK (pinch_cb), self);
  g_signal_connect_swapped (scroll, "scroll", G_CALLBACK (scroll_cb), self);
  gtk_widget_add_controller (area, motion);
  gtk_widget_add_controller (area, drag);
  gtk_widget_add_controller (area, pinch);
  gtk_widget_add_controller (area, scroll);
}
