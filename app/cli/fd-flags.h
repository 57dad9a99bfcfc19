#pragma once

#include "cli/fd-command.h"

/* Appends to `list` a command's own flags, which may be NULL, and those that several commands share. The
 * data of the option group that they go in is the FdRequest that they set. */
void fd_list_flags (GArray *list, const GOptionEntry *own, FdFlagSets sets);
