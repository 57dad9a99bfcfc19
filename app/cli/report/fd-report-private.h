#pragma once

#include "analysis/findings/fd-verdict.h"
#include "analysis/matching/fd-match.h"

/* JSON has all matches; a report for people has the largest. */
#define FD_REPORT_MOST_MATCHES 10

/* JSON has whole names too; with its template arguments, one can fill a screen. */
#define FD_REPORT_LONGEST_NAME 120

/* `breach` says why the budget was exceeded, and is NULL if it was not. */
void fd_report_print_text (const FdAnalysis *analysis, const char *breach);
void fd_report_print_json (const FdAnalysis *analysis, const char *breach);
void fd_report_print_markdown (const FdAnalysis *analysis, const char *breach);

/* As in "499 ms cpu-clock, mean of 5 runs". */
char *fd_report_format_total (const FdAnalysis *analysis, FdSide side);

/* Where too few samples or runs gave no finding: a line for each of the largest raw differences. */
GPtrArray *fd_report_list_differences (const FdAnalysis *analysis);

#define FD_DIFFERENCES_HEADING N_ ("Largest differences in self cost, which may be noise")
