#pragma once

#include "analysis/fd-analysis.h"

/* What changed in a comparison. `gate` is a sentence on a budget, or NULL. */
char *fd_report_text (const FdAnalysis *analysis, const char *gate);

/* This one is for a pull request, so it shows no folders. */
char *fd_report_markdown (const FdAnalysis *analysis, const char *gate);

/* Text that stays text, in a table cell too, and shows no folders. */
void fd_markdown_append_text (GString *out, const char *text);
