#pragma once

#include "analysis/fd-analysis.h"

/* Stands for lines that are left out. */
#define FD_DIFF_GAP "  …"

typedef struct {
  char *file;       /* As After spells it. */
  guint first_line; /* Of the function there; in Before if it is gone. */

  /* Each begins with '-', '+' or a space, and then a space. They are the edited lines and a few around them,
   * without the indentation that they all have. There are none if the function is as it was. */
  GPtrArray *lines;
} FdFunctionDiff;

/* Blocks. NULL unless the text that was traced is known on both sides of the comparison. `folders` are for
 * fd_code_file_find(), and may be NULL. */
FdFunctionDiff *fd_function_diff_new (const FdAnalysis *analysis, FdId function, const char *const *folders);

/* The same from two versions of a file, and the function's own name. `costs` is FdLineCost. */
FdFunctionDiff *fd_function_diff_new_for_texts (GPtrArray *const texts[FD_N_SIDES], const char *name,
                                                const GArray *costs);
void fd_function_diff_free (FdFunctionDiff *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdFunctionDiff, fd_function_diff_free)
