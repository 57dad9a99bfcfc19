#pragma once

#include "cli/fd-command.h"

/* Adds the flags that several commands share. The data of the context's main group is the FdRequest that
 * they set. */
void fd_add_shared_flags (GOptionContext *context, FdFlagSets sets);
