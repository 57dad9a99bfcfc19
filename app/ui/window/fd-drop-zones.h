#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_DROP_ZONES (fd_drop_zones_get_type ())
G_DECLARE_FINAL_TYPE (FdDropZones, fd_drop_zones, FD, DROP_ZONES, FdPanel)
