#pragma once

#include "analysis/fd-value-column.h"

/* Each of these adds fields to the last record of `csv`, as RFC 4180 has them. */

/* Text that a spreadsheet would take for a formula, a number or a date gets an apostrophe in front. */
void fd_csv_add_text (GString *csv, const char *text);
void fd_csv_add_number (GString *csv, double number);

/* One quantity's columns: one for a trace, and Before, After and the change for a comparison. */
void fd_csv_add_headings (GString *csv, const FdAnalysis *analysis, FdQuantity quantity);
void fd_csv_add_values (GString *csv, const FdAnalysis *analysis, FdQuantity quantity,
                        const double values[FD_N_SIDES]);

void fd_csv_end_record (GString *csv);
