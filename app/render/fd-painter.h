#pragma once

#include "render/fd-marks.h"

/* The side of a texture's tile, in pixels, and how much of the background shows in its marks. */
#define FD_TEXTURE_SIZE 8
#define FD_TEXTURE_OPACITY 0.5

/* Where a layout's rows lie. */
typedef struct {
  double root_y;    /* The top of row 0. */
  double direction; /* 1 if the other rows are below it, or -1. */
  double height;    /* Rows outside of 0 to this are not painted. */
} FdRows;

/* For an area that is scrolled `scroll` pixels away from the root. */
FdRows fd_rows_new (const FdFrameStyle *style, const FdGraph *graph, double height, double scroll);

static inline double
fd_rows_get_y (const FdRows *self, const FdFrameStyle *style, guint row)
{
  return self->root_y + self->direction * row * style->row_height;
}

/* A box in whole pixels, without the gaps that separate it from its neighbors. */
cairo_rectangle_t fd_box_rectangle (const FdBox *box, const FdRows *rows, const FdFrameStyle *style);

void fd_paint_frames (cairo_t *cr, FdFrameStyle *style, const FdGraph *graph, const FdLayout *layout,
                      const FdRows *rows);
void fd_paint_marks (cairo_t *cr, FdFrameStyle *style, const GArray *marks);
