/* Shows a diagram, and lets the pointer and the keys move about in it. */

#include "ui/calls/fd-diagram-view.h"

#include "render/calls/fd-call-looks.h"
#include "ui/fd-panel.h"
#include "ui/fd-theme.h"
#include "ui/graph/fd-facts-card.h"
#include "ui/graph/fd-steering.h"

#include <math.h>

#define MARGIN 14
#define SMALLEST_SCALE 0.1
#define LARGEST_SCALE 3.0

/* Text is hard to read below this, so a larger graph starts with only a part in sight. */
#define LEGIBLE_SCALE 0.8

#define X GTK_ORIENTATION_HORIZONTAL
#define Y GTK_ORIENTATION_VERTICAL

struct _FdDiagramView {
  AdwBin parent_instance;

  GtkWidget *area;
  GtkWidget *bars[2];        /* By GtkOrientation. */
  GtkAdjustment *scrolls[2]; /* They hold the viewports, in the scene's pixels. */
  GtkWidget *card;

  FdDiagram *diagram;
  FdScene *scene;           /* NULL while there is no diagram or no room. */
  const FdPalette *palette; /* The scene's. */
  double scale;
  gboolean was_moved; /* By the user, since the subject changed. */
  FdId marked;
  const FdSpot *hovered;
  const FdSpot *cursor; /* The keyboard's. */
  FdSteering steering;
};

G_DEFINE_FINAL_TYPE (FdDiagramView, fd_diagram_view, ADW_TYPE_BIN)

static gboolean
can_zoom (FdDiagramView *self)
{
  return self->scene && self->diagram->calls;
}

static double
scroll_of (FdDiagramView *self, GtkOrientation axis)
{
  return round (gtk_adjustment_get_value (self->scrolls[axis]) * self->scale);
}

static FdPoint
middle_of (FdDiagramView *self)
{
  return (FdPoint){ gtk_widget_get_width (self->area) / 2.0, gtk_widget_get_height (self->area) / 2.0 };
}

static graphene_rect_t
area_of (FdDiagramView *self, const FdSpot *spot)
{
  return GRAPHENE_RECT_INIT ((float) (spot->area.x * self->scale - scroll_of (self, X)),
                             (float) (spot->area.y * self->scale - scroll_of (self, Y)),
                             (float) (spot->area.width * self->scale),
                             (float) (spot->area.height * self->scale));
}

static FdViewport
viewport_of (FdDiagramView *self, GtkOrientation axis)
{
  double margin = MARGIN / self->scale;

  return (FdViewport){ gtk_adjustment_get_value (self->scrolls[axis]),
                       gtk_widget_get_size (self->area, axis) / self->scale, -margin,
                       (axis == X ? self->scene->width : self->scene->height) + margin, 0 };
}

static void
show_axis (FdDiagramView *self, GtkOrientation axis, FdViewport view)
{
  gboolean overflows = view.high - view.low > view.span + 1;

  gtk_adjustment_configure (self->scrolls[axis], view.start, MIN (view.low, view.start),
                            MAX (view.high, view.start + view.span), view.span / 10, 0.9 * view.span,
                            view.span);
  gtk_widget_set_opacity (self->bars[axis], overflows);
  gtk_widget_set_can_target (self->bars[axis], overflows);
  gtk_widget_queue_draw (self->area);
}

/* Where not all fits, the scene's focus is in the middle. */
static void
fit (FdDiagramView *self, double least_scale)
{
  cairo_rectangle_t focus = fd_scene_get_spot (self->scene, self->scene->focus)->area;
  double scale = fmin ((gtk_widget_get_width (self->area) - 2 * MARGIN) / self->scene->width,
                       (gtk_widget_get_height (self->area) - 2 * MARGIN) / self->scene->height);

  self->scale = can_zoom (self) ? CLAMP (scale, least_scale, 1) : 1;
  for (GtkOrientation axis = X; axis <= Y; axis++) {
    FdViewport view = viewport_of (self, axis);

    view.start = axis == X ? focus.x + focus.width / 2 : focus.y + focus.height / 2;
    show_axis (self, axis, fd_viewport_pan (view, -0.5));
  }
}

static void
drop_scene (FdDiagramView *self)
{
  g_clear_pointer (&self->scene, fd_scene_free);
  self->hovered = self->cursor = NULL;
}

static void
make_scene (FdDiagramView *self)
{
  FdFrameStyle *style = fd_theme_get_style (self->area);
  int width = gtk_widget_get_width (self->area) - 2 * MARGIN;

  drop_scene (self);
  self->palette = style->palette;
  if (self->diagram && width > 0)
    self->scene =
        fd_diagram_to_scene (self->diagram, style, width,
                             self->was_moved ? HUGE_VAL : gtk_widget_get_height (self->area) - 2 * MARGIN);
  if (self->scene && self->scene->focus >= self->scene->spots->len)
    drop_scene (self);
}

