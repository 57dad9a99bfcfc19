/* The findings and the selected frame: one above the other beside the graph, which the style class "beside"
 * asks for, or else next to each other as a sheet below it. */

#include "ui/inspector/fd-inspector.h"

#include "ui/findings/fd-finding-list.h"
#include "ui/inspector/fd-frame-details.h"

struct _FdInspector {
  FdPanel parent_instance;

  GtkWidget *findings;
};

G_DEFINE_FINAL_TYPE (FdInspector, fd_inspector, FD_TYPE_PANEL)

static gboolean
escape_key_cb (GtkWidget *self, GVariant *unused, gpointer data)
{
  return !fd_session_is_busy (fd_panel_get_session (self)) &&
         gtk_widget_activate_action (self, "win.focus-graph", NULL);
}

static gboolean
fd_inspector_grab_focus (GtkWidget *self)
{
  return gtk_widget_grab_focus (FD_INSPECTOR (self)->findings);
}

static void
fd_inspector_root (GtkWidget *self)
{
  gboolean is_beside = gtk_widget_has_css_class (self, "beside");
  GtkBox *box = g_object_new (GTK_TYPE_BOX, "orientation",
                              is_beside ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL,
                              "homogeneous", !is_beside, NULL);

  FD_INSPECTOR (self)->findings = g_object_new (FD_TYPE_FINDING_LIST, NULL);
  gtk_box_append (box, FD_INSPECTOR (self)->findings);
  if (is_beside)
    gtk_box_append (box, gtk_separator_new (GTK_ORIENTATION_HORIZONTAL));
  gtk_box_append (box, g_object_new (FD_TYPE_FRAME_DETAILS, NULL));

  GTK_WIDGET_CLASS (fd_inspector_parent_class)->root (self);

  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (box));
}

static void
fd_inspector_class_init (FdInspectorClass *klass)
{
  GTK_WIDGET_CLASS (klass)->root = fd_inspector_root;
  GTK_WIDGET_CLASS (klass)->grab_focus = fd_inspector_grab_focus;
  gtk_widget_class_add_binding (GTK_WIDGET_CLASS (klass), GDK_KEY_Escape, 0, escape_key_cb, NULL);
}

static void
fd_inspector_init (FdInspector *self)
{
  gtk_widget_add_css_class (GTK_WIDGET (self), "inspector");
}
