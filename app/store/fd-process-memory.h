/* Tells the files that hold a process's memory or environment, which are never kept or sent. */

#pragma once

#include "formats/input/fd-input.h"

/* Consumes the input, and looks through its wrappers and into zips. TRUE as well if that cannot be done. */
gboolean fd_may_hold_process_memory (FdInput *input);
