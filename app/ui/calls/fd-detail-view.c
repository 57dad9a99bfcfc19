/* The detail view's drawing, scrolling and zooming. */

#include "ui/calls/fd-detail-view-private.h"

#include "render/detail/fd-call-looks.h"
#include "ui/fd-panel.h"
#include "ui/fd-theme.h"
#include "ui/graph/fd-figures-card.h"

#include <math.h>

#define MARGIN 14
#define SMALLEST_SCALE 0.1
#define LARGEST_SCALE 3.0

/* Text is hard to read below this, so a larger graph starts with only a part in sight. */
#define LEGIBLE_SCALE 0.8

#define X GTK_ORIENTATION_HORIZONTAL
#define Y GTK_ORIENTATION_VERTICAL

G_DEFINE_FINAL_TYPE (FdDetailView, fd_detail_view, ADW_TYPE_BIN)

static gboolean
can_zoom (FdDetailView *self)
{
  return self->scene && self->detail->calls;
}

static double
scroll_of (FdDetailView *self, GtkOrientation axis)
{
  return round (gtk_adjustment_get_value (self->scrolls[axis]));
}

static FdPoint
middle_of (FdDetailView *self)
{
  return (FdPoint){ gtk_widget_get_width (self->area) / 2.0, gtk_widget_get_height (self->area) / 2.0 };
}

static FdPoint
to_scene (FdDetailView *self, FdPoint point)
{
  return (FdPoint){ (point.x + scroll_of (self, X)) / self->scale,
                    (point.y + scroll_of (self, Y)) / self->scale };
}

static graphene_rect_t
area_of (FdDetailView *self, const FdSpot *spot)
{
  return GRAPHENE_RECT_INIT ((float) (spot->area.x * self->scale - scroll_of (self, X)),
                             (float) (spot->area.y * self->scale - scroll_of (self, Y)),
                             (float) (spot->area.width * self->scale),
                             (float) (spot->area.height * self->scale));
}

/* A scene that is smaller than the view is centered in it. */
static void
scroll_axis (FdDetailView *self, GtkOrientation axis, double size, double value)
{
  double page = gtk_widget_get_size (self->area, axis);
  double margin = MAX (MARGIN, (page - size) / 2);
  gboolean overflows = size + 2 * MARGIN > page + 1;

  gtk_adjustment_configure (self->scrolls[axis], value, -margin, size + margin, page / 10, 0.9 * page, page);
  gtk_widget_set_opacity (self->bars[axis], overflows);
  gtk_widget_set_can_target (self->bars[axis], overflows);
}

/* Puts a point of the scene at a point of the view, as nearly as the scene's edges allow. */
static void
place (FdDetailView *self, double scale, FdPoint point, FdPoint anchor)
{
  self->scale = can_zoom (self) ? CLAMP (scale, SMALLEST_SCALE, LARGEST_SCALE) : 1;
  scroll_axis (self, X, self->scene->width * self->scale, point.x * self->scale - anchor.x);
  scroll_axis (self, Y, self->scene->height * self->scale, point.y * self->scale - anchor.y);
  gtk_widget_queue_draw (self->area);
}

static void
fit (FdDetailView *self, double least_scale)
{
  cairo_rectangle_t focus = fd_scene_get_spot (self->scene, self->scene->focus)->area;
  double scale = fmin ((gtk_widget_get_width (self->area) - 2 * MARGIN) / self->scene->width,
                       (gtk_widget_get_height (self->area) - 2 * MARGIN) / self->scene->height);

  place (self, CLAMP (scale, least_scale, 1),
         (FdPoint){ focus.x + focus.width / 2, focus.y + focus.height / 2 }, middle_of (self));
}

static void
drop_scene (FdDetailView *self)
{
  g_clear_pointer (&self->scene, fd_scene_free);
  self->hovered = self->cursor = NULL;
}

static void
make_scene (FdDetailView *self)
{
  FdFrameStyle *style = fd_theme_get_style (self->area);
  int width = gtk_widget_get_width (self->area) - 2 * MARGIN;

  drop_scene (self);
  self->palette = style->palette;
  if (self->detail && width > 0)
    self->scene = fd_detail_to_scene (self->detail, style, width);
  if (self->scene && self->scene->focus >= self->scene->spots->len)
    drop_scene (self);
}

static void
arrange (FdDetailView *self)
{
  make_scene (self);
  if (self->scene && self->was_moved)
    place (self, self->scale, to_scene (self, middle_of (self)), middle_of (self));
  else if (self->scene)
    fit (self, LEGIBLE_SCALE);
  gtk_widget_queue_draw (self->area);
}

void
fd_detail_view_show (FdDetailView *self, FdDetail *detail)
{
  g_autoptr (FdDetail) old = self->detail;

  self->was_moved &= old && detail && old->subject.function == detail->subject.function;
  self->detail = detail;
  arrange (self);
}

void
fd_detail_view_mark (FdDetailView *self, FdId function)
{
  self->marked = function;
  gtk_widget_queue_draw (self->area);
}

void
fd_detail_view_magnify_at (FdDetailView *self, double factor, FdPoint anchor)
{
  if (can_zoom (self)) {
    self->was_moved = TRUE;
    place (self, self->scale * factor, to_scene (self, anchor), anchor);
  }
}

void
fd_detail_view_magnify (FdDetailView *self, double factor)
{
  fd_detail_view_magnify_at (self, factor, middle_of (self));
}

void
fd_detail_view_fit (FdDetailView *self)
{
  self->was_moved = TRUE;
  if (self->scene)
    fit (self, SMALLEST_SCALE);
}

