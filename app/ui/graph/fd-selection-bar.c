#include "ui/graph/fd-selection-bar.h"

#include "base/fd-text.h"
#include "model/fd-short-name.h"
#include "render/fd-figures.h"
#include "render/fd-legend.h"
#include "render/fd-painter.h"
#include "ui/fd-theme.h"

#include <glib/gi18n.h>

#define MOST_CALLERS 24
#define LONGEST_NAME 60

struct _FdSelectionBar {
  FdPanel parent_instance;

  GtkLabel *path;
  GtkLabel *figures;
  GtkDrawingArea *legend;
};

G_DEFINE_FINAL_TYPE (FdSelectionBar, fd_selection_bar, FD_TYPE_PANEL)

static char *
dup_short_name (const FdGraph *graph, FdId node, FdNameForm form)
{
  g_autoptr (GString) name = g_string_new (NULL);

  fd_short_name (fd_frame_name (graph, 0, node), form, name);
  return fd_text_abridge (name->str, LONGEST_NAME);
}

static char *
dup_path (const FdGraph *graph)
{
  GString *path = g_string_new (NULL);
  FdId node = graph->selection;

  for (guint i = 0; i < MOST_CALLERS && node != FD_ROOT;
       i++, node = graph->analysis->tree->shape->parent[node]) {
    g_autofree char *name = dup_short_name (graph, node, FD_NAME_OWN);

    g_string_prepend (g_string_prepend (path, i > 0 ? " › " : ""), name);
  }
  return g_string_free (g_string_prepend (path, node != FD_ROOT ? "… › " : ""), FALSE);
}

/* Without a selection, those of the whole graph, which show what the scale has done to it. */
static char *
dup_figures_markup (const FdGraph *graph)
{
  if (graph->selection == FD_NONE) {
    g_autoptr (FdFigures) whole = fd_figures_new (graph, FD_ROOT);
    g_autofree char *total = fd_figures_dup_row (whole, FD_ROW_TOTAL);

    return g_markup_printf_escaped ("<b>%s</b>   %s", whole->name, total);
  }

  g_autoptr (FdFigures) figures = fd_figures_new (graph, graph->selection);
  g_autofree char *name = graph->selection != FD_ROOT
                              ? dup_short_name (graph, graph->selection, FD_NAME_MEMBER)
                              : g_strdup (figures->name);
  g_autofree char *total = fd_figures_dup_row (figures, FD_ROW_TOTAL);
  g_autofree char *own = fd_figures_dup_row (figures, FD_ROW_SELF);
  g_autofree char *share = fd_figures_dup_row (figures, FD_ROW_SHARE);

  fd_figures_add_stay (figures, graph, graph->stay, 1);
  return g_markup_printf_escaped ("<b>%s</b>   %s%s%s  ·  %s  ·  %s", name,
                                  figures->when ? figures->when : "", figures->when ? "  ·  " : "", total,
                                  own, share);
}

static void
fd_selection_bar_selection_changed (FdPanel *panel)
{
  FdSelectionBar *self = FD_SELECTION_BAR (panel);
  const FdGraph *graph = fd_panel_get_graph (self);
  gboolean has_selection = graph && graph->selection != FD_NONE;
  g_autofree char *path =
      has_selection ? dup_path (graph) : g_strdup (_ ("Click a frame to select it, double-click to zoom"));
  g_autofree char *figures = graph ? dup_figures_markup (graph) : g_strdup ("");

  gtk_label_set_text (self->path, path);
  gtk_label_set_ellipsize (self->path, has_selection ? PANGO_ELLIPSIZE_START : PANGO_ELLIPSIZE_END);
  gtk_label_set_markup (self->figures, figures);
  gtk_widget_set_tooltip_markup (GTK_WIDGET (self->figures), figures);
}

static void
fd_selection_bar_view_changed (FdPanel *panel)
{
  FdSelectionBar *self = FD_SELECTION_BAR (panel);
  const FdGraph *graph = fd_panel_get_graph (self);
  const FdFrameStyle *style = fd_theme_get_style (self->legend);
  g_autoptr (GArray) marks = fd_marks_new ();

  gtk_drawing_area_set_content_width (self->legend,
                                      graph ? (int) fd_legend_add (marks, style, graph, 0, 0) : 0);
  gtk_drawing_area_set_content_height (self->legend, (int) style->row_height);
  gtk_widget_queue_draw (GTK_WIDGET (self->legend));
}

static void
draw_legend_cb (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer self)
{
  g_autoptr (GArray) marks = fd_marks_new ();

  if (fd_panel_get_graph (self))
    fd_legend_add (marks, fd_theme_get_style (area), fd_panel_get_graph (self), 0, 0);
  fd_paint_marks (cr, fd_theme_get_style (area), marks);
}

static void
fd_selection_bar_class_init (FdSelectionBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  FD_PANEL_CLASS (klass)->view_changed = fd_selection_bar_view_changed;
  FD_PANEL_CLASS (klass)->selection_changed = fd_selection_bar_selection_changed;

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("graph/fd-selection-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdSelectionBar, path);
  gtk_widget_class_bind_template_child (widget_class, FdSelectionBar, figures);
  gtk_widget_class_bind_template_child (widget_class, FdSelectionBar, legend);
}

static void
fd_selection_bar_init (FdSelectionBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_drawing_area_set_draw_func (self->legend, draw_legend_cb, self, NULL);
}
