#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_NOTICES (fd_notices_get_type ())
G_DECLARE_FINAL_TYPE (FdNotices, fd_notices, FD, NOTICES, FdPanel)
