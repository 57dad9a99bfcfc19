#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_MINIMAP (fd_minimap_get_type ())
G_DECLARE_FINAL_TYPE (FdMinimap, fd_minimap, FD, MINIMAP, FdPanel)
