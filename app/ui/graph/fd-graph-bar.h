#pragma once

#include "ui/fd-panel.h"

/* Above the graph: back and forward, what is zoomed to, and the choosers. */
#define FD_TYPE_GRAPH_BAR (fd_graph_bar_get_type ())
G_DECLARE_FINAL_TYPE (FdGraphBar, fd_graph_bar, FD, GRAPH_BAR, FdPanel)
