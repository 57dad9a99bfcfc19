#pragma once

#include "render/fd-palette.h"

#include <pango/pangocairo.h>

/* One face at one size, that measures and draws short texts quickly. It belongs to one thread.
 *
 * Laying a label out with Pango takes longer than drawing a whole row of frames, so ASCII, which nearly
 * all names are, is set from a table of glyphs. */
typedef struct FdFont FdFont;

/* `size` is in pixels. */
FdFont *fd_font_new (const char *family, double size, gboolean bold);
void fd_font_free (FdFont *self);

double fd_font_measure (FdFont *self, const char *text);

/* Cuts `text` with "…" until it fits; FALSE if too little would be left to read. */
gboolean fd_font_ellipsize (FdFont *self, GString *text, double width);

/* From the middle of a line of text down to its baseline. */
double fd_font_get_baseline (FdFont *self);

/* In the current source color, centered on `middle_y`. */
void fd_font_draw (FdFont *self, cairo_t *cr, const char *text, double x, double middle_y);

void fd_cairo_set_color (cairo_t *cr, FdColor color);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdFont, fd_font_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (cairo_t, cairo_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (cairo_surface_t, cairo_surface_destroy)
