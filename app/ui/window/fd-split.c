/* Has two children: the content, and then a sidebar. The sidebar stands beside the content where there is
 * room, and otherwise floats over it until it loses the focus. */

#include "ui/window/fd-split.h"

#include "ui/fd-settings.h"

#define SIDEBAR_WIDTH 248
#define LEAST_CONTENT_WIDTH 640

struct _FdSplit {
  GtkWidget parent_instance;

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
  return gtk_widget_get_last_child (self);
}

static gboolean
is_sidebar_in_use (FdSplit *self)
{
  return gtk_widget_get_focus_child (GTK_WIDGET (self)) == sidebar_of (self);
}

static gboolean
lacks_room (FdSplit *self)
{
  return gtk_widget_get_width (GTK_WIDGET (self)) - SIDEBAR_WIDTH < self->wanted_width;
}

static void
adapt (gpointer data)
{
  FdSplit *self = data;

  self->idle = 0;
  self->is_crowded = lacks_room (self);
  gtk_widget_set_visible (sidebar_of (self), self->is_crowded
                                                 ? is_sidebar_in_use (self)
                                                 : g_settings_get_boolean (fd_settings (), "show-library"));
}

void
fd_split_set_wanted_width (FdSplit *self, int width)
{
  self->wanted_width = width;
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

static void
sidebar_toggled_cb (FdSplit *self)
{
  gboolean is_visible = gtk_widget_get_visible (sidebar_of (self));

  if (!self->is_crowded)
    g_settings_set_boolean (fd_settings (), "show-library", is_visible);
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
  gboolean is_rtl = gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL;
  int side =
      gtk_widget_get_visible (sidebar_of (self)) ? MAX (SIDEBAR_WIDTH, least_width (sidebar_of (self))) : 0;
  int needed = MAX (least_width (content_of (self)), MIN (self->wanted_width, LEAST_CONTENT_WIDTH));

  self->floats = side > 0 && width - side < needed;

  int taken = self->floats ? 0 : side;
  gtk_widget_size_allocate (content_of (self),
                            &(GtkAllocation){ is_rtl ? 0 : taken, 0, width - taken, height }, -1);
  if (side > 0)
    gtk_widget_size_allocate (sidebar_of (self),
                              &(GtkAllocation){ is_rtl ? width - side : 0, 0, side, height }, -1);

  /* Widgets cannot come and go in the middle of a layout. */
  if (lacks_room (self) != self->is_crowded && self->idle == 0)
    self->idle = g_idle_add_once (adapt, self);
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
fd_split_root (GtkWidget *self)
{
  GTK_WIDGET_CLASS (fd_split_parent_class)->root (self);

  gtk_widget_set_visible (sidebar_of (self), g_settings_get_boolean (fd_settings (), "show-library"));
  g_signal_connect_object (sidebar_of (self), "notify::visible", G_CALLBACK (sidebar_toggled_cb), self,
                           G_CONNECT_SWAPPED);
}

static void
fd_split_dispose (GObject *object)
{
  g_clear_handle_id (&FD_SPLIT (object)->idle, g_source_remove);
  while (content_of (object))
    gtk_widget_unparent (content_of (object));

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
}
