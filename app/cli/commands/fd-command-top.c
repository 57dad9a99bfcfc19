/* `flamediff top`: lists the hottest functions, or the lines of one. */

#include "analysis/fd-metric-choice.h"
#include "base/fd-error.h"
#include "base/fd-text.h"
#include "cli/fd-export-flags.h"
#include "cli/fd-loading.h"
#include "cli/fd-terminal.h"
#include "export/fd-annotation.h"
#include "export/fd-csv.h"
#include "model/fd-function-traits.h"

#include <glib/gi18n.h>

#define DEFAULT_ROWS 20
#define LONGEST_LIBRARY 28
#define NO_LIMIT G_MININT

static struct {
  gboolean as_json, as_csv;
  int limit;
  char *column, *filter, *lines_of;
  GStrv folders;
  FdFunctionSorting sorting; /* By `column`. */
} flags = { .limit = NO_LIMIT };

static const GOptionEntry entries[] = {
  { "json", 0, 0, G_OPTION_ARG_NONE, &flags.as_json, N_ ("Print JSON, with all functions unless -n is given"),
    NULL },
  { "csv", 0, 0, G_OPTION_ARG_NONE, &flags.as_csv, N_ ("Print CSV, with all functions unless -n is given"),
    NULL },
  { "limit", 'n', 0, G_OPTION_ARG_INT, &flags.limit, N_ ("Print this many functions (20 by default)"), "N" },
  { "sort", 0, 0, G_OPTION_ARG_FILENAME, &flags.column, N_ ("Sort by this column (self by default)"),
    "self|total|calls|name|library" },
  { "filter", 0, 0, G_OPTION_ARG_FILENAME, &flags.filter,
    N_ ("List only functions whose name or library matches"), "REGEX" },
  { "lines", 0, 0, G_OPTION_ARG_FILENAME, &flags.lines_of,
    N_ ("Print the cost of each line of the largest matching function"), "REGEX" },
  { "source-folder", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags.folders, N_ ("Look for its source file here"),
    "FOLDER" },
  G_OPTION_ENTRY_NULL,
};

static guint
count_threads (const FdAnalysis *analysis)
{
  guint most = 0;

  for (guint r = 0; r < analysis->tree->n_runs[FD_BEFORE]; r++) {
    guint count = fd_sample_filter_count_threads (&analysis->tree->filters[r]);

    most = MAX (most, count);
  }
  return most;
}

static void
add_metrics (JsonBuilder *json, const FdTrace *trace)
{
  g_autoptr (GPtrArray) metrics = fd_trace_list_metrics (trace);

  fd_json_begin_array (json, "metrics");
  for (guint i = 0; i < metrics->len; i++) {
    const FdMetric *metric = g_ptr_array_index (metrics, i);

    json_builder_begin_object (json);
    fd_json_add_text (json, "name", metric->name);
    fd_json_add_text (json, "unit", fd_unit_id (metric->unit));
    json_builder_end_object (json);
  }
  json_builder_end_array (json);
}

static void
add_functions (JsonBuilder *json, const FdFunctionList *list, guint n_rows)
{
  fd_json_begin_array (json, "functions");
  for (guint i = 0; i < n_rows; i++) {
    const FdFunctionRow *row = fd_function_list_get_row (list, i);
    const FdFunction *function = fd_function_list_get_function (list, i);

    json_builder_begin_object (json);
    fd_json_add_text (json, "name", function->name);
    fd_json_add_number (json, "self", row->self[FD_BEFORE]);
    fd_json_add_number (json, "inclusive", row->total[FD_BEFORE]);
    if (list->table->has_calls)
      fd_json_add_number (json, "calls", row->calls[FD_BEFORE]);
    if (*function->library)
      fd_json_add_text (json, "library", function->library);
    if (*function->file)
      fd_json_add_text (json, "file", function->file);
    json_builder_end_object (json);
  }
  json_builder_end_array (json);
}

static void
print_json (const FdFunctionList *list, guint n_rows)
{
  const FdAnalysis *analysis = list->analysis;
  const FdTrace *trace = analysis->traces[FD_BEFORE];
  g_autoptr (JsonBuilder) json = fd_json_writer_new ();

  fd_json_add_text (json, "format", fd_trace_get_run (trace, 0)->format);
  fd_json_add_text (json, "metric", analysis->metrics[FD_BEFORE]->name);
  fd_json_add_text (json, "unit", fd_unit_id (analysis->metrics[FD_BEFORE]->unit));
  fd_json_add_number (json, "total", fd_analysis_raw (analysis, FD_BEFORE, FD_TOTAL, FD_ROOT));
  fd_json_add_number (json, "runs", trace->runs->len);
  fd_json_add_number (json, "threads", count_threads (analysis));
  add_metrics (json, trace);
  fd_json_add_texts (json, "warnings", (const char *const *) analysis->notes->pdata, analysis->notes->len);
  add_functions (json, list, n_rows);
  fd_terminal_print_json (json);
}

