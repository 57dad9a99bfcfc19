#pragma once

#include <gio/gio.h>

#define FD_TYPE_ROW_COUNT (fd_row_count_get_type ())
G_DECLARE_FINAL_TYPE (FdRowCount, fd_row_count, FD, ROW_COUNT, GObject)

void fd_row_count_refill (FdRowCount *self, guint n_rows);
