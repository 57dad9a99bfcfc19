#pragma once

#include "ui/fd-panel.h"

/* It is visible while the session has a benchmark open. */
#define FD_TYPE_HISTORY_PAGE (fd_history_page_get_type ())
G_DECLARE_FINAL_TYPE (FdHistoryPage, fd_history_page, FD, HISTORY_PAGE, FdPanel)