/* Callers and callees open squeezed to fit, and unfold once the user moves about in them. */
static void
take_over (FdDiagramView *self)
{
  gboolean unfolds = !self->was_moved && self->scene && !can_zoom (self);

  self->was_moved = TRUE;
  if (unfolds)
    make_scene (self);
  if (unfolds && self->scene)
    fit (self, 1);
}

static void
pan (gpointer data, double dx, double dy)
{
  FdDiagramView *self = data;

  take_over (self);
  for (GtkOrientation axis = X; self->scene && axis <= Y; axis++)
    show_axis (self, axis,
               fd_viewport_pan (viewport_of (self, axis),
                                (axis == X ? dx : dy) / MAX (gtk_widget_get_size (self->area, axis), 1)));
}

static void
magnify (gpointer data, double factor, FdPoint pivot)
{
  FdDiagramView *self = data;
  double scale = CLAMP (self->scale * factor, SMALLEST_SCALE, LARGEST_SCALE);

  take_over (self);
  if (!can_zoom (self))
    return;
  for (GtkOrientation axis = X; axis <= Y; axis++)
    show_axis (self, axis,
               fd_viewport_magnify (viewport_of (self, axis), scale / self->scale,
                                    (axis == X ? pivot.x : pivot.y) /
                                        MAX (gtk_widget_get_size (self->area, axis), 1)));
  self->scale = scale;
}

static void
arrange (FdDiagramView *self)
{
  make_scene (self);
  if (self->scene && self->was_moved)
    pan (self, 0, 0);
  else if (self->scene)
    fit (self, LEGIBLE_SCALE);
  gtk_widget_queue_draw (self->area);
}

void
fd_diagram_view_show (FdDiagramView *self, FdDiagram *diagram)
{
  g_autoptr (FdDiagram) old = self->diagram;

  self->was_moved &= old && diagram && old->subject.function == diagram->subject.function;
  self->diagram = diagram;
  arrange (self);
}

void
fd_diagram_view_mark (FdDiagramView *self, FdId function)
{
  self->marked = function;
  gtk_widget_queue_draw (self->area);
}

void
fd_diagram_view_magnify (FdDiagramView *self, double factor)
{
  magnify (self, factor, middle_of (self));
}

void
fd_diagram_view_fit (FdDiagramView *self)
{
  self->was_moved = can_zoom (self);
  if (can_zoom (self))
    fit (self, SMALLEST_SCALE);
  else
    arrange (self);
}

static const FdSpot *
spot_at (FdDiagramView *self, FdPoint point)
{
  point = (FdPoint){ (point.x + scroll_of (self, X)) / self->scale,
                     (point.y + scroll_of (self, Y)) / self->scale };
  return self->scene ? fd_scene_spot_at (self->scene, point) : NULL;
}

gboolean
fd_diagram_view_locate (FdDiagramView *self, FdId function, graphene_rect_t *area)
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

  g_autoptr (FdFrameFacts) facts = fd_frame_facts_new (spot->graph, spot->node);
  return fd_frame_facts_to_text (facts);
}

static void
move_cursor (FdDiagramView *self, const FdSpot *spot)
{
  g_autofree char *description = describe (spot);
  cairo_rectangle_t area = spot->area;

  self->cursor = spot;
  gtk_adjustment_clamp_page (self->scrolls[X], area.x - MARGIN, area.x + area.width + MARGIN);
  gtk_adjustment_clamp_page (self->scrolls[Y], area.y - MARGIN, area.y + area.height + MARGIN);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->area), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  description, -1);
  gtk_widget_queue_draw (self->area);
}

static void
outline (FdDiagramView *self, cairo_t *cr, const FdSpot *spot, double width)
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
  FdDiagramView *self = data;
  FdFrameStyle *style = fd_theme_get_style (area);

  if (style->palette != self->palette)
    make_scene (self);
  if (self->scene == NULL)
    return;

  cairo_translate (cr, -scroll_of (self, X), -scroll_of (self, Y));
  cairo_scale (cr, self->scale, self->scale);
  fd_scene_paint (self->scene, cr, style);

  /* The scene outlines its own center. */
  for (guint i = 0; self->marked != self->diagram->subject.function && i < self->scene->spots->len; i++)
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
query_tooltip_cb (FdDiagramView *self, int x, int y, gboolean from_keyboard, GtkTooltip *tooltip)
{
  const FdSpot *spot = self->steering.is_dragging ? NULL : spot_at (self, (FdPoint){ x, y });

  if (spot == NULL)
    return FALSE;

  g_autoptr (FdFrameFacts) facts = spot->link ? NULL : fd_frame_facts_new (spot->graph, spot->node);
  g_autofree char *text = spot->link ? describe (spot) : NULL;

  if (facts)
    fd_facts_card_show (FD_FACTS_CARD (self->card), facts, FALSE);
  gtk_tooltip_set_custom (tooltip, facts ? self->card : NULL);
  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
}

