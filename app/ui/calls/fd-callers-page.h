#pragma once

#include "ui/calls/fd-diagram-page.h"

#define FD_TYPE_CALLERS_PAGE (fd_callers_page_get_type ())
G_DECLARE_FINAL_TYPE (FdCallersPage, fd_callers_page, FD, CALLERS_PAGE, FdDiagramPage)
