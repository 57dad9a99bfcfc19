#pragma once

#include "render/fd-font.h"

/* Fills many rectangles that lie in rows, on whole pixels. Cairo takes far longer over a rectangle than over
 * its pixels, so each row is gathered into an image one pixel high, and stretched. A PDF gets true
 * rectangles. */
typedef struct FdStrips FdStrips;

/* The rectangles lie between 0 and `width`. */
FdStrips *fd_strips_new (cairo_t *cr, int width);
void fd_strips_free (FdStrips *self);

/* All of one row have the same top and height. */
void fd_strips_add (FdStrips *self, guint row, const cairo_rectangle_t *area, FdColor color);
void fd_strips_paint (FdStrips *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdStrips, fd_strips_free)
