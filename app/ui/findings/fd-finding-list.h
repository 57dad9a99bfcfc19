#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_FINDING_LIST (fd_finding_list_get_type ())
G_DECLARE_FINAL_TYPE (FdFindingList, fd_finding_list, FD, FINDING_LIST, FdPanel)
