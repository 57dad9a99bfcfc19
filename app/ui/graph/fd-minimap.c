/* The whole graph in small, with an outline around the part that is in sight. A drag moves or chooses that.
 */

#include "ui/graph/fd-minimap.h"

#include "render/fd-motion.h"
#include "render/fd-painter.h"
#include "ui/fd-theme.h"

#include <math.h>

/* All in pixels. */
#define INSET 3
#define TALLEST_ROW 3
#define LEAST_CULPRIT_SIZE 3
#define LEAST_OUTLINE_WIDTH 6
#define REACH 4

/* Of a pane. Rows that hold less, as those of one thin tower do, are not worth squeezing the others for. */
#define LEAST_FILLED 0.04

struct _FdMinimap {
  FdPanel parent_instance;

  GtkWidget *area;
  FdStill whole; /* As it was last drawn, with no zoom. */

  /* Of a drag, in widths of a pane. */
  guint pane;
  double from, to;
  double held; /* How far into the outline it took hold; negative if it chooses a new part. */
  gboolean is_dragging;
};

G_DEFINE_FINAL_TYPE (FdMinimap, fd_minimap, FD_TYPE_PANEL)

static guint
count_telling_rows (FdStill whole)
{
  g_autofree double *filled = g_new0 (double, whole.layout->n_rows);
  guint n_rows = 0;

  for (guint i = 0; i < whole.layout->boxes->len; i++) {
    const FdBox *box = fd_layout_get_box (whole.layout, i);

    filled[box->row] += (double) (box->right - box->left);
    if (filled[box->row] >= LEAST_FILLED * whole.layout->pane_width ||
        fd_analysis_role (whole.graph->analysis, box->node) == FD_ROLE_CULPRIT)
      n_rows = MAX (n_rows, box->row + 1U);
  }
  return n_rows;
}

/* Where there are more rows than pixels, several share one. */
static FdRows
squeeze_rows (FdStill whole, guint room)
{
  FdLayout *layout = whole.layout;
  gboolean root_at_bottom = whole.graph->root_at_bottom;
  guint n_rows = count_telling_rows (whole);
  guint row_height = CLAMP (room / MAX (n_rows, 1), 1, TALLEST_ROW);

  for (guint i = 0; n_rows > room && i < layout->boxes->len; i++) {
    FdBox *box = &g_array_index (layout->boxes, FdBox, i);

    box->row = (guint) ((guint64) box->row * room / n_rows) & G_MAXINT32;
  }
  return (FdRows){ root_at_bottom ? INSET + room - row_height : INSET, root_at_bottom ? -1 : 1, INSET + room,
                   row_height };
}

/* At this size they would be lost among their callees. */
static void
mark_culprits (cairo_t *cr, const FdFrameStyle *style, FdStill whole, const FdRows *rows)
{
  for (guint i = 0; fd_graph_shows_change (whole.graph) && i < whole.layout->boxes->len; i++) {
    const FdBox *box = fd_layout_get_box (whole.layout, i);

    if (fd_analysis_role (whole.graph->analysis, box->node) == FD_ROLE_CULPRIT && box->stay == NULL) {
      cairo_rectangle_t area = fd_box_rectangle (box, rows);

      fd_cairo_set_color (cr, fd_frame_style_shown_color (style, whole.graph, box->node));
      cairo_rectangle (cr, area.x, area.y, area.width, LEAST_CULPRIT_SIZE);
      cairo_fill (cr);
    }
  }
}

static void
draw_cb (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  FdMinimap *self = data;
  FdFrameStyle *style = fd_theme_get_style (area);
  guint room = (guint) MAX (height - 2 * INSET, 1);

  fd_still_clear (&self->whole);
  if (fd_panel_get_graph (self) == NULL)
    return;

  self->whole.graph = fd_graph_copy (fd_panel_get_graph (self));
  self->whole.graph->zoom = FD_ZOOM_TO (FD_ROOT);
  self->whole.layout = fd_layout_new_for_rows (self->whole.graph, width, 1, 0, room);

  FdRows rows = squeeze_rows (self->whole, room);
  fd_paint_frames (cr, style, self->whole.graph, self->whole.layout, &rows);
  mark_culprits (cr, style, self->whole, &rows);
}

static gboolean
is_ready (FdMinimap *self)
{
  return fd_graph_looks_same (self->whole.graph, fd_panel_get_graph (self));
}

static FdViewport
outline_of (FdMinimap *self, guint pane)
{
  FdViewport outline = fd_graph_get_viewport (fd_panel_get_graph (self), pane);

  if (self->is_dragging && self->held < 0) {
    outline.start = MIN (self->from, self->to);
    outline.span = fabs (self->to - self->from);
  }
  return outline;
}

