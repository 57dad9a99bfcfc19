/* A page as an image, a PNG or a PDF. */

#include "render/page/fd-page.h"

#include "base/fd-error.h"

#include <cairo-pdf.h>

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
paint (const FdPage *page, cairo_surface_t *surface)
{
  g_autoptr (cairo_t) cr = cairo_create (surface);

  fd_cairo_set_color (cr, page->style->palette->background);
  cairo_paint (cr);
  fd_paint_marks (cr, page->style, page->marks);
  fd_paint_marks (cr, page->style, page->titles);
  fd_paint_marks (cr, page->style, page->rulers);
  if (page->scene) {
    cairo_translate (cr, page->scene_origin.x, page->scene_origin.y);
    fd_scene_paint (page->scene, cr, page->style);
    return;
  }
  cairo_translate (cr, FD_PAGE_MARGIN, 0);
  fd_paint_frames (cr, page->style, page->graph, page->layout, &page->rows);
  cairo_translate (cr, -FD_PAGE_MARGIN, 0);
  fd_paint_marks (cr, page->style, page->callouts);
}

cairo_surface_t *
fd_page_to_image (const FdGraph *graph, const FdPageOptions *options)
{
  g_autoptr (FdPage) page = fd_page_new (graph, options, FALSE);
  cairo_surface_t *image = cairo_image_surface_create (
      CAIRO_FORMAT_ARGB32, (int) page->width * options->density, (int) page->height * options->density);

  cairo_surface_set_device_scale (image, options->density, options->density);
  paint (page, image);
  return image;
}

gboolean
fd_page_write_png (const FdGraph *graph, const FdPageOptions *options, GOutputStream *out, GError **error)
{
  g_autoptr (cairo_surface_t) image = fd_page_to_image (graph, options);
  Sink sink = { out, NULL };

  return check (&sink, cairo_surface_write_to_png_stream (image, write_bytes, &sink), error);
}

gboolean
fd_page_write_pdf (const FdGraph *graph, const FdPageOptions *options, GOutputStream *out, GError **error)
{
  g_autoptr (FdPage) page = fd_page_new (graph, options, FALSE);
  Sink sink = { out, NULL };
  g_autoptr (cairo_surface_t) pdf =
      cairo_pdf_surface_create_for_stream (write_bytes, &sink, page->width, page->height);

  cairo_pdf_surface_set_metadata (pdf, CAIRO_PDF_METADATA_TITLE, page->title);
  paint (page, pdf);
  cairo_surface_finish (pdf);
  return check (&sink, cairo_surface_status (pdf), error);
}
