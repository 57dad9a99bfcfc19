/* One lane of the timeline, in which a drag chooses a time range. It activates "timeline.choose-range". */

#include "ui/timeline/fd-timeline-lane.h"

#include "render/fd-painter.h"
#include "render/time/fd-time-marks.h"
#include "ui/fd-theme.h"

#include <math.h>

/* How near to an end of the range the pointer takes hold of it, in pixels. */
#define REACH 5

/* Of the time axis. */
#define KEY_STEP 0.02

typedef enum {
  GRIP_NONE, /* A drag from here makes a new range. */
  GRIP_FROM,
  GRIP_TO,
  GRIP_BOTH,
} Grip;

struct _FdTimelineLane {
  FdPanel parent_instance;

  GtkWidget *area;
  GtkGesture *drag;
  FdActivity *activity;
  guint lane;

  Grip grip;
  double start_x;
  FdQuery *original;   /* As the button went down; NULL while it is up. */
  FdSideQuery dragged; /* Only its times are set. */
  gboolean is_dragging;
};

G_DEFINE_FINAL_TYPE (FdTimelineLane, fd_timeline_lane, FD_TYPE_PANEL)

static const FdSideQuery whole_run = { .to = FD_TO_THE_END };

void
fd_timeline_lane_show (FdTimelineLane *self, FdActivity *activity, guint lane)
{
  g_autoptr (FdActivity) old = self->activity;

  self->activity = activity ? fd_activity_ref (activity) : NULL;
  self->lane = lane;
  gtk_widget_queue_draw (self->area);
}

static const FdSideQuery *
range_of (FdTimelineLane *self)
{
  return &fd_session_get_query (fd_panel_get_session (self))->sides[self->activity->side];
}

/* The style is that of the panel around the lanes, so that each need not load fonts of its own. */
static void
draw_cb (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  FdTimelineLane *self = data;
  FdFrameStyle *style =
      fd_theme_get_style (gtk_widget_get_ancestor (gtk_widget_get_parent (data), FD_TYPE_PANEL));
  g_autoptr (GArray) marks = fd_marks_new ();

  if (self->activity)
    fd_activity_add_marks (marks, style->palette, self->activity, self->lane,
                           self->is_dragging ? &self->dragged : range_of (self),
                           (cairo_rectangle_t){ 0, 0, width, height });
  fd_paint_marks (cr, style, marks);
}

static double
ns_per_pixel (FdTimelineLane *self)
{
  return (double) self->activity->length / MAX (1, gtk_widget_get_width (self->area));
}

static double
x_of (FdTimelineLane *self, gint64 time)
{
  return (double) MIN (time, self->activity->length) / ns_per_pixel (self);
}

/* Times are rounded to the digits that a pixel can tell apart. */
static FdSideQuery
range_between (FdTimelineLane *self, double x, double other_x)
{
  double scale = ns_per_pixel (self);
  double step = pow (10, floor (log10 (MAX (1, 2 * scale))));
  double left = CLAMP (MIN (x, other_x), 0, x_of (self, FD_TO_THE_END) - 1);
  double right = MAX (MAX (x, other_x), left + 1);

  return (FdSideQuery){
    .from = (gint64) (round (left * scale / step) * step),
    .to = right < gtk_widget_get_width (self->area) ? (gint64) (round (right * scale / step) * step)
                                                    : FD_TO_THE_END,
  };
}

static FdSideQuery
move_range (FdTimelineLane *self, const FdSideQuery *range, Grip grip, double distance)
{
  double left = x_of (self, range->from);
  double right = x_of (self, range->to);

  if (grip == GRIP_BOTH)
    distance = CLAMP (distance, -left, gtk_widget_get_width (self->area) - right);
  return range_between (self, left + (grip != GRIP_TO ? distance : 0),
                        right + (grip != GRIP_FROM ? distance : 0));
}

static Grip
grip_at (FdTimelineLane *self, double x)
{
  if (self->activity == NULL || !fd_side_query_has_range (range_of (self)))
    return GRIP_NONE;

  double past_left = x - x_of (self, range_of (self)->from);
  double before_right = x_of (self, range_of (self)->to) - x;
  if (MIN (fabs (past_left), fabs (before_right)) <= REACH)
    return fabs (past_left) < fabs (before_right) ? GRIP_FROM : GRIP_TO;
  return past_left > 0 && before_right > 0 ? GRIP_BOTH : GRIP_NONE;
}

static void
choose (FdTimelineLane *self, FdSideQuery range, gboolean is_shifted, FdChange change)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "timeline.choose-range", "(uxxbu)", self->activity->side,
                              range.from, range.to, is_shifted, change);
}

static gboolean
has_shift (GtkGesture *gesture)
{
  return (gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (gesture)) & GDK_SHIFT_MASK) !=
         0;
}

