/* Has two children: the content, and then a sidebar, whose edge can be dragged. The sidebar stands beside the
 * content where there is room, and otherwise floats over it until it loses the focus. Its settings go by the
 * split's name, as in "show-library" and "library-width", and the style class "end" puts it at the end. */

#include "ui/window/fd-split.h"

#include "ui/fd-settings.h"

#include <adwaita.h>

#define LEAST_SIDEBAR_WIDTH 200
#define HANDLE_WIDTH 7
#define LEAST_CONTENT_WIDTH 640

struct _FdSplit {
  GtkWidget parent_instance;

  GtkWidget *handle;
  char *shown_key;
  char *width_key;
  int sidebar_width;
  int width_at_press;
  int wanted_width;
  gboolean is_crowded;
  gboolean floats;
  guint idle;
};

G_DEFINE_FINAL_TYPE (FdSplit, fd_split, GTK_TYPE_WIDGET)

static GtkWidget *
content_of (gpointer self)
{
  return gtk_widget_get_first_child (self);
}

static GtkWidget *
sidebar_of (gpointer self)
{
  return gtk_widget_get_next_sibling (content_of (self));
}

static gboolean
is_sidebar_in_use (FdSplit *self)
{
  return gtk_widget_get_focus_child (GTK_WIDGET (self)) == sidebar_of (self);
}

static gboolean
lacks_room (FdSplit *self)
{
  return gtk_widget_get_width (GTK_WIDGET (self)) - self->sidebar_width < self->wanted_width;
}

static void
adapt (gpointer data)
{
  FdSplit *self = data;

  self->idle = 0;
  self->is_crowded = lacks_room (self);
  gtk_widget_set_visible (sidebar_of (self), self->is_crowded
                                                 ? is_sidebar_in_use (self)
                                                 : g_settings_get_boolean (fd_settings (), self->shown_key));
}

void
fd_split_set_wanted_width (FdSplit *self, int width)
{
  self->wanted_width = width;
  if (gtk_widget_get_width (GTK_WIDGET (self)) > 0 && lacks_room (self) != self->is_crowded) {
    g_clear_handle_id (&self->idle, g_source_remove);
    adapt (self);
  }
}

gboolean
fd_split_is_crowded (FdSplit *self)
{
  return self->is_crowded;
}

static gboolean
is_on_the_right (gpointer self)
{
  return gtk_widget_has_css_class (self, "end") != (gtk_widget_get_direction (self) == GTK_TEXT_DIR_RTL);
}

static void
sidebar_toggled_cb (FdSplit *self)
{
  gboolean is_visible = gtk_widget_get_visible (sidebar_of (self));

  if (!self->is_crowded)
    g_settings_set_boolean (fd_settings (), self->shown_key, is_visible);
  gtk_widget_set_visible (self->handle, is_visible);
  if (is_visible && self->is_crowded)
    gtk_widget_grab_focus (sidebar_of (self));
  else if (!is_visible && is_sidebar_in_use (self))
    gtk_widget_activate_action (GTK_WIDGET (self), "win.focus-graph", NULL);
}

static void
fd_split_set_focus_child (GtkWidget *widget, GtkWidget *child)
{
  GTK_WIDGET_CLASS (fd_split_parent_class)->set_focus_child (widget, child);

  if (FD_SPLIT (widget)->floats && child == content_of (widget) && FD_SPLIT (widget)->idle == 0)
    FD_SPLIT (widget)->idle = g_idle_add_once (adapt, widget);
}

static int
least_width (GtkWidget *widget)
{
  int least = 0;

  gtk_widget_measure (widget, GTK_ORIENTATION_HORIZONTAL, -1, &least, NULL, NULL, NULL);
  return least;
}

static int
least_content_width (FdSplit *self)
{
  return MAX (least_width (content_of (self)), MIN (self->wanted_width, LEAST_CONTENT_WIDTH));
}

/* The sidebar asks for no width, so that it never keeps the window from shrinking. */
static void
fd_split_measure (GtkWidget *self, GtkOrientation orientation, int for_size, int *least, int *natural,
                  int *least_baseline, int *natural_baseline)
{
  gtk_widget_measure (content_of (self), orientation, for_size, least, natural, NULL, NULL);
}

static GtkSizeRequestMode
fd_split_get_request_mode (GtkWidget *self)
{
  return gtk_widget_get_request_mode (content_of (self));
}

