#pragma once

#include "ui/tables/fd-table-page.h"

#define FD_TYPE_SOURCE_PAGE (fd_source_page_get_type ())
G_DECLARE_FINAL_TYPE (FdSourcePage, fd_source_page, FD, SOURCE_PAGE, FdTablePage)
