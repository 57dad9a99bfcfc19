#pragma once

#include "ui/fd-panel.h"

/* The comparison in one line. */
#define FD_TYPE_VERDICT (fd_verdict_get_type ())
G_DECLARE_FINAL_TYPE (FdVerdict, fd_verdict, FD, VERDICT, FdPanel)
