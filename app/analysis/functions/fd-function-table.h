#pragma once

#include "analysis/fd-analysis.h"

/* Raw values of each side's mean run. A function's total counts each stack once, however it recurses. */
typedef struct {
  FdId function;
  double self[FD_N_SIDES];
  double total[FD_N_SIDES];
  double calls[FD_N_SIDES];
} FdFunctionRow;

/* It is immutable, so threads share it. */
typedef struct {
  GArray *rows; /* FdFunctionRow, for each function with any value, by self value and then total. */
  gboolean has_calls;
} FdFunctionTable;

FdFunctionTable *fd_function_table_new (const FdAnalysis *analysis);
FdFunctionTable *fd_function_table_ref (FdFunctionTable *self);
void fd_function_table_unref (FdFunctionTable *self);

static inline const FdFunctionRow *
fd_function_table_get (const FdFunctionTable *self, guint index)
{
  return &g_array_index (self->rows, FdFunctionRow, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdFunctionTable, fd_function_table_unref)
