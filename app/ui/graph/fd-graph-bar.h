#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_GRAPH_BAR (fd_graph_bar_get_type ())
G_DECLARE_FINAL_TYPE (FdGraphBar, fd_graph_bar, FD, GRAPH_BAR, FdPanel)
