#pragma once

#include "render/fd-font.h"
#include "render/fd-frame-style.h"

typedef struct {
  double x, y;
} FdPoint;

/* What is drawn around the frames, such as a title or a legend, as a list that cairo and SVG both render. */

#define FD_HEADLINE_SCALE 1.5

typedef enum {
  FD_MARK_SWATCH,
  FD_MARK_TEXT,
  FD_MARK_BOLD_TEXT,
  FD_MARK_HEADLINE, /* Bold, and FD_HEADLINE_SCALE times as large. */
} FdMarkKind;

/* A text is one row high. */
typedef struct {
  FdMarkKind kind;
  double x, y, width, height;
  FdColor color;
  FdTexture texture;
  char *text;
} FdMark;

GArray *fd_marks_new (void);

static inline const FdMark *
fd_marks_get (const GArray *marks, guint index)
{
  return &g_array_index (marks, FdMark, index);
}

/* Both return where the mark ends on the right. The text is cut with "…" to `room`. */
double fd_marks_add_swatch (GArray *marks, FdMark swatch);
double fd_marks_add_text (GArray *marks, const FdFrameStyle *style, FdMark mark, const char *text,
                          double room);

/* The side of a texture's tile, in pixels, and how much of the background shows in its marks. */
#define FD_TEXTURE_SIZE 8
#define FD_TEXTURE_OPACITY 0.5

/* Where a layout's rows lie. */
typedef struct {
  double root_y;     /* The top of row 0. */
  double direction;  /* 1 if the other rows are below it, or -1. */
  double height;     /* Rows outside of 0 to this are not painted. */
  double row_height; /* Whole pixels. Rows that are thinner than the style's have nothing but color. */
} FdRows;

/* For an area that is scrolled `scroll` pixels away from the root. */
FdRows fd_rows_new (const FdFrameStyle *style, const FdGraph *graph, double height, double scroll);

static inline double
fd_rows_get_y (const FdRows *self, guint row)
{
  return self->root_y + self->direction * row * self->row_height;
}

/* A box in whole pixels, without the gaps that separate it from its neighbors. */
cairo_rectangle_t fd_box_rectangle (const FdBox *box, const FdRows *rows);

/* Its bar, which has no width if there is none. */
cairo_rectangle_t fd_box_bar_rectangle (const FdBox *box, const FdRows *rows);

void fd_paint_frames (cairo_t *cr, FdFrameStyle *style, const FdGraph *graph, const FdLayout *layout,
                      const FdRows *rows);
void fd_paint_marks (cairo_t *cr, FdFrameStyle *style, const GArray *marks);
