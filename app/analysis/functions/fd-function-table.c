/* Adds up each function's costs, and filters and sorts the rows. */

#include "analysis/functions/fd-function-table.h"

#include "analysis/fd-search.h"
#include "model/fd-function-traits.h"

#include <string.h>

static void
add_tree_values (FdFunctionRow *rows, const FdCallTree *tree, FdSide side)
{
  const FdTreeShape *shape = tree->shape;
  g_autofree FdId *counted_until = g_new0 (FdId, fd_function_index_size (shape->index));

  for (FdId node = 0; node < shape->n_nodes; node++) {
    FdId function = shape->function[node];

    if (!fd_tree_shape_is_frame (shape, node))
      continue;
    if (node >= counted_until[function]) {
      rows[function].total[side] += tree->total[side][node];
      counted_until[function] = shape->end[node];
    }
    if (!shape->is_bottom_up)
      rows[function].self[side] += tree->self[side][node];
    else if (!fd_tree_shape_is_frame (shape, shape->parent[node]))
      rows[function].self[side] += tree->total[side][node];
  }
}

static void
add_exact_costs (FdFunctionRow *rows, const FdTreeRun *run, const FdMetric *metric, double share)
{
  for (guint i = 0; i < run->profile->n_costs; i++) {
    const FdCost *cost = &run->profile->costs[i];
    FdFunctionRow *row = &rows[run->functions[run->profile->locations[cost->location].function]];

    row->self[run->side] += cost->callee == FD_NONE ? metric->costs[i] * share : 0;
    row->total[run->side] += cost->nested ? 0 : metric->costs[i] * share;
  }
}

static void
add_calls (FdFunctionRow *rows, const FdTreeRun *run, FdSampleFilter filter, double share)
{
  const FdProfile *profile = run->profile;

  for (guint i = 0; i < profile->n_costs; i++)
    if (profile->costs[i].callee != FD_NONE)
      rows[run->functions[profile->costs[i].callee]].calls[run->side] += profile->costs[i].calls * share;
  if (profile->calls_metric == FD_NONE || profile->n_costs > 0)
    return;

  filter.metric = &profile->metrics[profile->calls_metric];
  for (FdId i = 0; i < profile->samples.n; i++) {
    FdId stack = profile->samples.stack[i];

    if (run->nodes[i] != FD_NONE && stack != FD_ROOT)
      rows[run->functions[fd_profile_function_of_stack (profile, stack)]].calls[run->side] +=
          fd_sample_filter_weigh (&filter, i) * share;
  }
}

static void
add_roles (FdFunctionRow *rows, const FdAnalysis *analysis)
{
  const FdTreeShape *shape = analysis->tree->shape;

  for (FdId node = 1; node < shape->n_nodes; node++)
    rows[shape->function[node]].role = MAX (rows[shape->function[node]].role, analysis->roles[node]);
}

static int
hottest_first (gconstpointer a, gconstpointer b, gpointer index)
{
  const FdFunctionRow *first = a;
  const FdFunctionRow *second = b;
  double order =
      second->self[FD_BEFORE] + second->self[FD_AFTER] - first->self[FD_BEFORE] - first->self[FD_AFTER];

  if (order == 0)
    order =
        second->total[FD_BEFORE] + second->total[FD_AFTER] - first->total[FD_BEFORE] - first->total[FD_AFTER];
  if (order == 0)
    return strcmp (fd_function_index_get (index, first->function)->name,
                   fd_function_index_get (index, second->function)->name);
  return order > 0 ? 1 : -1;
}

static gboolean
has_values (const FdFunctionRow *row, gboolean counts_calls)
{
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    if (row->self[side] != 0 || row->total[side] != 0 || (counts_calls && row->calls[side] != 0))
      return TRUE;
  return FALSE;
}

/* Cachegrind has exact costs, but no calls. */
static gboolean
counts_calls (const FdProfile *profile)
{
  for (guint i = 0; i < profile->n_costs; i++)
    if (profile->costs[i].callee != FD_NONE)
      return TRUE;
  return profile->calls_metric != FD_NONE;
}

