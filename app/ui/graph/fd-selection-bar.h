#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_SELECTION_BAR (fd_selection_bar_get_type ())
G_DECLARE_FINAL_TYPE (FdSelectionBar, fd_selection_bar, FD, SELECTION_BAR, FdPanel)
