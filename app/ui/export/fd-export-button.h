#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_EXPORT_BUTTON (fd_export_button_get_type ())
G_DECLARE_FINAL_TYPE (FdExportButton, fd_export_button, FD, EXPORT_BUTTON, FdPanel)
