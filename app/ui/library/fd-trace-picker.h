#pragma once

#include "ui/fd-panel.h"

#define FD_TYPE_TRACE_PICKER (fd_trace_picker_get_type ())
G_DECLARE_FINAL_TYPE (FdTracePicker, fd_trace_picker, FD, TRACE_PICKER, GtkBox)

/* Puts the files that the session has open at the head of the recent ones. */
void fd_note_recent_files (FdSession *session);
