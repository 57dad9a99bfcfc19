#pragma once

#include "ui/fd-panel.h"

/* Opens the Record dialog. */
#define FD_TYPE_RECORD_BUTTON (fd_record_button_get_type ())
G_DECLARE_FINAL_TYPE (FdRecordButton, fd_record_button, FD, RECORD_BUTTON, FdPanel)