static void
add_outline (FdMinimap *self, GtkSnapshot *snapshot, guint pane)
{
  const FdLayout *layout = self->whole.layout;
  FdViewport outline = outline_of (self, pane);
  gboolean is_whole = fd_viewport_shows_all (outline);
  double width = MAX (outline.span * layout->pane_width, LEAST_OUTLINE_WIDTH);
  double left = MAX (MIN (outline.start * layout->pane_width, layout->pane_width - width), 0);
  graphene_rect_t area =
      GRAPHENE_RECT_INIT ((float) round (fd_layout_pane_left (layout, pane) + left), 0, (float) round (width),
                          (float) gtk_widget_get_height (self->area));
  GdkRGBA color = is_whole ? (GdkRGBA){ 0.5F, 0.5F, 0.5F, 0.3F } : (GdkRGBA){ 0.21F, 0.52F, 0.89F, 1 };
  float line = is_whole ? 1 : 2;
  GskRoundedRect border;

  gtk_snapshot_append_border (snapshot, gsk_rounded_rect_init_from_rect (&border, &area, INSET),
                              (float[]){ line, line, line, line }, (GdkRGBA[]){ color, color, color, color });
}

/* The outline lies over the drawing, so that a zoom does not paint that again. */
static void
fd_minimap_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  FdMinimap *self = FD_MINIMAP (widget);

  GTK_WIDGET_CLASS (fd_minimap_parent_class)->snapshot (widget, snapshot);
  for (guint pane = 0; is_ready (self) && pane < self->whole.layout->n_panes; pane++)
    add_outline (self, snapshot, pane);
}

static guint
pane_at (FdMinimap *self, double x)
{
  return self->whole.layout->n_panes > 1 && x >= fd_layout_pane_left (self->whole.layout, 1);
}

/* Negative unless `x` is on the outline of a zoom. */
static double
find_hold (FdMinimap *self, double x)
{
  FdViewport outline = fd_graph_get_viewport (fd_panel_get_graph (self), pane_at (self, x));
  double into = fd_layout_fraction_at (self->whole.layout, x) - outline.start;
  double reach = REACH / self->whole.layout->pane_width;

  return !fd_viewport_shows_all (outline) && into >= -reach && into <= outline.span + reach
             ? CLAMP (into, 0, outline.span)
             : -1;
}

static void
motion_cb (FdMinimap *self, double x, double y)
{
  if (is_ready (self) && !self->is_dragging)
    gtk_widget_set_cursor_from_name (self->area, find_hold (self, x) >= 0 ? "grab" : "text");
}

static void
drag_begin_cb (FdMinimap *self, double x, double y)
{
  if (is_ready (self)) {
    self->pane = pane_at (self, x);
    self->from = self->to = fd_layout_fraction_at (self->whole.layout, x);
    self->held = find_hold (self, x);
  }
}

static void
move_outline (FdMinimap *self, double start)
{
  const FdGraph *graph = fd_panel_get_graph (self);
  FdViewport outline = fd_graph_get_viewport (graph, self->pane);

  fd_session_zoom (fd_panel_get_session (self), fd_graph_pan (graph, (start - outline.start) / outline.span),
                   FD_CHANGE_GESTURE);
}

static void
drag_update_cb (FdMinimap *self, double x, double y)
{
  if (!is_ready (self) || (!self->is_dragging && fabs (x) < REACH))
    return;

  self->is_dragging = TRUE;
  self->to = CLAMP (self->from + x / self->whole.layout->pane_width, 0, 1);
  if (self->held >= 0)
    move_outline (self, self->to - self->held);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* A click beside the outline brings it there. */
static void
drag_end_cb (FdMinimap *self)
{
  if (is_ready (self) && self->held < 0) {
    FdViewport outline = outline_of (self, self->pane);

    if (!self->is_dragging)
      move_outline (self, self->from - outline.span / 2);
    else if (outline.span > 0)
      fd_session_zoom (fd_panel_get_session (self), (FdZoom){ FD_ROOT, outline.start, outline.span },
                       FD_CHANGE_STEP);
  }
  self->is_dragging = FALSE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
fd_minimap_view_changed (FdPanel *panel)
{
  FdMinimap *self = FD_MINIMAP (panel);

  if (!is_ready (self))
    fd_still_clear (&self->whole);
  gtk_widget_queue_draw (self->whole.graph ? GTK_WIDGET (self) : self->area);
}

static void
fd_minimap_finalize (GObject *object)
{
  fd_still_clear (&FD_MINIMAP (object)->whole);

  G_OBJECT_CLASS (fd_minimap_parent_class)->finalize (object);
}

static void
fd_minimap_class_init (FdMinimapClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = fd_minimap_finalize;
  widget_class->snapshot = fd_minimap_snapshot;
  FD_PANEL_CLASS (klass)->view_changed = fd_minimap_view_changed;

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("graph/fd-minimap.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdMinimap, area);
  gtk_widget_class_bind_template_callback (widget_class, motion_cb);
  gtk_widget_class_bind_template_callback (widget_class, drag_begin_cb);
  gtk_widget_class_bind_template_callback (widget_class, drag_update_cb);
  gtk_widget_class_bind_template_callback (widget_class, drag_end_cb);
}

static void
fd_minimap_init (FdMinimap *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (self->area), draw_cb, self, NULL);
}
