/* Takes the files that are dropped on its parent, and shows where they will go while they are dragged over
 * it. */

#include "ui/window/fd-drop-zones.h"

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
motion_cb (FdDropZones *self, double x, double y)
{
  GtkWidget *zones[] = { self->before, self->open, self->after };

  for (gsize i = 0; i < G_N_ELEMENTS (zones); i++) {
    gtk_widget_set_visible (zones[i], zones[i] == self->open || fd_panel_get_graph (self) != NULL);
    fd_widget_set_class (zones[i], "chosen", zones[i] == zone_at (self, x));
  }
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
  return GDK_ACTION_COPY;
}

static void
leave_cb (FdDropZones *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}

static gboolean
drop_cb (FdDropZones *self, const GValue *value, double x, double y)
{
  g_auto (GStrv) paths = fd_dup_paths (g_value_get_boxed (value));
  GtkWidget *zone = zone_at (self, x);

  leave_cb (self);
  if (paths[0] == NULL)
    return FALSE;

  if (zone == self->open)
    fd_open_files (fd_panel_get_session (self), (const char *const *) paths);
  else
    fd_session_open_side (fd_panel_get_session (self), zone == self->before ? FD_BEFORE : FD_AFTER,
                          (const char *const *) paths);
  return TRUE;
}

static void
fd_drop_zones_root (GtkWidget *widget)
{
  GtkDropTarget *target = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  GTK_WIDGET_CLASS (fd_drop_zones_parent_class)->root (widget);

  g_signal_connect_object (target, "enter", G_CALLBACK (motion_cb), widget, G_CONNECT_SWAPPED);
  g_signal_connect_object (target, "motion", G_CALLBACK (motion_cb), widget, G_CONNECT_SWAPPED);
  g_signal_connect_object (target, "leave", G_CALLBACK (leave_cb), widget, G_CONNECT_SWAPPED);
  g_signal_connect_object (target, "drop", G_CALLBACK (drop_cb), widget, G_CONNECT_SWAPPED);
  gtk_widget_add_controller (gtk_widget_get_parent (widget), GTK_EVENT_CONTROLLER (target));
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
