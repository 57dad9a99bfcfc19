#pragma once

#include "model/fd-profile.h"

#include <gio/gio.h>

/* Writes a gzipped profile.proto with all metrics, and leaves `out` open. Threads become labels and times
 * are left out. pprof's values are whole numbers, so weights are rounded, in a way that keeps each total. */
gboolean fd_pprof_write (const FdProfile *profile, GOutputStream *out, GError **error);
