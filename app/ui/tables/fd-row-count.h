#pragma once

#include <gio/gio.h>

/* A list model whose items say nothing: cells go by their position. So a table of any length gets new
 * content without an object for each row, and without making its widgets again. The signal "refill" says
 * that there is new content, and "filled", which may come a little later, that all its rows are there. */
#define FD_TYPE_ROW_COUNT (fd_row_count_get_type ())
G_DECLARE_FINAL_TYPE (FdRowCount, fd_row_count, FD, ROW_COUNT, GObject)

void fd_row_count_refill (FdRowCount *self, guint n_rows);
