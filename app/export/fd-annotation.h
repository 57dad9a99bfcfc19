#pragma once

#include "analysis/fd-view-state.h"
#include "analysis/functions/fd-value-column.h"
#include "analysis/lines/fd-line-costs.h"
#include "export/fd-redactor.h"

/* A function's source file with the cost of each line. It is immutable, so threads share it. */
typedef struct {
  FdAnalysis *analysis;
  FdId function;
  GPtrArray *files; /* FdFileCosts. If there are none, the trace has no lines for the function. */
  guint file;       /* The one that the rest is about. */

  const char *name;  /* As the trace spells it. */
  char *path;        /* Where the user can edit that file, or NULL. */
  FdReading reading; /* The side that is shown, or FD_READING_CHANGE for both. */
  GArray *rows;      /* FdLineCost: the file's lines around the function, and all lines with a cost. */
  GPtrArray *texts;  /* The lines of the file as it was traced, or NULL. */
  guint first_cost, last_cost; /* The first and the last row that has one. */
  guint hottest;               /* The row with the largest total, or change in it. */
  GString *remarks;            /* Sentences on what a reader should know. */
} FdAnnotation;

/* Blocks. `file_name` chooses among several files, and may be NULL; so may `folders`, which are for
 * fd_code_file_find(). Views of one side give that side's file and line numbers, and the others After's. */
FdAnnotation *fd_annotation_new (FdAnalysis *analysis, FdId function, FdView view, const char *file_name,
                                 const char *const *folders);
FdAnnotation *fd_annotation_ref (FdAnnotation *self);
void fd_annotation_unref (FdAnnotation *self);

const char *fd_annotation_get_text (const FdAnnotation *self, guint row);

/* The row's total, or the change in it, over the hottest row's: from -1 to 1. */
double fd_annotation_get_heat (const FdAnnotation *self, guint row);

/* The rows from the first with a cost to the last. `redactor` may be NULL. */
char *fd_annotation_to_csv (const FdAnnotation *self, FdRedactor *redactor);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdAnnotation, fd_annotation_unref)
