#pragma once

#include "open/fd-request.h"

/* Runs a command line and returns its exit status. If it asks for the window, sets `to_show`. */
int fd_cli_run (char **argv, FdRequest **to_show);
