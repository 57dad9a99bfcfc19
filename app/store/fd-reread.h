#pragma once

#include "store/fd-original.h"

/* Reads a saved run's original with today's reader. The binaries may be long gone, so the names that were
 * found for it then are kept. NULL if that fails, which leaves the saved run as the best that there is. */
FdProfile *fd_reread_run (const FdProfile *saved, const FdOriginal *original, FdProgress *progress);
