/* The canvas's drawing and scrolling. */

#include "ui/graph/fd-canvas-private.h"

#include "ui/fd-theme.h"
#include "ui/graph/fd-figures-card.h"

#include <math.h>

G_DEFINE_FINAL_TYPE (FdCanvas, fd_canvas, FD_TYPE_PANEL)

static FdFrameStyle *
style_of (FdCanvas *self)
{
  return fd_theme_get_style (self->area);
}

static double
farthest_scroll (FdCanvas *self)
{
  return gtk_adjustment_get_upper (self->scroll) - gtk_adjustment_get_page_size (self->scroll);
}

/* Turns the bar's value into pixels from the root, and back. */
static double
flip (FdCanvas *self, double scroll)
{
  return self->root_at_bottom ? farthest_scroll (self) - scroll : scroll;
}

static FdRows
rows_of (FdCanvas *self)
{
  return fd_rows_new (style_of (self), fd_panel_get_graph (self), gtk_widget_get_height (self->area),
                      flip (self, gtk_adjustment_get_value (self->scroll)));
}

static graphene_rect_t
area_of (FdCanvas *self, const FdBox *box)
{
  FdRows rows = rows_of (self);
  cairo_rectangle_t area = fd_box_rectangle (box, &rows, style_of (self));

  return GRAPHENE_RECT_INIT ((float) area.x, (float) area.y, (float) area.width, (float) area.height);
}

gboolean
fd_canvas_locate (FdCanvas *self, FdId node, graphene_rect_t *area)
{
  const FdBox *box = self->layout ? fd_layout_find (self->layout, node) : NULL;

  if (box)
    *area = area_of (self, box);
  return box != NULL;
}

const FdBox *
fd_canvas_box_at (FdCanvas *self, double x, double y)
{
  if (self->layout == NULL)
    return NULL;

  FdRows rows = rows_of (self);
  double row = rows.direction * floor ((y - rows.root_y) / style_of (self)->row_height);
  return row >= 0 ? fd_layout_box_at (self->layout, x, (guint) row) : NULL;
}

void
fd_canvas_scroll_by (FdCanvas *self, double pixels)
{
  gtk_adjustment_set_value (self->scroll, gtk_adjustment_get_value (self->scroll) + pixels);
}

static void
lay_out (FdCanvas *self)
{
  const FdGraph *graph = fd_panel_get_graph (self);
  double page = gtk_widget_get_height (self->area);
  double row = style_of (self)->row_height;
  double from_root = flip (self, gtk_adjustment_get_value (self->scroll));

  g_clear_pointer (&self->layout, fd_layout_free);
  if (graph && page > 0)
    self->layout = fd_layout_new (graph, gtk_widget_get_width (self->area), 1);

  self->root_at_bottom = graph && graph->root_at_bottom;
  gtk_adjustment_configure (self->scroll, 0, 0, MAX (page, self->layout ? self->layout->n_rows * row : 0),
                            row, 0.9 * page, page);
  gtk_adjustment_set_value (self->scroll, flip (self, from_root));
  gtk_widget_set_opacity (self->scrollbar, farthest_scroll (self) > 0);
  gtk_widget_queue_draw (self->area);
}

/* Leaves a few rows of callees in sight too. */
static void
scroll_to (FdCanvas *self, FdId node)
{
  float margin = (float) MIN (3 * style_of (self)->row_height, gtk_widget_get_height (self->area) / 4.0);
  graphene_rect_t area;

  if (fd_canvas_locate (self, node, &area)) {
    double top = gtk_adjustment_get_value (self->scroll) + (double) area.origin.y;

    gtk_adjustment_clamp_page (self->scroll, top - (double) margin,
                               top + (double) (area.size.height + margin));
  }
}

static void
draw_cb (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  FdCanvas *self = data;

  if (self->layout) {
    FdRows rows = rows_of (self);

    fd_paint_frames (cr, style_of (self), fd_panel_get_graph (self), self->layout, &rows);
  }
}

/* Side by side, a frame has a box in each pane. */
static void
outline (FdCanvas *self, GtkSnapshot *snapshot, FdId node, float thickness, float opacity)
{
  FdColor text = style_of (self)->palette->text;
  GdkRGBA color = { (float) (text >> 16) / 255, (float) (text >> 8 & 0xff) / 255, (float) (text & 0xff) / 255,
                    opacity };

  for (guint i = 0; node != FD_NONE && i < self->layout->boxes->len; i++) {
    const FdBox *box = fd_layout_get_box (self->layout, i);
    GskRoundedRect border;

    if (box->node == node) {
      graphene_rect_t area = area_of (self, box);

      gtk_snapshot_append_border (snapshot, gsk_rounded_rect_init_from_rect (&border, &area, 0),
                                  (float[]){ thickness, thickness, thickness, thickness },
                                  (GdkRGBA[]){ color, color, color, color });
    }
  }
}

