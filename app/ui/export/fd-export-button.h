#pragma once

#include "ui/fd-panel.h"

/* The Export menu. It gives its window the actions export.file, by extension, and export.copy-image. */
#define FD_TYPE_EXPORT_BUTTON (fd_export_button_get_type ())
G_DECLARE_FINAL_TYPE (FdExportButton, fd_export_button, FD, EXPORT_BUTTON, FdPanel)
