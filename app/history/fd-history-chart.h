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
  FdLevelChange chosen; /* The points to highlight; none if `first` is 0. */
} FdHistoryChart;

double fd_history_chart_get_height (const FdHistoryChart *self);
double fd_history_chart_get_x (const FdHistoryChart *self, guint point);
void fd_history_chart_paint (const FdHistoryChart *self, cairo_t *cr);

/* The chart under its headline, as the .svg, .png or .pdf that the path names. */
gboolean fd_history_write_picture (const FdHistory *history, const char *path, GError **error);
