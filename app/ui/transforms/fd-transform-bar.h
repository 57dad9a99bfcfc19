#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_TRANSFORM_BAR (fd_transform_bar_get_type ())
G_DECLARE_FINAL_TYPE (FdTransformBar, fd_transform_bar, FD, TRANSFORM_BAR, FdPanel)

/* The row that "transform.by-pattern" opens, which lies elsewhere. */
void fd_transform_bar_set_pattern_bar (FdTransformBar *self, GtkWidget *pattern_bar);
