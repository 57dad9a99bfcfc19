#pragma once

#include "analysis/functions/fd-call-graph.h"
#include "render/fd-font.h"
#include "render/fd-painter.h"

/* How far the head reaches past the end of the line, in pixels. */
#define FD_ARROW_HEAD_LENGTH 8.0

typedef struct {
  const GArray *points; /* FdPoint: the start, and three more for each Bézier curve. Borrowed. */
  double width;
  FdColor color;
  gboolean is_dashed;
} FdArrow;

/* Call it under FdPlainNumbers. */
void fd_arrow_append_svg (const FdArrow *self, GString *svg);

/* Rows of a flame graph. */
typedef struct {
  const FdGraph *graph;
  FdLayout *layout;
  FdRows rows;
} FdBand;

/* Something to point at: a function, or the label of a call. */
typedef struct {
  const FdGraph *graph;
  FdId node;
  const FdCallLink *link; /* NULL for a function. */
  cairo_rectangle_t area;
} FdSpot;

/* A diagram as it is drawn, in the window and in every kind of picture. It borrows from the diagram. */
typedef struct {
  GArray *bands;  /* FdBand */
  GArray *arrows; /* FdArrow */
  GArray *marks;  /* FdMark, over the arrows. */
  GArray *spots;  /* FdSpot */
  guint focus;    /* The spot to keep in sight if there is no room for all. */
  double width, height;
} FdScene;

FdScene *fd_scene_new (void);
void fd_scene_free (FdScene *self);

void fd_scene_paint (const FdScene *self, cairo_t *cr, FdFrameStyle *style);

static inline const FdSpot *
fd_scene_get_spot (const FdScene *self, guint index)
{
  return &g_array_index (self->spots, FdSpot, index);
}

static inline FdId
fd_spot_get_function (const FdSpot *self)
{
  return self->link ? FD_NONE : self->graph->analysis->tree->shape->function[self->node];
}

/* NULL if there is none. */
const FdSpot *fd_scene_spot_at (const FdScene *self, FdPoint point);

/* The nearest spot in a direction such as (0, -1); `from` itself if there is none. */
const FdSpot *fd_scene_step (const FdScene *self, const FdSpot *from, FdPoint direction);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdScene, fd_scene_free)
