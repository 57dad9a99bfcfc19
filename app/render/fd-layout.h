#pragma once

#include "render/fd-graph.h"

/* One frame, cut to its pane. Row 0 is the root's, wherever that is drawn. */
typedef struct {
  float left, right; /* Pixels. */
  FdId node;
  guint32 row : 31;
  guint32 pane : 1;
} FdBox;

/* A graph as rectangles. It has all rows, so scrolling needs no new one, but only the frames that are in
 * sight and wide enough, so it costs what is visible and not what is loaded. */
typedef struct {
  GArray *boxes; /* FdBox; callers come before their callees. */
  guint n_rows;
  guint n_panes;
  double pane_width;
  gboolean is_complete; /* No frame in sight was too narrow. */
} FdLayout;

/* Both widths are in pixels. */
FdLayout *fd_layout_new (const FdGraph *graph, double width, double least_width);
void fd_layout_free (FdLayout *self);

double fd_layout_pane_left (const FdLayout *self, guint pane);

/* Where `x` is within its pane, from 0 to 1. */
double fd_layout_fraction_at (const FdLayout *self, double x);

static inline const FdBox *
fd_layout_get_box (const FdLayout *self, guint index)
{
  return &g_array_index (self->boxes, FdBox, index);
}

/* Both return NULL if there is none. */
const FdBox *fd_layout_box_at (const FdLayout *self, double x, guint row);
const FdBox *fd_layout_find (const FdLayout *self, FdId node);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdLayout, fd_layout_free)
