#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_PATTERN_BAR (fd_pattern_bar_get_type ())
G_DECLARE_FINAL_TYPE (FdPatternBar, fd_pattern_bar, FD, PATTERN_BAR, FdPanel)
