#pragma once

#include "ui/tables/fd-table-page.h"

#define FD_TYPE_FUNCTIONS_PAGE (fd_functions_page_get_type ())
G_DECLARE_FINAL_TYPE (FdFunctionsPage, fd_functions_page, FD, FUNCTIONS_PAGE, FdTablePage)
