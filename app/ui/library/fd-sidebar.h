#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_SIDEBAR (fd_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (FdSidebar, fd_sidebar, FD, SIDEBAR, FdPanel)
