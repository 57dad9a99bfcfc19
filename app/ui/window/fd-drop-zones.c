/* Takes the files that are dropped on its parent, and shows where they will go while they are dragged over
 * it. */

#include "ui/window/fd-drop-zones.h"

#include "ui/fd-file-drop.h"
#include "ui/fd-widgets.h"
#include "ui/session/fd-opening.h"

struct _FdDropZones {
  FdPanel parent_instance;

  GtkWidget *before;
  GtkWidget *open;
  GtkWidget *after;
};

G_DEFINE_FINAL_TYPE (FdDropZones, fd_drop_zones, FD_TYPE_PANEL)

/* By thirds, and not by the zones' own places, which they do not have until they have been shown. */
static GtkWidget *
zone_at (FdDropZones *self, double x)
{
  GtkWidget *parent = gtk_widget_get_parent (GTK_WIDGET (self));
  double place = x / gtk_widget_get_width (parent);

  if (fd_panel_get_graph (self) == NULL || (place > 1.0 / 3 && place < 2.0 / 3))
    return self->open;
  return (place < 0.5) == (gtk_widget_get_direction (parent) != GTK_TEXT_DIR_RTL) ? self->before
                                                                                  : self->after;
}

static GdkDragAction
motion_cb (FdDropZones *self, GdkDrop *drop, double x, double y)
{
  GtkWidget *zones[] = { self->before, self->open, self->after };

  for (gsize i = 0; i < G_N_ELEMENTS (zones); i++) {
    gtk_widget_set_visible (zones[i], zones[i] == self->open || fd_panel_get_graph (self) != NULL);
    fd_widget_set_class (zones[i], "chosen", zones[i] == zone_at (self, x));
  }
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
  return drop ? fd_drop_choose_action (drop) : 0;
}

static void
leave_cb (FdDropZones *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}

static void
dropped_cb (gpointer data, const char *const *paths, double x)
{
  FdDropZones *self = data;
  GtkWidget *zone = zone_at (self, x);

  leave_cb (self);
  if (zone == self->open) {
    gtk_widget_activate_action (data, "win.make-room", NULL);
    fd_open_files (fd_panel_get_session (self), paths);
  } else {
    fd_session_open_side (fd_panel_get_session (self), zone == self->before ? FD_BEFORE : FD_AFTER, paths);
  }
}

static void
fd_drop_zones_root (GtkWidget *widget)
{
  GtkDropTargetAsync *target = fd_accept_files (gtk_widget_get_parent (widget), widget, dropped_cb);

  GTK_WIDGET_CLASS (fd_drop_zones_parent_class)->root (widget);

  g_signal_connect_object (target, "drag-enter", G_CALLBACK (motion_cb), widget, G_CONNECT_SWAPPED);
  g_signal_connect_object (target, "drag-motion", G_CALLBACK (motion_cb), widget, G_CONNECT_SWAPPED);
  g_signal_connect_object (target, "drag-leave", G_CALLBACK (leave_cb), widget, G_CONNECT_SWAPPED);
}

static void
fd_drop_zones_class_init (FdDropZonesClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->root = fd_drop_zones_root;

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("window/fd-drop-zones.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdDropZones, before);
  gtk_widget_class_bind_template_child (widget_class, FdDropZones, open);
  gtk_widget_class_bind_template_child (widget_class, FdDropZones, after);
}

static void
fd_drop_zones_init (FdDropZones *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
