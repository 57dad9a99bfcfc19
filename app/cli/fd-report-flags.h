#pragma once

#include "analysis/fd-analysis.h"
#include "cli/fd-command.h"

/* The flags of the commands that print a report. */
extern const FdFlagGroup fd_report_flags;

/* Call it before the analysis. */
gboolean fd_check_report_flags (GError **error);
gboolean fd_has_report_flags (void);

/* What --fail-over allows, as a share; or FD_NO_LIMIT. */
double fd_get_limit (void);

/* Prints what changed in a comparison, and returns the status that the flags call for. */
FdExitStatus fd_report_print (const FdAnalysis *analysis);
