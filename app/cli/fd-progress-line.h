#pragma once

#include "formats/fd-progress.h"

/* While it lives, a line on standard error shows how far a long load has got. NULL without a terminal. */
typedef struct FdProgressLine FdProgressLine;

FdProgressLine *fd_progress_line_show (FdProgress *progress);
void fd_progress_line_hide (FdProgressLine *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdProgressLine, fd_progress_line_hide)
