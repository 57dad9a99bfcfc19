#pragma once

#include "analysis/fd-analysis.h"

#include <gtk/gtk.h>

#define FD_TYPE_FINDING_ROW (fd_finding_row_get_type ())
G_DECLARE_FINAL_TYPE (FdFindingRow, fd_finding_row, FD, FINDING_ROW, GtkListBoxRow)

GtkWidget *fd_finding_row_new_headings (const FdAnalysis *analysis);
GtkWidget *fd_finding_row_new_totals (const FdAnalysis *analysis);

/* Holds a reference to the analysis that the finding is part of. */
GtkWidget *fd_finding_row_new (FdAnalysis *analysis, const FdFinding *finding, gboolean is_suspect);

/* NULL for the other kinds of row. */
const FdFinding *fd_finding_row_get_finding (FdFindingRow *self);

/* A selected row shows its evidence, and a narrow one gives up its last column. */
void fd_finding_row_arrange (FdFindingRow *self, gboolean is_narrow);
