#pragma once

#include "cli/fd-command.h"

/* Adds the flags that set the request's query and view. */
void fd_call_add_query_flags (FdCall *self, FdSharedFlags shown);
