#pragma once

#include <cairo.h>
#include <gio/gio.h>

/* Something that cairo can draw, on its way to a file. */
typedef struct {
  void (*paint) (cairo_t *cr, gconstpointer data);
  gconstpointer data;
  const char *title;
  double width, height;
  int density; /* Pixels of an image for each unit of those. */
} FdPicture;

cairo_surface_t *fd_picture_to_image (const FdPicture *self);

/* Each is an FdWriteFunc for an FdPicture. The SVG has outlines in place of text. */
gboolean fd_picture_write_png (GOutputStream *out, gconstpointer self, GError **error);
gboolean fd_picture_write_pdf (GOutputStream *out, gconstpointer self, GError **error);
gboolean fd_picture_write_svg (GOutputStream *out, gconstpointer self, GError **error);
