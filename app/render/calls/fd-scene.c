/* A diagram as bands of frames, arrows and marks, to paint and to point at. */

#include "render/calls/fd-scene.h"

#include <math.h>

#define DASH 5.0
#define N_CORNERS 3

/* How much further a pixel to the side is than one straight ahead. */
#define SIDEWAYS_COST 3

static const FdPoint *
points_of (const FdArrow *self)
{
  return &g_array_index (self->points, FdPoint, 0);
}

static void
find_head (const FdArrow *self, FdPoint corners[N_CORNERS])
{
  FdPoint end = points_of (self)[self->points->len - 1];
  FdPoint control = points_of (self)[self->points->len - 2];
  double angle = atan2 (end.y - control.y, end.x - control.x);
  double reach = 3 + self->width / 2;

  corners[0] =
      (FdPoint){ end.x + FD_ARROW_HEAD_LENGTH * cos (angle), end.y + FD_ARROW_HEAD_LENGTH * sin (angle) };
  corners[1] = (FdPoint){ end.x - reach * sin (angle), end.y + reach * cos (angle) };
  corners[2] = (FdPoint){ end.x + reach * sin (angle), end.y - reach * cos (angle) };
}

static void
paint_arrow (const FdArrow *self, cairo_t *cr)
{
  const FdPoint *p = points_of (self);
  FdPoint corners[N_CORNERS];

  cairo_save (cr);
  fd_cairo_set_color (cr, self->color);
  cairo_set_line_width (cr, self->width);
  cairo_set_dash (cr, (double[]){ DASH }, self->is_dashed ? 1 : 0, 0);
  cairo_move_to (cr, p[0].x, p[0].y);
  for (guint i = 1; i + 2 < self->points->len; i += 3)
    cairo_curve_to (cr, p[i].x, p[i].y, p[i + 1].x, p[i + 1].y, p[i + 2].x, p[i + 2].y);
  cairo_stroke (cr);

  find_head (self, corners);
  for (guint i = 0; i < N_CORNERS; i++)
    cairo_line_to (cr, corners[i].x, corners[i].y);
  cairo_fill (cr);
  cairo_restore (cr);
}

static void
append_path (GString *svg, const FdPoint *points, guint n_points, char command)
{
  g_string_append_printf (svg, "<path d=\"M%.1f %.1f%c", points[0].x, points[0].y, command);
  for (guint i = 1; i < n_points; i++)
    g_string_append_printf (svg, " %.1f %.1f", points[i].x, points[i].y);
  g_string_append_c (svg, '"');
}

void
fd_arrow_append_svg (const FdArrow *self, GString *svg)
{
  FdPoint corners[N_CORNERS];

  append_path (svg, points_of (self), self->points->len, 'C');
  g_string_append_printf (svg,
                          " fill=\"none\" stroke=\"#%06x\" stroke-width=\"%.1f\" stroke-dasharray=\"%g\"/>",
                          self->color, self->width, self->is_dashed ? DASH : 0);
  find_head (self, corners);
  append_path (svg, corners, N_CORNERS, 'L');
  g_string_append_printf (svg, " fill=\"#%06x\"/>\n", self->color);
}

static void
clear_band (gpointer band)
{
  fd_layout_free (((FdBand *) band)->layout);
}

FdScene *
fd_scene_new (void)
{
  FdScene *self = g_new0 (FdScene, 1);

  self->bands = g_array_new (FALSE, FALSE, sizeof (FdBand));
  g_array_set_clear_func (self->bands, clear_band);
  self->arrows = g_array_new (FALSE, FALSE, sizeof (FdArrow));
  self->marks = fd_marks_new ();
  self->spots = g_array_new (FALSE, FALSE, sizeof (FdSpot));
  return self;
}

void
fd_scene_free (FdScene *self)
{
  g_array_unref (self->bands);
  g_array_unref (self->arrows);
  g_array_unref (self->marks);
  g_array_unref (self->spots);
  g_free (self);
}

/* Only the rows that are in sight. */
static void
paint_band (const FdBand *band, cairo_t *cr, FdFrameStyle *style)
{
  FdPoint from;
  FdPoint to;
  FdRows rows = band->rows;

  cairo_clip_extents (cr, &from.x, &from.y, &to.x, &to.y);
  rows.root_y -= floor (from.y);
  rows.height = to.y - floor (from.y);
  cairo_save (cr);
  cairo_translate (cr, 0, floor (from.y));
  fd_paint_frames (cr, style, band->graph, band->layout, &rows);
  cairo_restore (cr);
}

void
fd_scene_paint (const FdScene *self, cairo_t *cr, FdFrameStyle *style)
{
  for (guint i = 0; i < self->bands->len; i++)
    paint_band (&g_array_index (self->bands, FdBand, i), cr, style);
  for (guint i = 0; i < self->arrows->len; i++)
    paint_arrow (&g_array_index (self->arrows, FdArrow, i), cr);
  fd_paint_marks (cr, style, self->marks);
}

const FdSpot *
fd_scene_spot_at (const FdScene *self, FdPoint point)
{
  for (guint i = 0; i < self->spots->len; i++) {
    cairo_rectangle_t area = fd_scene_get_spot (self, i)->area;

    if (point.x >= area.x && point.x <= area.x + area.width && point.y >= area.y &&
        point.y <= area.y + area.height)
      return fd_scene_get_spot (self, i);
  }
  return NULL;
}

/* From one stretch to another along an axis; 0 if they overlap. */
static double
gap (double from, double from_size, double to, double to_size)
{
  if (to >= from + from_size)
    return to - from - from_size + 1;
  return to + to_size <= from ? to + to_size - from - 1 : 0;
}

const FdSpot *
fd_scene_step (const FdScene *self, const FdSpot *from, FdPoint direction)
{
  const FdSpot *nearest = from;
  double least = HUGE_VAL;

  for (guint i = 0; i < self->spots->len; i++) {
    const FdSpot *spot = fd_scene_get_spot (self, i);
    double dx = gap (from->area.x, from->area.width, spot->area.x, spot->area.width);
    double dy = gap (from->area.y, from->area.height, spot->area.y, spot->area.height);
    double ahead = dx * direction.x + dy * direction.y;
    double distance = ahead + SIDEWAYS_COST * fabs (dx * direction.y + dy * direction.x);

    if (ahead > 0 && (distance < least || (distance == least && spot->area.width > nearest->area.width))) {
      least = distance;
      nearest = spot;
    }
  }
  return nearest;
}
