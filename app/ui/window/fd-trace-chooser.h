#pragma once

#include <adwaita.h>

#define FD_TYPE_TRACE_CHOOSER (fd_trace_chooser_get_type ())
G_DECLARE_FINAL_TYPE (FdTraceChooser, fd_trace_chooser, FD, TRACE_CHOOSER, AdwWindow)

typedef enum {
  FD_TRACES_TO_OPEN,
  FD_TRACES_TO_SAVE,
} FdTracesPurpose;

/* `traces` is FdFolderFile. The dialog that is returned emits "chosen" with the paths. */
FdTraceChooser *fd_trace_chooser_present (GtkWindow *parent, FdTracesPurpose purpose,
                                          const GPtrArray *traces);
