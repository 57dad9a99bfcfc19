#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_WELCOME (fd_welcome_get_type ())
G_DECLARE_FINAL_TYPE (FdWelcome, fd_welcome, FD, WELCOME, FdPanel)
