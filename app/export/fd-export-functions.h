#pragma once

#include "analysis/functions/fd-function-list.h"
#include "export/fd-export.h"
#include "export/fd-redactor.h"

/* A line of headings, and at most `n_rows` of the list's. */
char *fd_function_list_to_csv (const FdFunctionList *list, guint n_rows, FdRedactor *redactor);

/* All functions, in the default order. */
gboolean fd_export_functions (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out,
                              GError **error);
