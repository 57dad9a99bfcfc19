#pragma once

#include "analysis/fd-analysis.h"
#include "analysis/matching/fd-match.h"
#include "verdict/fd-gate.h"
#include "verdict/fd-verdict-words.h"

/* JSON has all matches; a report for people has the largest. */
#define FD_REPORT_MOST_MATCHES 10

/* JSON has whole names too; with its template arguments, one can fill a screen. */
#define FD_REPORT_LONGEST_NAME 120

typedef struct {
  FdGateResult result;
  char *reason; /* NULL if there is no budget. */
} FdGateOutcome;

void fd_report_print_text (const FdAnalysis *analysis, const FdGateOutcome *gate);
void fd_report_print_json (const FdAnalysis *analysis, const FdGateOutcome *gate);
void fd_report_print_markdown (const FdAnalysis *analysis, const FdGateOutcome *gate);

/* As in "499 ms cpu-clock, mean of 5 runs". */
char *fd_report_format_total (const FdAnalysis *analysis, FdSide side);

/* Where too few samples or runs gave no finding: a line for each of the largest raw differences. */
GPtrArray *fd_report_list_differences (const FdAnalysis *analysis);

#define FD_DIFFERENCES_HEADING N_ ("Largest differences in self cost, which may be noise")
