#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_SHARE_BUTTON (fd_share_button_get_type ())
G_DECLARE_FINAL_TYPE (FdShareButton, fd_share_button, FD, SHARE_BUTTON, FdPanel)
