/* A page as an image, a PNG or a PDF. */

#include "render/page/fd-page.h"

#include "render/fd-picture.h"

static void
paint (cairo_t *cr, gconstpointer data)
{
  const FdPage *page = data;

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

static FdPicture
picture_of (const FdPage *page, const FdPageOptions *options)
{
  return (FdPicture){ paint, page, page->title, page->width, page->height, options->density };
}

cairo_surface_t *
fd_page_to_image (const FdGraph *graph, const FdPageOptions *options)
{
  g_autoptr (FdPage) page = fd_page_new (graph, options, FALSE);
  FdPicture picture = picture_of (page, options);

  return fd_picture_to_image (&picture);
}

gboolean
fd_page_write_png (const FdGraph *graph, const FdPageOptions *options, GOutputStream *out, GError **error)
{
  g_autoptr (FdPage) page = fd_page_new (graph, options, FALSE);
  FdPicture picture = picture_of (page, options);

  return fd_picture_write_png (out, &picture, error);
}

gboolean
fd_page_write_pdf (const FdGraph *graph, const FdPageOptions *options, GOutputStream *out, GError **error)
{
  g_autoptr (FdPage) page = fd_page_new (graph, options, FALSE);
  FdPicture picture = picture_of (page, options);

  return fd_picture_write_pdf (out, &picture, error);
}