static void
motion_cb (FdTimelineLane *self, double x, double y)
{
  static const char *const cursors[] = {
    [GRIP_NONE] = "text", [GRIP_FROM] = "col-resize", [GRIP_TO] = "col-resize", [GRIP_BOTH] = "grab"
  };

  gtk_widget_set_cursor_from_name (self->area, cursors[self->original ? self->grip : grip_at (self, x)]);
}

static void
drag_begin_cb (FdTimelineLane *self, double x, double y)
{
  if (self->activity == NULL)
    return;

  self->grip = grip_at (self, x);
  self->start_x = x;
  g_clear_pointer (&self->original, fd_query_free);
  self->original = fd_query_copy (fd_session_get_query (fd_panel_get_session (self)));
  gtk_widget_grab_focus (self->area);
}

/* Passing through an idle stretch is no mistake, so only the range that a drag ends on may be refused. */
static void
drag_update_cb (FdTimelineLane *self, double x, double y)
{
  if (self->activity == NULL || self->original == NULL || (!self->is_dragging && fabs (x) < REACH))
    return;

  self->is_dragging = TRUE;
  self->dragged = self->grip == GRIP_NONE
                      ? range_between (self, self->start_x, self->start_x + x)
                      : move_range (self, &self->original->sides[self->activity->side], self->grip, x);
  if (fd_activity_has_weight (self->activity, self->dragged.from, self->dragged.to))
    choose (self, self->dragged, has_shift (self->drag), FD_CHANGE_GESTURE);
  gtk_widget_queue_draw (self->area);
}

static void
let_go (FdTimelineLane *self)
{
  g_clear_pointer (&self->original, fd_query_free);
  self->is_dragging = FALSE;
  gtk_widget_queue_draw (self->area);
}

/* A click outside of the range clears it. */
static void
drag_end_cb (FdTimelineLane *self)
{
  if (self->activity && self->original && (self->is_dragging || self->grip == GRIP_NONE))
    choose (self, self->is_dragging ? self->dragged : whole_run, has_shift (self->drag),
            self->is_dragging ? FD_CHANGE_GESTURE : FD_CHANGE_STEP);
  let_go (self);
}

/* First out of a drag, then out of the range. */
static gboolean
escape (FdTimelineLane *self)
{
  if (self->original)
    fd_session_set_query (fd_panel_get_session (self), self->original, FD_CHANGE_GESTURE);
  else if (fd_side_query_has_range (range_of (self)))
    choose (self, whole_run, FALSE, FD_CHANGE_STEP);
  else
    return FALSE;
  let_go (self);
  return TRUE;
}

static gboolean
key_pressed_cb (FdTimelineLane *self, guint key, guint code, GdkModifierType modifiers)
{
  double distance = (key == GDK_KEY_Left ? -KEY_STEP : KEY_STEP) * gtk_widget_get_width (self->area);
  Grip grip = modifiers & GDK_CONTROL_MASK ? GRIP_FROM : GRIP_BOTH;

  if (self->activity == NULL || modifiers & GDK_ALT_MASK)
    return FALSE;
  if (key != GDK_KEY_Left && key != GDK_KEY_Right)
    return key == GDK_KEY_Escape && escape (self);

  choose (self, move_range (self, range_of (self), modifiers & GDK_SHIFT_MASK ? GRIP_TO : grip, distance),
          FALSE, FD_CHANGE_GESTURE);
  return TRUE;
}

static void
fd_timeline_lane_status_changed (FdPanel *panel)
{
  gtk_widget_queue_draw (FD_TIMELINE_LANE (panel)->area);
}

static void
fd_timeline_lane_finalize (GObject *object)
{
  FdTimelineLane *self = FD_TIMELINE_LANE (object);

  g_clear_pointer (&self->activity, fd_activity_unref);
  g_clear_pointer (&self->original, fd_query_free);

  G_OBJECT_CLASS (fd_timeline_lane_parent_class)->finalize (object);
}

static void
fd_timeline_lane_class_init (FdTimelineLaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = fd_timeline_lane_finalize;
  FD_PANEL_CLASS (klass)->status_changed = fd_timeline_lane_status_changed;

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("timeline/fd-timeline-lane.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdTimelineLane, area);
  gtk_widget_class_bind_template_child (widget_class, FdTimelineLane, drag);
  gtk_widget_class_bind_template_callback (widget_class, motion_cb);
  gtk_widget_class_bind_template_callback (widget_class, drag_begin_cb);
  gtk_widget_class_bind_template_callback (widget_class, drag_update_cb);
  gtk_widget_class_bind_template_callback (widget_class, drag_end_cb);
  gtk_widget_class_bind_template_callback (widget_class, key_pressed_cb);
}

static void
fd_timeline_lane_init (FdTimelineLane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (self->area), draw_cb, self, NULL);
  g_signal_connect_object (adw_style_manager_get_default (), "notify", G_CALLBACK (gtk_widget_queue_draw),
                           self->area, G_CONNECT_SWAPPED);
}
