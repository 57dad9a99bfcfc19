#pragma once

#include "cli/report/fd-report.h"

/* The flags of the commands that print a report. */
typedef struct {
  gboolean as_json;
  gboolean as_markdown;
  char *fail_over;

  /* Set by fd_report_flags_check(). */
  FdReportFormat format;
  double budget;
} FdReportFlags;

/* Parsing the call then fills them in, so `self` must not move. */
void fd_report_flags_init (FdReportFlags *self, FdCall *call);
void fd_report_flags_clear (FdReportFlags *self);
gboolean fd_report_flags_check (FdReportFlags *self, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FdReportFlags, fd_report_flags_clear)
