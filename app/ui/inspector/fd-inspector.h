#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_INSPECTOR (fd_inspector_get_type ())
G_DECLARE_FINAL_TYPE (FdInspector, fd_inspector, FD, INSPECTOR, FdPanel)
