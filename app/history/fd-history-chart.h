#pragma once

#include "history/fd-history.h"
#include "render/fd-palette.h"

#include <cairo.h>

/* A benchmark's total, and below it the functions that changed. Sizes are in pixels. */
typedef struct {
  const FdHistory *history;
  const FdPalette *palette;
  const char *font; /* A description for Pango. */
  double width;
  const FdLevelChange *chosen; /* The points to highlight, or NULL. */
} FdHistoryChart;

double fd_history_chart_get_height (const FdHistoryChart *self);
double fd_history_chart_get_x (const FdHistoryChart *self, guint point);
void fd_history_chart_paint (const FdHistoryChart *self, cairo_t *cr);

/* The totals of some points, as from fd_history_list_points(), in the color of their last growth. */
void fd_history_paint_sparkline (const GPtrArray *points, double growth, const FdPalette *palette,
                                 cairo_t *cr, double width, double height);

/* The chart under its headline, as the .svg, .png or .pdf that the path names. */
gboolean fd_history_write_picture (const FdHistory *history, const char *path, GError **error);
