#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_TRANSFORM_BAR (fd_transform_bar_get_type ())
G_DECLARE_FINAL_TYPE (FdTransformBar, fd_transform_bar, FD, TRANSFORM_BAR, FdPanel)

/* Two rows that lie elsewhere: for the chips in a narrow window, and the one that "transform.by-pattern"
 * opens. */
void fd_transform_bar_set_rows (FdTransformBar *self, AdwBin *spare_row, GtkWidget *pattern_bar);
