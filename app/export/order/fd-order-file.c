/* Writes a list of functions in the order that a linker should give them. */

#include "export/order/fd-order-file.h"

#include "analysis/functions/fd-function-table.h"
#include "base/fd-error.h"
#include "base/fd-text.h"
#include "export/order/fd-call-clusters.h"

#include <glib/gi18n.h>

typedef struct {
  const char *name;
  FdId function; /* In the tree's index. */
  guint run;
  gint64 first_time;
  guint rank; /* Of its cluster's place for it; the same for all when they are not clustered. */
} Symbol;

/* Where calls are counted, a function without any is code that merely called into the recorded part. */
static guint8 *
find_wanted_functions (const FdAnalysis *analysis)
{
  g_autoptr (FdFunctionTable) table = fd_function_table_new (analysis);
  const FdFunctionIndex *index = analysis->tree->shape->index;
  const FdProfile *run = fd_trace_get_run (analysis->traces[FD_BEFORE], 0);
  guint8 *is_wanted = g_new0 (guint8, fd_function_index_size (index));

  for (guint i = 0; i < table->rows->len; i++) {
    const FdFunctionRow *row = fd_function_table_get (table, i);

    is_wanted[row->function] = fd_function_index_get (index, row->function)->kind == FD_FUNCTION_NATIVE &&
                               (run->calls_metric == FD_NONE || row->calls[FD_BEFORE] > 0);
  }
  return is_wanted;
}

/* When each location was first on a stack. All are equal in a profile without times. */
static gint64 *
find_first_times (const FdProfile *profile)
{
  g_autofree gint64 *of_stack = g_new (gint64, profile->stacks.n);
  gint64 *of_location = g_new (gint64, profile->n_locations);

  for (FdId stack = 0; stack < profile->stacks.n; stack++)
    of_stack[stack] = G_MAXINT64;
  for (FdId location = 0; location < profile->n_locations; location++)
    of_location[location] = G_MAXINT64;

  for (guint i = 0; profile->samples.time && i < profile->samples.n; i++)
    of_stack[profile->samples.stack[i]] = MIN (of_stack[profile->samples.stack[i]], profile->samples.time[i]);
  for (FdId stack = profile->stacks.n - 1; stack > FD_ROOT; stack--) {
    FdId parent = profile->stacks.parent[stack];
    FdId location = profile->stacks.location[stack];

    of_stack[parent] = MIN (of_stack[parent], of_stack[stack]);
    of_location[location] = MIN (of_location[location], of_stack[stack]);
  }
  return of_location;
}

/* Symbols come from the profiles, because the tree takes namesakes with different mangling as one. */
static void
add_symbols (GArray *symbols, const FdTreeShape *shape, guint run_index, const guint8 *is_wanted)
{
  const FdTreeRun *run = fd_tree_shape_get_run (shape, run_index);
  g_autofree gint64 *first_times = find_first_times (run->profile);

  for (FdId i = 0; i < run->profile->n_locations; i++) {
    const FdLocation *location = &run->profile->locations[i];
    const FdFunction *function = &run->profile->functions[location->function];
    Symbol symbol = { *function->mangled ? function->mangled : function->name,
                      run->functions[location->function], run_index, first_times[i], 0 };

    if (!location->inlined && symbol.function != FD_NONE && is_wanted[symbol.function])
      g_array_append_val (symbols, symbol);
  }
}

static int
compare_symbols (gconstpointer first, gconstpointer second)
{
  const Symbol *a = first;
  const Symbol *b = second;

  if (a->rank != b->rank)
    return a->rank < b->rank ? -1 : 1;
  if (a->run != b->run)
    return a->run < b->run ? -1 : 1;
  return (a->first_time > b->first_time) - (a->first_time < b->first_time);
}

static void
rank_by_cluster (GArray *symbols, const FdAnalysis *analysis)
{
  g_autofree guint8 *is_listed = g_new0 (guint8, fd_function_index_size (analysis->tree->shape->index));

  for (guint i = 0; i < symbols->len; i++)
    is_listed[g_array_index (symbols, Symbol, i).function] = TRUE;

  g_autofree guint *ranks = fd_rank_by_call_clusters (analysis, is_listed);
  for (guint i = 0; i < symbols->len; i++)
    g_array_index (symbols, Symbol, i).rank = ranks[g_array_index (symbols, Symbol, i).function];
}

static GString *
list_once_each (const GArray *symbols)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < symbols->len; i++) {
    const char *name = g_array_index (symbols, Symbol, i).name;
    g_autofree char *line = g_hash_table_add (seen, (gpointer) name) ? fd_text_printable (name) : NULL;

    if (line)
      g_string_append_printf (text, "%s\n", line);
  }
  return text;
}

gboolean
fd_order_file_write (const FdAnalysis *analysis, FdFunctionOrder order, GOutputStream *out, GError **error)
{
  g_autofree guint8 *is_wanted = find_wanted_functions (analysis);
  g_autoptr (GArray) symbols = g_array_new (FALSE, FALSE, sizeof (Symbol));

  for (guint run = 0; run < analysis->tree->n_runs[FD_BEFORE]; run++)
    add_symbols (symbols, analysis->tree->shape, run, is_wanted);
  if (symbols->len == 0)
    return fd_fail (error, FD_ERROR_USAGE, _ ("the trace has no named native functions to put in order"));

  if (order == FD_ORDER_CLUSTERED)
    rank_by_cluster (symbols, analysis);

  /* The sort is stable, and the call recorder's locations are in the order of their first calls. */
  g_array_sort (symbols, compare_symbols);

  g_autoptr (GString) text = list_once_each (symbols);
  return g_output_stream_write_all (out, text->str, text->len, NULL, NULL, error);
}
