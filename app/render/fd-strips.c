#include "render/fd-strips.h"

#define OPAQUE 0xff000000U

typedef struct {
  cairo_surface_t *image; /* NULL while the row is empty. */
  guint32 *pixels;
  int left, right; /* Of what is in it. */
  double y, height;
} Strip;

struct FdStrips {
  cairo_t *cr;
  int width;
  GArray *rows; /* Strip; NULL for a PDF. */
};

static void
clear_strip (gpointer strip)
{
  cairo_surface_destroy (((Strip *) strip)->image);
}

FdStrips *
fd_strips_new (cairo_t *cr, int width)
{
  FdStrips *self = g_new0 (FdStrips, 1);

  self->cr = cr;
  self->width = width;
  if (cairo_surface_get_type (cairo_get_target (cr)) != CAIRO_SURFACE_TYPE_PDF) {
    self->rows = g_array_new (FALSE, TRUE, sizeof (Strip));
    g_array_set_clear_func (self->rows, clear_strip);
  }
  return self;
}

void
fd_strips_free (FdStrips *self)
{
  g_clear_pointer (&self->rows, g_array_unref);
  g_free (self);
}

static Strip *
get_strip (FdStrips *self, guint row, const cairo_rectangle_t *area)
{
  if (row >= self->rows->len)
    g_array_set_size (self->rows, row + 1);

  Strip *strip = &g_array_index (self->rows, Strip, row);
  if (strip->image == NULL) {
    cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, self->width, 1);

    *strip = (Strip){ image,       (void *) cairo_image_surface_get_data (image), self->width, 0, area->y,
                      area->height };
  }
  return strip;
}

void
fd_strips_add (FdStrips *self, guint row, const cairo_rectangle_t *area, FdColor color)
{
  if (self->rows == NULL) {
    fd_cairo_set_color (self->cr, color);
    cairo_rectangle (self->cr, area->x, area->y, area->width, area->height);
    cairo_fill (self->cr);
    return;
  }

  Strip *strip = get_strip (self, row, area);
  int left = MAX ((int) area->x, 0);
  int right = MIN ((int) (area->x + area->width), self->width);

  if (strip->pixels == NULL)
    return;
  for (int x = left; x < right; x++)
    strip->pixels[x] = OPAQUE | color;
  strip->left = MIN (strip->left, left);
  strip->right = MAX (strip->right, right);
}

void
fd_strips_paint (FdStrips *self)
{
  for (guint row = 0; self->rows && row < self->rows->len; row++) {
    const Strip *strip = &g_array_index (self->rows, Strip, row);

    if (strip->right <= strip->left)
      continue;

    cairo_surface_mark_dirty (strip->image);
    cairo_set_source_surface (self->cr, strip->image, 0, strip->y);
    cairo_pattern_set_extend (cairo_get_source (self->cr), CAIRO_EXTEND_REPEAT);
    cairo_pattern_set_filter (cairo_get_source (self->cr), CAIRO_FILTER_NEAREST);
    cairo_rectangle (self->cr, strip->left, strip->y, strip->right - strip->left, strip->height);
    cairo_fill (self->cr);
  }
}