FdFunctionTable *
fd_function_table_new (const FdAnalysis *analysis)
{
  const FdCallTree *tree = analysis->tree;
  guint n_functions = fd_function_index_size (tree->shape->index);
  g_autofree FdFunctionRow *rows = g_new0 (FdFunctionRow, n_functions);
  FdFunctionTable *self = g_atomic_rc_box_new0 (FdFunctionTable);

  for (FdSide side = 0; side < tree->n_sides; side++)
    if (!tree->has_exact_costs[side])
      add_tree_values (rows, tree, side);

  for (guint r = 0; r < tree->shape->runs->len; r++) {
    const FdTreeRun *run = fd_tree_shape_get_run (tree->shape, r);
    double share = tree->choices[r].share;

    if (tree->has_exact_costs[run->side])
      add_exact_costs (rows, run, tree->filters[r].metric, share);
    add_calls (rows, run, tree->filters[r], share);
    self->has_calls |= counts_calls (run->profile);
  }

  if (analysis->roles)
    add_roles (rows, analysis);

  self->rows = g_array_new (FALSE, FALSE, sizeof (FdFunctionRow));
  for (FdId id = 0; id < n_functions; id++) {
    rows[id].function = id;
    /* A hidden function keeps its calls, which must not bring it back. */
    if (has_values (&rows[id], analysis->query->transforms->len == 0))
      g_array_append_val (self->rows, rows[id]);
  }
  g_array_sort_with_data (self->rows, hottest_first, tree->shape->index);
  return self;
}

static void
clear_table (gpointer self)
{
  g_array_unref (((FdFunctionTable *) self)->rows);
}

void
fd_function_table_unref (FdFunctionTable *self)
{
  g_atomic_rc_box_release_full (self, clear_table);
}

typedef struct {
  const FdFunctionList *list;
  FdFunctionSorting sorting;
} Comparison;

const double *
fd_function_row_get_values (const FdFunctionRow *row, FdQuantity quantity)
{
  const double *const values[] = { row->self, row->total, row->calls };

  G_STATIC_ASSERT (G_N_ELEMENTS (values) == FD_N_QUANTITIES);
  return values[quantity];
}

static const FdFunction *
function_of (const FdFunctionList *self, guint row)
{
  return fd_function_index_get (self->analysis->tree->shape->index,
                                fd_function_table_get (self->table, row)->function);
}

static const char *
library_of (const FdFunctionList *self, guint row)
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
  if (sorting.key == FD_SORT_BY_LIBRARY)
    return g_ascii_strcasecmp (library_of (self, first), library_of (self, second));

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

FdFunctionList *
fd_function_list_new (FdAnalysis *analysis, const char *filter, FdFunctionSorting sorting,
                      const FdFunctionList *previous, GError **error)
{
  g_autofree guint8 *passes =
      filter ? fd_search_functions (analysis->tree->shape->index, filter, error) : NULL;

  if (filter && passes == NULL)
    return NULL;

  FdFunctionList *self = g_atomic_rc_box_new0 (FdFunctionList);
  self->analysis = fd_analysis_ref (analysis);
  self->table = previous && previous->analysis == analysis ? g_atomic_rc_box_acquire (previous->table)
                                                           : fd_function_table_new (analysis);
  self->order = g_array_new (FALSE, FALSE, sizeof (guint));
  for (guint row = 0; row < self->table->rows->len; row++)
    if (passes == NULL || passes[fd_function_table_get (self->table, row)->function])
      g_array_append_val (self->order, row);
  g_array_sort_with_data (self->order, compare_rows, &(Comparison){ self, sorting });
  return self;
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

/* A finding's callers moved with it, which says nothing of their own code. Counts have no noise. */
gboolean
fd_function_list_is_noise (const FdFunctionList *self, guint position, FdQuantity quantity)
{
  FdRole role = fd_function_list_get_row (self, position)->role;

  if (self->analysis->roles == NULL || self->analysis->verdict->is_exact || quantity == FD_QUANTITY_CALLS)
    return FALSE;
  return role <= FD_ROLE_UNPROVEN || (role == FD_ROLE_CALLER && quantity == FD_QUANTITY_SELF);
}
