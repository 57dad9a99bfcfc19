#pragma once

#include "ui/fd-panel.h"

/* The chart of the session's open history, on which points are chosen. */
#define FD_TYPE_HISTORY_PLOT (fd_history_plot_get_type ())
G_DECLARE_FINAL_TYPE (FdHistoryPlot, fd_history_plot, FD, HISTORY_PLOT, FdPanel)

/* Where a point is, from the widget's left edge. */
double fd_history_plot_get_x (FdHistoryPlot *self, guint point);

/* Chooses the change before or after the chosen points. The first finds whether there is one. */
gboolean fd_history_plot_can_go (FdHistoryPlot *self, FdDirection direction);
void fd_history_plot_go (FdHistoryPlot *self, FdDirection direction);
