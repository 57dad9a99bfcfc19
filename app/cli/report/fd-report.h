#pragma once

#include "analysis/fd-analysis.h"
#include "cli/fd-command.h"

typedef enum {
  FD_REPORT_TEXT,
  FD_REPORT_JSON,
  FD_REPORT_MARKDOWN,
} FdReportFormat;

#define FD_NO_BUDGET (-1.0)

/* Reads the value of --fail-over, such as "5" or "2.5%". NULL gives FD_NO_BUDGET. */
gboolean fd_report_parse_budget (const char *text, double *percent, GError **error);

/* Prints what changed in a comparison, and returns the status for a budget of that percentage. */
FdExitStatus fd_report_print (const FdAnalysis *analysis, FdReportFormat format, double budget);
