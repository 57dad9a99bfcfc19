#pragma once

#include "ui/fd-panel.h"

/* Takes the files that are dropped on its parent, and shows where they will go while they are dragged over
 * it. */
#define FD_TYPE_DROP_ZONES (fd_drop_zones_get_type ())
G_DECLARE_FINAL_TYPE (FdDropZones, fd_drop_zones, FD, DROP_ZONES, FdPanel)
