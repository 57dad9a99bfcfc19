#pragma once

#include "render/fd-font.h"

/* How far the head reaches past the end of the line, in pixels. */
#define FD_ARROW_HEAD_LENGTH 8.0

typedef struct {
  double x, y;
} FdPoint;

typedef struct {
  const GArray *points; /* FdPoint: the start, and three more for each Bézier curve. Borrowed. */
  double width;
  FdColor color;
  gboolean is_dashed;
} FdArrow;

void fd_arrow_paint (const FdArrow *self, cairo_t *cr);

/* Call it under FdPlainNumbers. */
void fd_arrow_append_svg (const FdArrow *self, GString *svg);
