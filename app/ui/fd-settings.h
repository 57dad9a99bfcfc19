#pragma once

#include <gio/gio.h>

/* The application's settings, borrowed. */
GSettings *fd_settings (void);
