#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_LEGEND_BAR (fd_legend_bar_get_type ())
G_DECLARE_FINAL_TYPE (FdLegendBar, fd_legend_bar, FD, LEGEND_BAR, FdPanel)
