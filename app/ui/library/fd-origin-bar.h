#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_ORIGIN_BAR (fd_origin_bar_get_type ())
G_DECLARE_FINAL_TYPE (FdOriginBar, fd_origin_bar, FD, ORIGIN_BAR, FdPanel)
