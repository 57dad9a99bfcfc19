#include "analysis/functions/fd-function-list.h"

#include "analysis/fd-search.h"
#include "model/fd-function-traits.h"

typedef struct {
  const FdFunctionList *list;
  FdFunctionSorting sorting;
} Comparison;

const double *
fd_function_row_get_values (const FdFunctionRow *row, FdQuantity quantity)
{
  if (quantity == FD_QUANTITY_CALLS)
    return row->calls;
  return quantity == FD_QUANTITY_SELF ? row->self : row->total;
}

static const FdFunction *
function_of (const FdFunctionList *self, guint row)
{
  return fd_function_index_get (self->analysis->tree->shape->index,
                                fd_function_table_get (self->table, row)->function);
}

static const char *
place_of (const FdFunctionList *self, guint row)
{
  return fd_path_tail (fd_function_get_owner (function_of (self, row)));
}

static double
value_of (const FdFunctionList *self, FdValueColumn column, guint row)
{
  return fd_value_column_read (
      column, self->analysis,
      fd_function_row_get_values (fd_function_table_get (self->table, row), column.quantity));
}

static int
compare_ascending (const FdFunctionList *self, FdFunctionSorting sorting, guint first, guint second)
{
  if (sorting.key == FD_SORT_BY_NAME)
    return g_ascii_strcasecmp (function_of (self, first)->name, function_of (self, second)->name);
  if (sorting.key == FD_SORT_BY_PLACE)
    return g_ascii_strcasecmp (place_of (self, first), place_of (self, second));

  double order = value_of (self, sorting.column, first) - value_of (self, sorting.column, second);
  return (order > 0) - (order < 0);
}

/* The sort is stable, so equal rows keep the table's order: the hottest first. */
static int
compare_rows (gconstpointer a, gconstpointer b, gpointer data)
{
  const Comparison *comparison = data;
  int order =
      compare_ascending (comparison->list, comparison->sorting, *(const guint *) a, *(const guint *) b);

  return comparison->sorting.ascending ? order : -order;
}

static gboolean
passes (const FdFunctionList *self, FdPattern *filter, guint row)
{
  return filter == NULL || fd_pattern_matches (filter, function_of (self, row)->name) ||
         fd_pattern_matches (filter, place_of (self, row));
}

FdFunctionList *
fd_function_list_new (FdAnalysis *analysis, const char *filter, FdFunctionSorting sorting,
                      const FdFunctionList *previous, GError **error)
{
  g_autoptr (FdPattern) pattern = filter ? fd_search_compile (filter, error) : NULL;

  if (filter && pattern == NULL)
    return NULL;

  g_autoptr (FdFunctionList) self = g_atomic_rc_box_new0 (FdFunctionList);
  self->analysis = fd_analysis_ref (analysis);
  self->table = previous && previous->analysis == analysis ? fd_function_table_ref (previous->table)
                                                           : fd_function_table_new (analysis);
  self->order = g_array_new (FALSE, FALSE, sizeof (guint));
  for (guint row = 0; row < self->table->rows->len; row++)
    if (passes (self, pattern, row))
      g_array_append_val (self->order, row);
  g_array_sort_with_data (self->order, compare_rows, &(Comparison){ self, sorting });
  return pattern == NULL || fd_pattern_check (pattern, error) ? g_steal_pointer (&self) : NULL;
}

FdFunctionList *
fd_function_list_ref (FdFunctionList *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  FdFunctionList *self = data;

  g_array_unref (self->order);
  fd_function_table_unref (self->table);
  fd_analysis_unref (self->analysis);
}

void
fd_function_list_unref (FdFunctionList *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

FdFunctionSorting
fd_function_sorting_default (const FdAnalysis *analysis)
{
  return (FdFunctionSorting){ .column.reading = fd_main_reading (analysis) };
}

guint
fd_function_list_find (const FdFunctionList *self, FdId function)
{
  for (guint position = 0; position < self->order->len; position++)
    if (fd_function_list_get_row (self, position)->function == function)
      return position;
  return FD_NONE;
}
