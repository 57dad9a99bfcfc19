#pragma once

#include "model/fd-trace.h"

/* The commit that is checked out where the trace was recorded or found. NULL if there is none, or if it
 * was made after the trace. */
char *fd_git_find_commit (const FdTrace *trace);
