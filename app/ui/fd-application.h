#pragma once

#include "open/fd-request.h"

#include <gio/gio.h>

/* Shows the request in a window, of this process or of one that is running already, and returns the exit
 * status once this process has none left. */
int fd_application_run (const FdRequest *request);

/* For tests, which make their own windows. */
GApplication *fd_application_new (GApplicationFlags flags);
