#pragma once

#include "render/fd-graph.h"

/* One frame, cut to its pane. Row 0 is the root's, wherever that is drawn. */
typedef struct {
  float left, right; /* Pixels. */
  FdId node;
  guint32 row : 31;
  guint32 pane : 1;

  /* In a chart, the stays that it stands for. Several are a crowd, which takes the first one's frame. */
  const FdStay *stay;
  guint32 n_stays;

  guint32 n_folded; /* How many of its callers have no row of their own. */

  /* On a caller of a finding: as wide as its change, and over the callee that has the most of that. */
  float bar_left, bar_right;
} FdBox;

/* A box's edges are never negative. */
static inline int
fd_round_edge (float x)
{
  return (int) (2 * x + 1) / 2;
}

/* A graph as rectangles. It has all rows, so scrolling needs no new one, but only the frames that are in
 * sight and wide enough, so it costs what is visible and not what is loaded. */
typedef struct {
  GArray *boxes; /* FdBox; callers come before their callees. */
  guint n_rows;
  guint n_folded_rows; /* Callers of the zoomed frame that have no row. */
  guint n_panes;
  double pane_width;
  gboolean is_complete; /* No frame in sight was too narrow. */

  /* The rest is for a chart, whose boxes are only those of the rows from `first_row` up to `end_row`. */
  GArray *bands; /* FdChartBand; NULL for a graph. */
  guint first_row, end_row;
  double time, duration; /* What is in sight, in nanoseconds from the start of the ranges. */
} FdLayout;

/* Both widths are in pixels. */
FdLayout *fd_layout_new (const FdGraph *graph, double width, double least_width);

/* A chart's rows can all be full, so it lays out only the ones that are asked for. */
FdLayout *fd_layout_new_for_rows (const FdGraph *graph, double width, double least_width, guint first_row,
                                  guint end_row);
void fd_layout_free (FdLayout *self);

/* Keeps the rows from `first` up to `end`, and numbers them from 0. */
void fd_layout_crop (FdLayout *self, guint first, guint end);

double fd_layout_pane_left (const FdLayout *self, guint pane);

/* Where `x` is within its pane, from 0 to 1. */
double fd_layout_fraction_at (const FdLayout *self, double x);

static inline const FdBox *
fd_layout_get_box (const FdLayout *self, guint index)
{
  return &g_array_index (self->boxes, FdBox, index);
}

/* These return NULL if there is none. */
const FdBox *fd_layout_box_at (const FdLayout *self, double x, guint row);
const FdBox *fd_layout_find (const FdLayout *self, FdId node);
const FdBox *fd_layout_find_stay (const FdLayout *self, const FdStay *stay);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdLayout, fd_layout_free)
