#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_VERDICT_LINE (fd_verdict_line_get_type ())
G_DECLARE_FINAL_TYPE (FdVerdictLine, fd_verdict_line, FD, VERDICT_LINE, FdPanel)