static void
print_heading (const FdAnalysis *analysis)
{
  const FdTrace *trace = analysis->traces[FD_BEFORE];
  const FdMetric *metric = analysis->metrics[FD_BEFORE];
  guint n_threads = count_threads (analysis);
  guint n_runs = analysis->tree->n_used[FD_BEFORE];
  g_autofree char *total =
      fd_format_value (fd_analysis_raw (analysis, FD_BEFORE, FD_TOTAL, FD_ROOT), metric->unit);
  g_autoptr (GString) heading = g_string_new (NULL);

  g_string_printf (heading, "%s: %s %s · %s · ", trace->name, total, metric->name,
                   fd_trace_get_run (trace, 0)->format);
  g_string_append_printf (heading, ngettext ("%u thread", "%u threads", n_threads), n_threads);
  if (trace->runs->len > 1)
    g_string_append_printf (g_string_append (heading, " · "),
                            ngettext ("mean of %u run", "mean of %u runs", n_runs), n_runs);

  fd_terminal_say ("%s", heading->str);
  g_print ("\n");
}

static void
add_value (FdTextTable *text, const FdAnalysis *analysis, double value)
{
  double total = fd_analysis_raw (analysis, FD_BEFORE, FD_TOTAL, FD_ROOT);

  fd_text_table_take (text, fd_format_value (value, analysis->metrics[FD_BEFORE]->unit));
  fd_text_table_take (text, fd_format_share (total != 0 ? value / total : 0));
}

static gboolean
has_libraries (const FdFunctionList *list, guint n_rows)
{
  for (guint i = 0; i < n_rows; i++)
    if (*fd_function_get_owner (fd_function_list_get_function (list, i)))
      return TRUE;
  return FALSE;
}

static void
print_text (const FdFunctionList *list, guint n_rows)
{
  const FdAnalysis *analysis = list->analysis;
  const char *library = has_libraries (list, n_rows) ? _ ("Library") : "";
  g_autoptr (FdTextTable) text = fd_text_table_new (list->table->has_calls ? "rrrrrll" : "rrrrll");

  if (list->table->has_calls)
    fd_text_table_add (text, _ ("Calls"));
  fd_text_table_add_many (text, _ ("Self"), "", _ ("Total"), "", library, _ ("Function"));

  for (guint i = 0; i < n_rows; i++) {
    const FdFunctionRow *row = fd_function_list_get_row (list, i);
    const FdFunction *function = fd_function_list_get_function (list, i);

    if (list->table->has_calls)
      fd_text_table_take (text, fd_format_value (row->calls[FD_BEFORE], FD_UNIT_COUNT));
    add_value (text, analysis, row->self[FD_BEFORE]);
    add_value (text, analysis, row->total[FD_BEFORE]);
    fd_text_table_take (text,
                        fd_text_abridge (fd_path_tail (fd_function_get_owner (function)), LONGEST_LIBRARY));
    fd_text_table_add (text, function->name);
  }
  print_heading (analysis);
  fd_terminal_print_table (text);
}

static void
print_csv (const FdFunctionList *list, guint n_rows)
{
  g_autofree char *csv = fd_function_list_to_csv (list, n_rows, NULL);

  g_print ("%s", csv);
}

static gboolean
parse_sorting (const char *column, FdFunctionSorting *sorting, GError **error)
{
  if (column == NULL)
    return TRUE;

  for (FdQuantity quantity = 0; quantity < FD_N_QUANTITIES; quantity++) {
    if (g_str_equal (column, fd_quantity_id (quantity))) {
      sorting->column.quantity = quantity;
      return TRUE;
    }
  }
  *sorting = (FdFunctionSorting){ g_str_equal (column, "name") ? FD_SORT_BY_NAME : FD_SORT_BY_LIBRARY,
                                  .ascending = TRUE };
  return g_str_equal (column, "name") || g_str_equal (column, "library") ||
         fd_fail (error, FD_ERROR_USAGE, _ ("cannot sort by “%s”; use self, total, calls, name or library"),
                  column);
}

static FdAnalysis *
analyze_one_trace (FdInvocation *invocation, GError **error)
{
  g_autoptr (FdDocument) document = fd_invocation_open (invocation, error);

  if (document == NULL)
    return NULL;
  if (document->traces[FD_AFTER]) {
    fd_fail (error, FD_ERROR_USAGE, _ ("this is a comparison; give one trace, or use “flamediff report”"));
    return NULL;
  }
  return fd_document_take_chosen_runs (document, invocation->request, error)
             ? fd_analyze_aloud (document, error)
             : NULL;
}

