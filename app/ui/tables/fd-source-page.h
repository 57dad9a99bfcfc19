#pragma once

#include "ui/tables/fd-table-page.h"

/* The selected function's source, with the cost of each line. */
#define FD_TYPE_SOURCE_PAGE (fd_source_page_get_type ())
G_DECLARE_FINAL_TYPE (FdSourcePage, fd_source_page, FD, SOURCE_PAGE, FdTablePage)
