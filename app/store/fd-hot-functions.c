/* The list of its hottest functions that a point of a benchmark keeps, so that a history need not read runs.
 */

#include "store/fd-hot-functions.h"

#include "analysis/functions/fd-function-table.h"

#include <math.h>

#define ENTRY "functions.json"

/* Deep stacks give a large share to hundreds of functions. Those with the most cost of their own stay. */
#define MOST_FUNCTIONS 250

void
fd_hot_functions_write (const FdTrace *trace, FdArchiveWriter *writer, const char *folder)
{
  g_autoptr (FdQuery) query = fd_query_new ();
  g_autoptr (FdAnalysis) analysis = fd_analysis_new ((FdTrace *) trace, NULL, query, NULL, NULL, NULL);
  g_autoptr (FdFunctionTable) table = analysis ? fd_function_table_new (analysis) : NULL;
  g_autoptr (JsonBuilder) json = fd_json_writer_new ();

  if (analysis) {
    fd_json_add_flag (json, "exact", analysis->metrics[FD_BEFORE]->measure == FD_MEASURE_EXACT);
    fd_json_add_number (json, "samples", analysis->metrics[FD_BEFORE]->n_samples * trace->runs->len);
  }
  fd_json_begin_array (json, "functions");
  for (guint i = 0, n = 0; table && i < table->rows->len && n < MOST_FUNCTIONS; i++) {
    const FdFunctionRow *row = fd_function_table_get (table, i);

    if (row->total[FD_BEFORE] < FD_LEAST_HOT_SHARE * fd_analysis_raw (analysis, FD_BEFORE, FD_TOTAL, FD_ROOT))
      continue;
    fd_json_begin_array (json, NULL);
    fd_json_add_text (json, NULL, fd_function_index_get (analysis->tree->shape->index, row->function)->name);
    fd_json_add_number (json, NULL, row->self[FD_BEFORE]);
    fd_json_add_number (json, NULL, row->total[FD_BEFORE]);
    json_builder_end_array (json);
    n++;
  }
  json_builder_end_array (json);

  g_autoptr (GBytes) content = fd_manifest_finish (json);
  fd_archive_writer_add (writer, folder, ENTRY, content);
}

static void
clear_function (gpointer function)
{
  g_free (((FdHotFunction *) function)->name);
}

GArray *
fd_hot_functions_read (const char *path, double *n_samples)
{
  g_autoptr (FdArchive) archive = fd_archive_open (path, NULL);
  g_autoptr (GBytes) content = archive ? fd_archive_read (archive, ENTRY, NULL) : NULL;
  g_autoptr (FdManifest) manifest = content ? fd_manifest_parse (content, NULL) : NULL;
  FdManifest *rows = fd_manifest_get (manifest, "functions");
  GArray *functions = g_array_new (FALSE, FALSE, sizeof (FdHotFunction));

  *n_samples =
      fd_manifest_get_flag (manifest, "exact") ? HUGE_VAL : fd_manifest_get_number (manifest, "samples", 0);
  g_array_set_clear_func (functions, clear_function);
  for (guint i = 0; i < MIN (fd_manifest_count (rows), MOST_FUNCTIONS); i++) {
    FdManifest *row = fd_manifest_get_nth (rows, i);
    FdHotFunction function = { fd_manifest_dup_text (fd_manifest_get_nth (row, 0), NULL),
                               fd_manifest_get_number (fd_manifest_get_nth (row, 1), NULL, 0),
                               fd_manifest_get_number (fd_manifest_get_nth (row, 2), NULL, 0) };

    if (function.name)
      g_array_append_val (functions, function);
  }
  return functions;
}
