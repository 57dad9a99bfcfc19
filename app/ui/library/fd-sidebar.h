#pragma once

#include "ui/fd-panel.h"

/* The saved comparisons and traces. It gives its window the actions "library.*". */
#define FD_TYPE_SIDEBAR (fd_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (FdSidebar, fd_sidebar, FD, SIDEBAR, FdPanel)
