#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_SLOT (fd_slot_get_type ())
G_DECLARE_FINAL_TYPE (FdSlot, fd_slot, FD, SLOT, FdPanel)
