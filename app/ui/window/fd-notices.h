#pragma once

#include "ui/fd-panel.h"

/* The session's error and the analysis's notes. They stay in the view until they are dismissed. */
#define FD_TYPE_NOTICES (fd_notices_get_type ())
G_DECLARE_FINAL_TYPE (FdNotices, fd_notices, FD, NOTICES, FdPanel)
