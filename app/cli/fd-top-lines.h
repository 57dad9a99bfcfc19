#pragma once

#include "analysis/fd-analysis.h"

/* `top --lines`: the source of the function with the largest frame that matches, and the cost of each line.
 * `folders` may be NULL. */
gboolean fd_top_print_lines (FdAnalysis *analysis, const char *pattern, const char *const *folders,
                             gboolean as_csv, GError **error);