static gboolean
check_flags (FdInvocation *invocation, GError **error)
{
  if (!fd_invocation_take_trace (invocation, error) || !parse_sorting (flags.column, &flags.sorting, error))
    return FALSE;
  if (flags.as_json && (flags.as_csv || flags.lines_of))
    return fd_fail (error, FD_ERROR_USAGE, _ ("--json goes with neither --csv nor --lines"));
  if (flags.as_json)
    fd_terminal_use_plain_numbers ();
  if (flags.limit == NO_LIMIT)
    flags.limit = flags.as_json || flags.as_csv ? G_MAXINT : DEFAULT_ROWS;
  return flags.limit >= 0 || fd_fail (error, FD_ERROR_USAGE, _ ("-n cannot be negative"));
}

static gboolean
print_functions (FdAnalysis *analysis, GError **error)
{
  g_autoptr (FdFunctionList) list = fd_function_list_new (analysis, flags.filter, flags.sorting, NULL, error);

  if (list == NULL)
    return FALSE;
  if (flags.sorting.column.quantity == FD_QUANTITY_CALLS && !list->table->has_calls)
    return fd_fail (error, FD_ERROR_USAGE, _ ("this trace does not count calls"));

  guint n_rows = MIN ((guint) flags.limit, list->order->len);
  (flags.as_json ? print_json : flags.as_csv ? print_csv : print_text) (list, n_rows);
  return TRUE;
}

static void
add_line_value (FdTextTable *table, const FdAnalysis *analysis, double value)
{
  fd_text_table_take (table, value != 0 ? fd_format_value (value, analysis->metrics[FD_BEFORE]->unit)
                                        : g_strdup (""));
}

static void
print_annotation (const FdAnnotation *annotation, const char *function)
{
  g_autoptr (FdTextTable) table = fd_text_table_new ("rrrl");

  fd_text_table_add_many (table, _ ("Self"), _ ("Total"), _ ("Line"), _ ("Source"));
  for (guint row = annotation->first_cost; row <= annotation->last_cost; row++) {
    const FdLineCost *line = fd_line_costs_get (annotation->rows, row);
    g_autoptr (GString) text = g_string_new (fd_annotation_get_text (annotation, row));

    g_string_replace (text, "\t", "    ", 0);
    add_line_value (table, annotation->analysis, line->self[FD_BEFORE]);
    add_line_value (table, annotation->analysis, line->total[FD_BEFORE]);
    fd_text_table_take (table, g_strdup_printf ("%u", line->number));
    fd_text_table_add (table, text->str);
  }
  fd_terminal_say ("%s · %s", function, annotation->path ? annotation->path : annotation->name);
  g_print ("\n");
  fd_terminal_print_table (table);
}

/* The source of the function with the largest frame that matches, and the cost of each line. */
static gboolean
print_lines (FdAnalysis *analysis, GError **error)
{
  FdId frame = fd_find_largest_frame (analysis, flags.lines_of, error);

  if (frame == FD_NONE)
    return FALSE;

  FdId function = analysis->tree->shape->function[frame];
  const char *name = fd_function_index_get_name (analysis->tree->shape->index, function);
  g_autoptr (FdAnnotation) annotation =
      fd_annotation_new (analysis, function, FD_VIEW_BEFORE, NULL, (const char *const *) flags.folders);
  if (annotation->rows->len == 0)
    return fd_fail (
        error, FD_ERROR_USAGE,
        _ ("the trace has no lines for %s; build with -g, and record with “flamediff record” or “perf record -g”"),
        name);

  g_autofree char *csv = flags.as_csv ? fd_annotation_to_csv (annotation, NULL) : NULL;
  if (annotation->remarks->len > 0)
    fd_terminal_tell (annotation->remarks->str);
  if (csv)
    g_print ("%s", csv);
  else
    print_annotation (annotation, name);
  return TRUE;
}

static gboolean
run_top (FdInvocation *invocation, GError **error)
{
  g_autoptr (FdAnalysis) analysis =
      check_flags (invocation, error) ? analyze_one_trace (invocation, error) : NULL;

  if (analysis && flags.lines_of)
    return print_lines (analysis, error);
  return analysis && print_functions (analysis, error);
}

const FdCommand fd_top_command = {
  "top",
  "TRACE",
  N_ ("List the hottest functions"),
  run_top,
  "perf.data --sort total -n 10",
  entries,
  { FD_QUERY_FLAGS },
};
