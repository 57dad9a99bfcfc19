#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_BUILD_SEARCH (fd_build_search_get_type ())
G_DECLARE_FINAL_TYPE (FdBuildSearch, fd_build_search, FD, BUILD_SEARCH, AdwWindow)

/* Searches the folder that was searched last, or asks for one. */
void fd_build_search_present (gpointer panel);
