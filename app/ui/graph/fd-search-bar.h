#pragma once

#include "ui/fd-panel.h"

/* Searches the graph. It is visible while a search is on, and taking the focus starts one. */
#define FD_TYPE_SEARCH_BAR (fd_search_bar_get_type ())
G_DECLARE_FINAL_TYPE (FdSearchBar, fd_search_bar, FD, SEARCH_BAR, FdPanel)
