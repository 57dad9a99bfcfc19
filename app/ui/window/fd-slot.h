#pragma once

#include "ui/fd-panel.h"

/* One side of the comparison, chosen by the property "side": its name, runs and total, and a menu to change
 * it. */
#define FD_TYPE_SLOT (fd_slot_get_type ())
G_DECLARE_FINAL_TYPE (FdSlot, fd_slot, FD, SLOT, FdPanel)
