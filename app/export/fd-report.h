#pragma once

#include "analysis/fd-analysis.h"

/* What changed in a comparison. `gate` is a sentence on a budget, or NULL. */
char *fd_report_text (const FdAnalysis *analysis, const char *gate);

/* This one is for a pull request, so it shows no folders. */
char *fd_report_markdown (const FdAnalysis *analysis, const char *gate);
