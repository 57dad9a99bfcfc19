#pragma once

#include "ui/calls/fd-detail-page.h"

/* The selected function with its callers above and its callees below. */
#define FD_TYPE_CALLERS_PAGE (fd_callers_page_get_type ())
G_DECLARE_FINAL_TYPE (FdCallersPage, fd_callers_page, FD, CALLERS_PAGE, FdDetailPage)
