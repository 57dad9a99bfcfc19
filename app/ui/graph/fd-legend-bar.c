/* The key to the graph's colors. Where room is short, it leaves out its last entries. */

#include "ui/graph/fd-legend-bar.h"

#include "render/fd-legend.h"
#include "ui/fd-theme.h"

#include <glib/gi18n.h>
#include <math.h>

struct _FdLegendBar {
  FdPanel parent_instance;
};

G_DEFINE_FINAL_TYPE (FdLegendBar, fd_legend_bar, FD_TYPE_PANEL)

static double
add_legend (GtkWidget *self, GArray *marks, double room)
{
  const FdGraph *graph = fd_panel_get_graph (self);

  return graph ? fd_legend_add (marks, fd_theme_get_style (self), graph, 0, 0, room) : 0;
}

static void
fd_legend_bar_measure (GtkWidget *self, GtkOrientation axis, int for_size, int *least, int *natural,
                       int *least_baseline, int *natural_baseline)
{
  g_autoptr (GArray) marks = fd_marks_new ();

  *least = axis == GTK_ORIENTATION_VERTICAL ? (int) fd_theme_get_style (self)->row_height : 0;
  *natural = axis == GTK_ORIENTATION_VERTICAL ? *least : (int) ceil (add_legend (self, marks, HUGE_VAL));
}

static void
fd_legend_bar_snapshot (GtkWidget *self, GtkSnapshot *snapshot)
{
  g_autoptr (GArray) marks = fd_marks_new ();
  graphene_rect_t all = { .size = { (float) gtk_widget_get_width (self),
                                    (float) gtk_widget_get_height (self) } };
  g_autoptr (cairo_t) cr = gtk_snapshot_append_cairo (snapshot, &all);

  add_legend (self, marks, gtk_widget_get_width (self));
  fd_paint_marks (cr, fd_theme_get_style (self), marks);
}

static void
fd_legend_bar_view_changed (FdPanel *panel)
{
  gtk_widget_queue_resize (GTK_WIDGET (panel));
}

static void
fd_legend_bar_class_init (FdLegendBarClass *klass)
{
  GTK_WIDGET_CLASS (klass)->measure = fd_legend_bar_measure;
  GTK_WIDGET_CLASS (klass)->snapshot = fd_legend_bar_snapshot;
  FD_PANEL_CLASS (klass)->view_changed = fd_legend_bar_view_changed;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void
fd_legend_bar_init (FdLegendBar *self)
{
  gtk_widget_set_layout_manager (GTK_WIDGET (self), NULL);
  gtk_widget_set_valign (GTK_WIDGET (self), GTK_ALIGN_CENTER);
  gtk_accessible_update_property (
      GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
      _ ("Legend: red is slower, blue is faster, stripes are removed, dots are new"), -1);
}
