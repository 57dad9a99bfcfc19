#pragma once

#include "render/fd-frame-style.h"

/* What is drawn around the frames, such as a title or a legend, as a list that cairo and SVG both render. */

typedef enum {
  FD_MARK_SWATCH,
  FD_MARK_TEXT,
  FD_MARK_BOLD_TEXT,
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
double fd_marks_add_text (GArray *marks, const FdFrameStyle *style, FdMark place, const char *text,
                          double room);
