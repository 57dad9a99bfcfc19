#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_SEARCH_BAR (fd_search_bar_get_type ())
G_DECLARE_FINAL_TYPE (FdSearchBar, fd_search_bar, FD, SEARCH_BAR, FdPanel)
