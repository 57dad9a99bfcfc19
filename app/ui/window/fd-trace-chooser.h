#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_TRACE_CHOOSER (fd_trace_chooser_get_type ())
G_DECLARE_FINAL_TYPE (FdTraceChooser, fd_trace_chooser, FD, TRACE_CHOOSER, AdwWindow)

/* `traces` is FdFolderFile. */
void fd_trace_chooser_present (GtkWindow *parent, FdSession *session, const GPtrArray *traces);
