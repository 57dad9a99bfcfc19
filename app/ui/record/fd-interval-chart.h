#pragma once

#include <gtk/gtk.h>

/* Draws the total's growth after each round, with its interval, so that one sees it narrow. */
#define FD_TYPE_INTERVAL_CHART (fd_interval_chart_get_type ())
G_DECLARE_FINAL_TYPE (FdIntervalChart, fd_interval_chart, FD, INTERVAL_CHART, GtkWidget)

/* As shares: 0.1 is 10% more. */
typedef struct {
  double low, growth, high;
} FdInterval;

/* Copies the array of FdInterval. It hides itself while there are none. */
void fd_interval_chart_set (FdIntervalChart *self, const GArray *intervals);
