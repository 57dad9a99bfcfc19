#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_VIEW_SWITCHER (fd_view_switcher_get_type ())
G_DECLARE_FINAL_TYPE (FdViewSwitcher, fd_view_switcher, FD, VIEW_SWITCHER, FdPanel)
