#pragma once

#include "analysis/fd-analysis.h"
#include "cli/fd-command.h"

/* The flags of the commands that print a report. */
typedef struct {
  gboolean as_json;
  gboolean as_markdown;
  char *fail_over;

  double budget; /* Set by fd_report_flags_check(), in percent. */
} FdReportFlags;

/* Parsing the call then fills them in, so `self` must not move. */
void fd_report_flags_init (FdReportFlags *self, FdCall *call);
void fd_report_flags_clear (FdReportFlags *self);
gboolean fd_report_flags_check (FdReportFlags *self, GError **error);

/* Prints what changed in a comparison, and returns the status that the flags call for. */
FdExitStatus fd_report_print (const FdAnalysis *analysis, const FdReportFlags *flags);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FdReportFlags, fd_report_flags_clear)
