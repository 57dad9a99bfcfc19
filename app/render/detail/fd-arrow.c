#include "render/detail/fd-arrow.h"

#include <math.h>

#define DASH 5.0
#define N_CORNERS 3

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

void
fd_arrow_paint (const FdArrow *self, cairo_t *cr)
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
