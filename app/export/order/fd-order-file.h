#pragma once

#include "analysis/fd-analysis.h"

typedef enum {
  FD_ORDER_FIRST_CALL, /* For a quick start: the pages that are needed first lie together. */
  FD_ORDER_CLUSTERED,  /* For the steady state: functions that call each other most lie together. */
} FdFunctionOrder;

/* Writes the native functions of a single trace as a linker's --symbol-ordering-file takes them: one mangled
 * name a line. Fails if there are none. */
gboolean fd_order_file_write (const FdAnalysis *analysis, FdFunctionOrder order, GOutputStream *out,
                              GError **error);
