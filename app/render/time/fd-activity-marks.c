#include "render/time/fd-activity-marks.h"

#include <math.h>

/* Neither red nor blue, which mean a change. */
#define ACTIVITY_HUE 0x52a598
#define BAR_WIDTH 2
#define FADE 0.7

typedef struct {
  GArray *marks;
  const FdPalette *palette;
  const FdLane *lane;
  cairo_rectangle_t area;
  double range_left, range_right; /* Pixels from the area's left edge. */
} Drawing;

static FdColor
color_of (const FdPalette *palette, FdLayer layer)
{
  if (layer == FD_LAYER_SELECTED)
    return fd_color_mix (ACTIVITY_HUE, palette->text, 0.3);
  return layer == FD_LAYER_COUNTED ? fd_color_mix (palette->background, ACTIVITY_HUE, palette->tint + 0.15)
                                   : fd_color_mix (palette->unchanged, palette->dim_text, 0.2);
}

/* Of this layer and those below it. Whatever is there at all gets a pixel. */
static double
bar_height (const Drawing *self, FdLayer top, double x)
{
  guint first = (guint) (x / self->area.width * FD_N_MOMENTS);
  guint end = MAX (first + 1, (guint) ((x + BAR_WIDTH) / self->area.width * FD_N_MOMENTS));
  double weight = 0;
  gboolean has_top = FALSE;

  end = MIN (end, FD_N_MOMENTS);
  for (guint moment = first; moment < end; moment++) {
    has_top |= self->lane->moments[moment][top] > 0;
    for (FdLayer layer = 0; layer <= top; layer++)
      weight += self->lane->moments[moment][layer];
  }
  return has_top ? MAX (1, round (weight / (end - first) / self->lane->peak * self->area.height)) : 0;
}

/* Bars stand on the bottom edge. One that continues the mark before it only widens that. */
static void
add_bar (const Drawing *self, double x, double width, double height, FdColor color)
{
  FdMark bar = { FD_MARK_SWATCH,
                 self->area.x + x,
                 self->area.y + self->area.height - height,
                 width,
                 height,
                 color,
                 FD_TEXTURE_NONE,
                 NULL };
  FdMark *last = self->marks->len > 0 ? &g_array_index (self->marks, FdMark, self->marks->len - 1) : NULL;

  if (last && last->x + last->width == bar.x && last->y == bar.y && last->color == color)
    last->width += width;
  else if (height > 0 && width > 0)
    fd_marks_add_swatch (self->marks, bar);
}

static void
add_layer (const Drawing *self, FdLayer layer)
{
  FdColor color = color_of (self->palette, layer);
  FdColor faded = fd_color_mix (color, self->palette->background, FADE);

  for (int x = 0; x < self->area.width; x += BAR_WIDTH)
    add_bar (self, x, MIN (BAR_WIDTH, self->area.width - x), bar_height (self, layer, x),
             x + 1 >= self->range_left && x < self->range_right ? color : faded);
}

void
fd_activity_add_marks (GArray *marks, const FdPalette *palette, const FdActivity *activity, guint lane,
                       const FdSideQuery *query, cairo_rectangle_t area)
{
  double pixels_per_ns = area.width / (double) activity->length;
  Drawing drawing = { marks,
                      palette,
                      &activity->lanes[lane],
                      area,
                      MIN (round ((double) query->from * pixels_per_ns), area.width - 1),
                      MIN (round ((double) query->to * pixels_per_ns), area.width) };
  FdColor ground = fd_color_mix (palette->background, palette->unchanged, 0.45);

  add_bar (&drawing, drawing.range_left, drawing.range_right - drawing.range_left, area.height, ground);
  for (FdLayer layer = FD_N_LAYERS; layer-- > 0;)
    add_layer (&drawing, layer);
  if (fd_side_query_has_range (query)) {
    add_bar (&drawing, drawing.range_left, 1, area.height, palette->text);
    add_bar (&drawing, MAX (drawing.range_right - 1, 0), 1, area.height, palette->text);
  }
}
