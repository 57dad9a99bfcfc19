#pragma once

#include <glib.h>

typedef gboolean (*FdParallelFunc) (guint index, gpointer data, GError **error);

/* Calls `func` for each index below `count`, on as many threads as there are processors, and waits for
 * all. They format numbers as the caller does. If some fail, the error is that of the lowest index. */
gboolean fd_parallel_for (guint count, FdParallelFunc func, gpointer data, GError **error);
