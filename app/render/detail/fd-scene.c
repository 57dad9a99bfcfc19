#include "render/detail/fd-scene.h"

#include <math.h>

/* How much further a pixel to the side is than one straight ahead. */
#define SIDEWAYS_COST 3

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
    fd_arrow_paint (&g_array_index (self->arrows, FdArrow, i), cr);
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
