#pragma once

#include "ui/calls/fd-diagram-page.h"

#define FD_TYPE_CALL_GRAPH_PAGE (fd_call_graph_page_get_type ())
G_DECLARE_FINAL_TYPE (FdCallGraphPage, fd_call_graph_page, FD, CALL_GRAPH_PAGE, FdDiagramPage)
