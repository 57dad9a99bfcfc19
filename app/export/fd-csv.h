#pragma once

#include "analysis/functions/fd-function-table.h"
#include "export/fd-redactor.h"

/* A line of headings, and at most `n_rows` of the list's. */
char *fd_function_list_to_csv (const FdFunctionList *list, guint n_rows, FdRedactor *redactor);

/* Each of these adds fields to the last record of `csv`, as RFC 4180 has them. */

/* Text that a spreadsheet would take for a formula, a number or a date gets an apostrophe in front. */
void fd_csv_add_text (GString *csv, const char *text);
void fd_csv_add_number (GString *csv, double number);

/* One quantity's columns: that of one side, or for FD_READING_CHANGE those of both and the change. */
void fd_csv_add_headings (GString *csv, const FdAnalysis *analysis, FdQuantity quantity, FdReading last);
void fd_csv_add_values (GString *csv, const FdAnalysis *analysis, FdQuantity quantity, FdReading last,
                        const double values[FD_N_SIDES]);

void fd_csv_end_record (GString *csv);
