#pragma once

#include "export/fd-annotation.h"
#include "ui/fd-panel.h"

#define FD_TYPE_SOURCE_VIEW (fd_source_view_get_type ())
G_DECLARE_FINAL_TYPE (FdSourceView, fd_source_view, FD, SOURCE_VIEW, FdPanel)

/* `annotation` has rows, or is NULL. Another function is scrolled to its hottest line. */
void fd_source_view_show (FdSourceView *self, FdAnnotation *annotation);

/* The number of the line that the cursor is in. */
guint fd_source_view_get_line (FdSourceView *self);
