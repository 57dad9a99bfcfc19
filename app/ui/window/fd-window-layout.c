/* How the window adapts to being narrow or short. */

#include "ui/window/fd-window-private.h"

#define LEAST_WIDTH 600

static GtkSizeRequestMode
get_frame_request_mode (GtkWidget *frame)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static int
fit_width (GtkWidget *frame, int width)
{
  int least = 0;

  gtk_widget_measure (gtk_widget_get_first_child (frame), GTK_ORIENTATION_HORIZONTAL, -1, &least, NULL, NULL,
                      NULL);
  return MAX (width, least);
}

/* The wide layout must not stop the window from shrinking in one step, as it does when it is tiled. */
static void
measure_frame (GtkWidget *frame, GtkOrientation orientation, int for_size, int *least, int *natural,
               int *least_baseline, int *natural_baseline)
{
  gboolean is_width = orientation == GTK_ORIENTATION_HORIZONTAL;

  gtk_widget_measure (gtk_widget_get_first_child (frame), orientation,
                      is_width || for_size < 0 ? -1 : fit_width (frame, for_size), least, natural, NULL,
                      NULL);
  if (is_width && !fd_panel_is_narrow (frame))
    *least = MIN (*least, LEAST_WIDTH);
}

static void
allocate_frame (GtkWidget *frame, int width, int height, int baseline)
{
  gtk_widget_allocate (gtk_widget_get_first_child (frame), fit_width (frame, width), height, baseline, NULL);
}

/* Of the header bar, which spans the window. */
static gboolean
lacks_width (FdWindow *self)
{
  return gtk_widget_get_width (GTK_WIDGET (self)) < FD_NARROW_WIDTH;
}

static gboolean
workspace_lacks_width (FdWindow *self)
{
  return lacks_width (self) || gtk_widget_get_width (self->pages) < FD_NARROW_WIDTH;
}

/* In a short window the timeline gives way, unless it has been used to choose what the others show. */
static gboolean
has_room_for_timeline (FdWindow *self)
{
  const FdAnalysis *analysis = fd_session_get_analysis (fd_window_get_session (self));

  for (FdSide side = 0; analysis && side < FD_N_SIDES; side++)
    if (fd_side_query_has_range (&analysis->query->sides[side]) || analysis->query->sides[side].thread)
      return TRUE;
  return gtk_widget_get_height (GTK_WIDGET (self)) >= FD_SHORT_HEIGHT ||
         !fd_lower_pane_is_unfolded (self->lower_pane);
}

static void
adapt (gpointer data)
{
  FdWindow *self = data;
  gboolean is_narrow = workspace_lacks_width (self);

  self->resize_idle = 0;
  g_object_set (self->frame, "narrow", lacks_width (self), NULL);
  g_object_set (self->workspace, "narrow", is_narrow, NULL);
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self->sides),
                                  is_narrow ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL);
  gtk_box_set_spacing (self->sides, is_narrow ? 4 : 10);
  gtk_widget_set_visible (self->timeline_holder, has_room_for_timeline (self));
}

/* Widgets cannot come and go in the middle of a layout. */
void
fd_window_adapt_to_size (FdWindow *self)
{
  if (self->resize_idle == 0 &&
      (lacks_width (self) != fd_panel_is_narrow (self->frame) ||
       workspace_lacks_width (self) != fd_panel_is_narrow (self->workspace) ||
       has_room_for_timeline (self) != gtk_widget_get_visible (self->timeline_holder)))
    self->resize_idle = g_idle_add_once (adapt, self);
}

void
fd_window_init_layout (FdWindow *self)
{
  gtk_widget_set_layout_manager (
      GTK_WIDGET (self->frame),
      gtk_custom_layout_new (get_frame_request_mode, measure_frame, allocate_frame));
}