static void
choose (FdDiagramView *self, const FdSpot *spot, gboolean insists)
{
  if (spot && spot->link == NULL)
    g_signal_emit_by_name (self, "chosen", fd_spot_get_function (spot), insists);
}

static void
hover (gpointer data)
{
  FdDiagramView *self = data;
  const FdSpot *spot = self->steering.has_pointer ? spot_at (self, self->steering.pointer) : NULL;

  if (spot != self->hovered)
    gtk_widget_queue_draw (self->area);
  self->hovered = spot;
}

static void
pressed_cb (FdDiagramView *self)
{
  self->cursor = NULL;
  gtk_widget_grab_focus (self->area);
  gtk_widget_queue_draw (self->area);
}

/* Around a function, the first click has already put another under the pointer. */
static void
released_cb (FdDiagramView *self, int n_presses, double x, double y)
{
  if (self->scene && !self->steering.is_dragging &&
      (n_presses == 1 || self->diagram->subject.function == FD_NONE))
    choose (self, spot_at (self, (FdPoint){ x, y }), n_presses > 1);
}

static gboolean
key_pressed_cb (FdDiagramView *self, guint key, guint code, GdkModifierType modifiers)
{
  FdPoint direction = { (key == GDK_KEY_Right) - (key == GDK_KEY_Left),
                        (key == GDK_KEY_Down) - (key == GDK_KEY_Up) };

  if (self->scene == NULL || (modifiers & gtk_accelerator_get_default_mod_mask ()) != 0)
    return FALSE;

  const FdSpot *cursor = self->cursor ? self->cursor : fd_scene_get_spot (self->scene, self->scene->focus);
  if (direction.x != 0 || direction.y != 0)
    move_cursor (self, fd_scene_step (self->scene, cursor, direction));
  else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter || key == GDK_KEY_space)
    choose (self, cursor, key != GDK_KEY_space);
  else
    return FALSE;
  return TRUE;
}

static void
fd_diagram_view_dispose (GObject *object)
{
  FdDiagramView *self = FD_DIAGRAM_VIEW (object);

  drop_scene (self);
  g_clear_pointer (&self->diagram, fd_diagram_free);
  g_clear_object (&self->card);

  G_OBJECT_CLASS (fd_diagram_view_parent_class)->dispose (object);
}

static void
fd_diagram_view_class_init (FdDiagramViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fd_diagram_view_dispose;
  g_signal_new ("chosen", FD_TYPE_DIAGRAM_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                G_TYPE_UINT, G_TYPE_BOOLEAN);

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("calls/fd-diagram-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdDiagramView, area);
  gtk_widget_class_bind_template_child_full (widget_class, "across", FALSE,
                                             G_STRUCT_OFFSET (FdDiagramView, bars[X]));
  gtk_widget_class_bind_template_child_full (widget_class, "down", FALSE,
                                             G_STRUCT_OFFSET (FdDiagramView, bars[Y]));
  gtk_widget_class_bind_template_callback (widget_class, arrange);
  gtk_widget_class_bind_template_callback (widget_class, query_tooltip_cb);
  gtk_widget_class_bind_template_callback (widget_class, pressed_cb);
  gtk_widget_class_bind_template_callback (widget_class, released_cb);
  gtk_widget_class_bind_template_callback (widget_class, key_pressed_cb);
}

static void
fd_diagram_view_init (FdDiagramView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->scale = 1;
  self->marked = FD_NONE;
  self->steering = (FdSteering){ .owner = self, .pan = pan, .magnify = magnify, .hover = hover };
  fd_steering_attach (&self->steering, self->area);
  self->card = g_object_ref_sink (g_object_new (FD_TYPE_FACTS_CARD, NULL));
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (self->area), draw_cb, self, NULL);
  for (GtkOrientation axis = X; axis <= Y; axis++) {
    self->scrolls[axis] = gtk_scrollbar_get_adjustment (GTK_SCROLLBAR (self->bars[axis]));
    g_signal_connect_object (self->scrolls[axis], "value-changed", G_CALLBACK (gtk_widget_queue_draw),
                             self->area, G_CONNECT_SWAPPED);
  }
}
