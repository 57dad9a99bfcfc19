/* Writes what cairo draws as a PNG, a PDF or an SVG. */

#include "render/fd-picture.h"

#include "base/fd-error.h"
#include "render/fd-font.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>

typedef struct {
  GOutputStream *out;
  GError *error;
} Sink;

static cairo_status_t
write_bytes (void *data, const unsigned char *bytes, unsigned int length)
{
  Sink *sink = data;

  if (sink->error || !g_output_stream_write_all (sink->out, bytes, length, NULL, NULL, &sink->error))
    return CAIRO_STATUS_WRITE_ERROR;
  return CAIRO_STATUS_SUCCESS;
}

static gboolean
check (Sink *sink, cairo_status_t status, GError **error)
{
  if (sink->error) {
    g_propagate_error (error, sink->error);
    return FALSE;
  }
  return status == CAIRO_STATUS_SUCCESS ||
         fd_fail (error, FD_ERROR_FAILED, "%s", cairo_status_to_string (status));
}

static void
paint (const FdPicture *self, cairo_surface_t *surface)
{
  g_autoptr (cairo_t) cr = cairo_create (surface);

  self->paint (cr, self->data);
}

cairo_surface_t *
fd_picture_to_image (const FdPicture *self)
{
  cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, (int) self->width * self->density,
                                                       (int) self->height * self->density);

  cairo_surface_set_device_scale (image, self->density, self->density);
  paint (self, image);
  return image;
}

gboolean
fd_picture_write_png (GOutputStream *out, gconstpointer self, GError **error)
{
  g_autoptr (cairo_surface_t) image = fd_picture_to_image (self);
  Sink sink = { out, NULL };

  return check (&sink, cairo_surface_write_to_png_stream (image, write_bytes, &sink), error);
}

static gboolean
write_vectors (const FdPicture *self, gboolean is_pdf, Sink *sink, GError **error)
{
  g_autoptr (cairo_surface_t) surface =
      (is_pdf ? cairo_pdf_surface_create_for_stream
              : cairo_svg_surface_create_for_stream) (write_bytes, sink, self->width, self->height);

  if (is_pdf)
    cairo_pdf_surface_set_metadata (surface, CAIRO_PDF_METADATA_TITLE, self->title);
  paint (self, surface);
  cairo_surface_finish (surface);
  return check (sink, cairo_surface_status (surface), error);
}

gboolean
fd_picture_write_pdf (GOutputStream *out, gconstpointer self, GError **error)
{
  return write_vectors (self, TRUE, &(Sink){ out, NULL }, error);
}

gboolean
fd_picture_write_svg (GOutputStream *out, gconstpointer self, GError **error)
{
  return write_vectors (self, FALSE, &(Sink){ out, NULL }, error);
}