void
fd_detail_view_pan (FdDetailView *self, double dx, double dy)
{
  self->was_moved = TRUE;
  gtk_adjustment_set_value (self->scrolls[X], gtk_adjustment_get_value (self->scrolls[X]) + dx);
  gtk_adjustment_set_value (self->scrolls[Y], gtk_adjustment_get_value (self->scrolls[Y]) + dy);
}

const FdSpot *
fd_detail_view_spot_at (FdDetailView *self, FdPoint point)
{
  return self->scene ? fd_scene_spot_at (self->scene, to_scene (self, point)) : NULL;
}

gboolean
fd_detail_view_locate (FdDetailView *self, FdId function, graphene_rect_t *area)
{
  for (guint i = 0; self->scene && function != FD_NONE && i < self->scene->spots->len; i++) {
    if (fd_spot_get_function (fd_scene_get_spot (self->scene, i)) == function) {
      *area = area_of (self, fd_scene_get_spot (self->scene, i));
      return TRUE;
    }
  }
  return FALSE;
}

static char *
describe (const FdSpot *spot)
{
  if (spot->link)
    return fd_call_link_describe (spot->graph, spot->link);

  g_autoptr (FdFigures) figures = fd_figures_new (spot->graph, spot->node);
  return fd_figures_to_text (figures);
}

void
fd_detail_view_move_cursor (FdDetailView *self, const FdSpot *spot)
{
  g_autofree char *description = describe (spot);
  cairo_rectangle_t area = spot->area;

  self->cursor = spot;
  gtk_adjustment_clamp_page (self->scrolls[X], area.x * self->scale - MARGIN,
                             (area.x + area.width) * self->scale + MARGIN);
  gtk_adjustment_clamp_page (self->scrolls[Y], area.y * self->scale - MARGIN,
                             (area.y + area.height) * self->scale + MARGIN);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->area), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  description, -1);
  gtk_widget_queue_draw (self->area);
}

static void
outline (FdDetailView *self, cairo_t *cr, const FdSpot *spot, double width)
{
  fd_cairo_set_color (cr, self->palette->text);
  cairo_set_line_width (cr, width);
  cairo_rectangle (cr, spot->area.x + width / 2, spot->area.y + width / 2, spot->area.width - width,
                   spot->area.height - width);
  cairo_stroke (cr);
}

static void
draw_cb (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  FdDetailView *self = data;
  FdFrameStyle *style = fd_theme_get_style (area);

  if (style->palette != self->palette)
    make_scene (self);
  if (self->scene == NULL)
    return;

  cairo_translate (cr, -scroll_of (self, X), -scroll_of (self, Y));
  cairo_scale (cr, self->scale, self->scale);
  fd_scene_paint (self->scene, cr, style);

  /* The scene outlines its own center. */
  for (guint i = 0; self->marked != self->detail->subject.function && i < self->scene->spots->len; i++)
    if (can_zoom (self) && self->marked != FD_NONE &&
        fd_spot_get_function (fd_scene_get_spot (self->scene, i)) == self->marked)
      outline (self, cr, fd_scene_get_spot (self->scene, i), 2);
  if (self->hovered && self->hovered->link == NULL)
    outline (self, cr, self->hovered, 1);
  if (self->cursor) {
    cairo_set_dash (cr, (double[]){ 3 }, 1, 0);
    outline (self, cr, self->cursor, 2);
  }
}

static gboolean
query_tooltip_cb (FdDetailView *self, int x, int y, gboolean from_keyboard, GtkTooltip *tooltip)
{
  const FdSpot *spot = self->is_dragging ? NULL : fd_detail_view_spot_at (self, (FdPoint){ x, y });

  if (spot == NULL)
    return FALSE;

  g_autoptr (FdFigures) figures = spot->link ? NULL : fd_figures_new (spot->graph, spot->node);
  g_autofree char *text = spot->link ? describe (spot) : NULL;

  if (figures)
    fd_figures_card_show (FD_FIGURES_CARD (self->card), figures);
  gtk_tooltip_set_custom (tooltip, figures ? self->card : NULL);
  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
}

static void
fd_detail_view_dispose (GObject *object)
{
  FdDetailView *self = FD_DETAIL_VIEW (object);

  drop_scene (self);
  g_clear_pointer (&self->detail, fd_detail_free);
  g_clear_object (&self->card);

  G_OBJECT_CLASS (fd_detail_view_parent_class)->dispose (object);
}

static void
fd_detail_view_class_init (FdDetailViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fd_detail_view_dispose;
  g_signal_new ("chosen", FD_TYPE_DETAIL_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                G_TYPE_UINT, G_TYPE_BOOLEAN);

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("calls/fd-detail-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdDetailView, area);
  gtk_widget_class_bind_template_child_full (widget_class, "across", FALSE,
                                             G_STRUCT_OFFSET (FdDetailView, bars[X]));
  gtk_widget_class_bind_template_child_full (widget_class, "down", FALSE,
                                             G_STRUCT_OFFSET (FdDetailView, bars[Y]));
  gtk_widget_class_bind_template_callback (widget_class, arrange);
  gtk_widget_class_bind_template_callback (widget_class, query_tooltip_cb);
  fd_detail_view_class_bind_input (widget_class);
}

static void
fd_detail_view_init (FdDetailView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->scale = 1;
  self->marked = FD_NONE;
  self->card = g_object_ref_sink (g_object_new (FD_TYPE_FIGURES_CARD, NULL));
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (self->area), draw_cb, self, NULL);
  for (GtkOrientation axis = X; axis <= Y; axis++) {
    self->scrolls[axis] = gtk_scrollbar_get_adjustment (GTK_SCROLLBAR (self->bars[axis]));
    g_signal_connect_object (self->scrolls[axis], "value-changed", G_CALLBACK (gtk_widget_queue_draw),
                             self->area, G_CONNECT_SWAPPED);
  }
}
