#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_CALL_TREE_PAGE (fd_call_tree_page_get_type ())
G_DECLARE_FINAL_TYPE (FdCallTreePage, fd_call_tree_page, FD, CALL_TREE_PAGE, FdPanel)
