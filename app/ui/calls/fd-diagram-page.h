#pragma once

#include "ui/fd-panel.h"

/* The selected function with its callers above and its callees below, and the call graph. */
#define FD_TYPE_CALLERS_PAGE (fd_callers_page_get_type ())
#define FD_TYPE_CALL_GRAPH_PAGE (fd_call_graph_page_get_type ())

GType fd_callers_page_get_type (void);
GType fd_call_graph_page_get_type (void);