static void
fd_split_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  FdSplit *self = FD_SPLIT (widget);
  gboolean is_right = is_on_the_right (self);
  int side = gtk_widget_get_visible (sidebar_of (self))
                 ? MAX (MIN (self->sidebar_width, width), least_width (sidebar_of (self)))
                 : 0;

  self->floats = side > 0 && width - side < least_content_width (self);

  int taken = self->floats ? 0 : side;
  gtk_widget_size_allocate (content_of (self),
                            &(GtkAllocation){ is_right ? 0 : taken, 0, width - taken, height }, -1);
  if (side > 0) {
    gtk_widget_size_allocate (sidebar_of (self),
                              &(GtkAllocation){ is_right ? width - side : 0, 0, side, height }, -1);
    gtk_widget_size_allocate (
        self->handle,
        &(GtkAllocation){ is_right ? width - side : side - HANDLE_WIDTH / 2, 0, HANDLE_WIDTH, height }, -1);
  }

  /* Widgets cannot come and go in the middle of a layout. */
  if (self->idle == 0 &&
      (lacks_room (self) != self->is_crowded ||
       (self->floats && self->is_crowded && gtk_widget_get_focus_child (widget) == content_of (self))))
    self->idle = g_idle_add_once (adapt, self);
}

static void
drag_begin_cb (FdSplit *self, double x, double y, GtkGesture *drag)
{
  gboolean is_on_handle = gtk_widget_pick (GTK_WIDGET (self), x, y, GTK_PICK_DEFAULT) == self->handle;

  self->width_at_press = self->sidebar_width;
  gtk_gesture_set_state (drag, is_on_handle ? GTK_EVENT_SEQUENCE_CLAIMED : GTK_EVENT_SEQUENCE_DENIED);
}

/* A drag never goes so far that the sidebar would have to leave. */
static void
drag_update_cb (FdSplit *self, double dx)
{
  int room = gtk_widget_get_width (GTK_WIDGET (self)) -
             MAX (least_content_width (self), self->is_crowded ? 0 : self->wanted_width);
  int width = self->width_at_press + (int) (is_on_the_right (self) ? -dx : dx);

  self->sidebar_width = MAX (MIN (width, MAX (room, self->width_at_press)),
                             MAX (LEAST_SIDEBAR_WIDTH, least_width (sidebar_of (self))));
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

static void
drag_end_cb (FdSplit *self)
{
  if (self->sidebar_width != self->width_at_press)
    g_settings_set_int (fd_settings (), self->width_key, self->sidebar_width);
}

static void
fd_split_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  graphene_rect_t bounds;

  gtk_widget_snapshot_child (widget, content_of (widget), snapshot);
  if (FD_SPLIT (widget)->floats && gtk_widget_compute_bounds (widget, widget, &bounds))
    gtk_snapshot_append_color (snapshot, &(GdkRGBA){ 0, 0, 0, 0.15F }, &bounds);
  gtk_widget_snapshot_child (widget, sidebar_of (widget), snapshot);
}

static void
fd_split_root (GtkWidget *widget)
{
  FdSplit *self = FD_SPLIT (widget);

  GTK_WIDGET_CLASS (fd_split_parent_class)->root (widget);

  gtk_widget_insert_before (self->handle, widget, NULL); /* The last child is on top. */
  self->shown_key = g_strconcat ("show-", gtk_widget_get_name (widget), NULL);
  self->width_key = g_strconcat (gtk_widget_get_name (widget), "-width", NULL);
  self->sidebar_width = MAX (g_settings_get_int (fd_settings (), self->width_key), LEAST_SIDEBAR_WIDTH);
  gtk_widget_set_visible (sidebar_of (self), g_settings_get_boolean (fd_settings (), self->shown_key));
  gtk_widget_set_visible (self->handle, gtk_widget_get_visible (sidebar_of (self)));
  g_signal_connect_object (sidebar_of (self), "notify::visible", G_CALLBACK (sidebar_toggled_cb), self,
                           G_CONNECT_SWAPPED);
}

static void
fd_split_dispose (GObject *object)
{
  g_clear_handle_id (&FD_SPLIT (object)->idle, g_source_remove);
  g_clear_pointer (&FD_SPLIT (object)->shown_key, g_free);
  g_clear_pointer (&FD_SPLIT (object)->width_key, g_free);
  while (gtk_widget_get_first_child (GTK_WIDGET (object)))
    gtk_widget_unparent (gtk_widget_get_first_child (GTK_WIDGET (object)));

  G_OBJECT_CLASS (fd_split_parent_class)->dispose (object);
}

static void
fd_split_class_init (FdSplitClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fd_split_dispose;
  widget_class->root = fd_split_root;
  widget_class->set_focus_child = fd_split_set_focus_child;
  widget_class->get_request_mode = fd_split_get_request_mode;
  widget_class->measure = fd_split_measure;
  widget_class->size_allocate = fd_split_size_allocate;
  widget_class->snapshot = fd_split_snapshot;
}

static void
fd_split_init (FdSplit *self)
{
  GtkEventController *drag = GTK_EVENT_CONTROLLER (gtk_gesture_drag_new ());

  self->handle = g_object_new (ADW_TYPE_BIN, "accessible-role", GTK_ACCESSIBLE_ROLE_SEPARATOR, NULL);
  gtk_widget_set_cursor_from_name (self->handle, "col-resize");
  gtk_widget_set_parent (self->handle, GTK_WIDGET (self));
  gtk_event_controller_set_propagation_phase (drag, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (drag_begin_cb), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (drag_update_cb), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (drag_end_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self), drag);
}
