#pragma once

#include "store/fd-comparison-file.h"
#include "ui/fd-panel.h"

#define FD_TYPE_VERDICT_LINE (fd_verdict_line_get_type ())
G_DECLARE_FINAL_TYPE (FdVerdictLine, fd_verdict_line, FD, VERDICT_LINE, FdPanel)

/* Makes the label a badge that shows the answer by its sign and its color, or hides it if that is unknown. */
void fd_label_show_outcome (GtkLabel *label, FdOutcome outcome);
