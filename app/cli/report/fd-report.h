#pragma once

#include "analysis/fd-analysis.h"
#include "cli/fd-command.h"

typedef enum {
  FD_REPORT_TEXT,
  FD_REPORT_JSON,
  FD_REPORT_MARKDOWN,
} FdReportFormat;

#define FD_NO_BUDGET (-1.0)

/* Prints what changed in a comparison, and returns the status for a budget of that percentage. */
FdExitStatus fd_report_print (const FdAnalysis *analysis, FdReportFormat format, double budget);
