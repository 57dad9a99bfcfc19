#pragma once

#include <glib.h>

/* The readable form of a C++ or Rust name that begins with _Z or _R, or else NULL. */
char *fd_demangle (const char *name);
