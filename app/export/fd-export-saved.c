#include "export/fd-export-saved.h"

#include "library/files/fd-comparison-file.h"
#include "library/files/fd-trace-file.h"

gboolean
fd_export_trace_file (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out,
                      GError **error)
{
  return fd_trace_file_write (graph->analysis->traces[FD_BEFORE], out, NULL, error);
}

gboolean
fd_export_comparison_file (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out,
                           GError **error)
{
  const FdAnalysis *analysis = graph->analysis;
  g_autoptr (FdViewState) view = fd_graph_dup_looks (graph);
  FdDocument document = { .traces = { analysis->traces[FD_BEFORE], analysis->traces[FD_AFTER] },
                          .query = analysis->query,
                          .view = view };

  view->pane = g_strdup (options->pane);
  fd_graph_save_place (graph, view);
  return fd_comparison_file_write (&document, out, error);
}
