
#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_VERDICT_OPTIONS (fd_verdict_options_get_type ())
G_DECLARE_FINAL_TYPE (FdVerdictOptions, fd_verdict_options, FD, VERDICT_OPTIONS, FdPanel)
