#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_FINDINGS_PAGE (fd_findings_page_get_type ())
G_DECLARE_FINAL_TYPE (FdFindingsPage, fd_findings_page, FD, FINDINGS_PAGE, FdPanel)
