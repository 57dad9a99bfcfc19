#pragma once

#include "analysis/fd-analysis.h"
#include "analysis/functions/fd-value-column.h"

/* Raw values of each side's mean run. A function's total counts each stack once, however it recurses. */
typedef struct {
  FdId function;
  double self[FD_N_SIDES];
  double total[FD_N_SIDES];
  double calls[FD_N_SIDES];
  FdRole role; /* The strongest that any of its frames has. */
} FdFunctionRow;

/* It is immutable, so threads share it. */
typedef struct {
  GArray *rows; /* FdFunctionRow, for each function with any value, by self value and then total. */
  gboolean has_calls;
} FdFunctionTable;

FdFunctionTable *fd_function_table_new (const FdAnalysis *analysis);
void fd_function_table_unref (FdFunctionTable *self);

static inline const FdFunctionRow *
fd_function_table_get (const FdFunctionTable *self, guint index)
{
  return &g_array_index (self->rows, FdFunctionRow, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdFunctionTable, fd_function_table_unref)

typedef enum {
  FD_SORT_BY_VALUE,
  FD_SORT_BY_NAME,
  FD_SORT_BY_LIBRARY,
} FdSortKey;

/* All zeroes is the largest self value first. */
typedef struct {
  FdSortKey key;
  FdValueColumn column; /* For FD_SORT_BY_VALUE. */
  gboolean ascending;
} FdFunctionSorting;

/* The rows of a function table that pass a filter, in some order. It is immutable, so threads share it. */
typedef struct {
  FdAnalysis *analysis;
  FdFunctionTable *table;
  GArray *order; /* Indices of the table's rows, as guint. */
} FdFunctionList;

/* `filter` is NULL, or as for fd_search_functions(). `previous` may be NULL; its table is used again if it
 * fits. */
FdFunctionList *fd_function_list_new (FdAnalysis *analysis, const char *filter, FdFunctionSorting sorting,
                                      const FdFunctionList *previous, GError **error);
FdFunctionList *fd_function_list_ref (FdFunctionList *self);
void fd_function_list_unref (FdFunctionList *self);

/* The hottest first; in a comparison, what got slower most. */
FdFunctionSorting fd_function_sorting_default (const FdAnalysis *analysis);

static inline const FdFunctionRow *
fd_function_list_get_row (const FdFunctionList *self, guint position)
{
  return fd_function_table_get (self->table, g_array_index (self->order, guint, position));
}

static inline const FdFunction *
fd_function_list_get_function (const FdFunctionList *self, guint position)
{
  return fd_function_index_get (self->analysis->tree->shape->index,
                                fd_function_list_get_row (self, position)->function);
}

/* FD_NONE if the function is not listed. */
guint fd_function_list_find (const FdFunctionList *self, FdId function);

/* Of both sides. */
const double *fd_function_row_get_values (const FdFunctionRow *row, FdQuantity quantity);

/* Whether the verdict puts the change in that quantity down to noise, or cannot tell it from noise. */
gboolean fd_function_list_is_noise (const FdFunctionList *self, guint position, FdQuantity quantity);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdFunctionList, fd_function_list_unref)