/* The outlines lie over the drawing, so that moving the pointer does not paint the graph again. */
static void
fd_canvas_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  FdCanvas *self = FD_CANVAS (widget);
  const FdBox *hovered = self->has_pointer ? fd_canvas_box_at (self, self->pointer_x, self->pointer_y) : NULL;

  GTK_WIDGET_CLASS (fd_canvas_parent_class)->snapshot (widget, snapshot);
  if (self->layout) {
    outline (self, snapshot, hovered ? hovered->node : FD_NONE, 1, 0.6F);
    outline (self, snapshot, fd_panel_get_graph (self)->selection, 2, 1);
  }
}

static gboolean
query_tooltip_cb (FdCanvas *self, int x, int y, gboolean from_keyboard, GtkTooltip *tooltip)
{
  const FdBox *box = self->is_dragging ? NULL : fd_canvas_box_at (self, x, y);

  if (box == NULL)
    return FALSE;

  g_autoptr (FdFigures) figures = fd_figures_new (fd_panel_get_graph (self), box->node);
  graphene_rect_t area = area_of (self, box);

  fd_figures_card_show (FD_FIGURES_CARD (self->card), figures);
  gtk_tooltip_set_custom (tooltip, self->card);
  /* GTK centers a tooltip on this area, so the whole of a wide frame would put it far from the pointer. */
  graphene_rect_intersection (
      &area, &GRAPHENE_RECT_INIT ((float) x - 60, area.origin.y, 120, area.size.height), &area);
  gtk_tooltip_set_tip_area (tooltip, &(GdkRectangle){ (int) area.origin.x, (int) area.origin.y,
                                                      (int) area.size.width, (int) area.size.height });
  return TRUE;
}

static void
fd_canvas_analysis_changed (FdPanel *panel)
{
  g_clear_pointer (&FD_CANVAS (panel)->layout, fd_layout_free);
}

static void
fd_canvas_view_changed (FdPanel *panel)
{
  FdCanvas *self = FD_CANVAS (panel);
  const FdGraph *graph = fd_panel_get_graph (self);

  lay_out (self);
  if (graph && graph->zoom.left == 0 && graph->zoom.span == 1)
    scroll_to (self, graph->selection != FD_NONE ? graph->selection : graph->zoom.frame);
}

static void
fd_canvas_selection_changed (FdPanel *panel)
{
  FdCanvas *self = FD_CANVAS (panel);
  const FdGraph *graph = fd_panel_get_graph (self);
  g_autoptr (FdFigures) figures =
      graph && graph->selection != FD_NONE ? fd_figures_new (graph, graph->selection) : NULL;
  g_autofree char *description = figures ? fd_figures_to_text (figures) : g_strdup ("");

  const FdBox *hovered = self->has_pointer ? fd_canvas_box_at (self, self->pointer_x, self->pointer_y) : NULL;

  /* A frame that was just clicked must stay under the pointer for the second click. */
  if (figures && (hovered == NULL || hovered->node != graph->selection))
    scroll_to (self, graph->selection);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->area), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  description, -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static gboolean
fd_canvas_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (FD_CANVAS (widget)->area);
}

static void
fd_canvas_dispose (GObject *object)
{
  FdCanvas *self = FD_CANVAS (object);

  g_clear_pointer (&self->layout, fd_layout_free);
  g_clear_object (&self->card);

  G_OBJECT_CLASS (fd_canvas_parent_class)->dispose (object);
}

static void
fd_canvas_class_init (FdCanvasClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  FdPanelClass *panel_class = FD_PANEL_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fd_canvas_dispose;
  widget_class->snapshot = fd_canvas_snapshot;
  widget_class->grab_focus = fd_canvas_grab_focus;
  panel_class->analysis_changed = fd_canvas_analysis_changed;
  panel_class->view_changed = fd_canvas_view_changed;
  panel_class->selection_changed = fd_canvas_selection_changed;

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("graph/fd-canvas.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdCanvas, area);
  gtk_widget_class_bind_template_child (widget_class, FdCanvas, scrollbar);
  gtk_widget_class_bind_template_child (widget_class, FdCanvas, scroll);
  gtk_widget_class_bind_template_child (widget_class, FdCanvas, menu);
  gtk_widget_class_bind_template_callback (widget_class, lay_out);
  gtk_widget_class_bind_template_callback (widget_class, query_tooltip_cb);
  gtk_widget_class_bind_template_callback (widget_class, gtk_widget_queue_draw);
  fd_canvas_class_bind_input (widget_class);
}

static void
fd_canvas_init (FdCanvas *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->card = g_object_ref_sink (g_object_new (FD_TYPE_FIGURES_CARD, NULL));
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (self->area), draw_cb, self, NULL);
}
