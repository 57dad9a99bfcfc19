#include "export/fd-export-saved.h"

#include "export/fd-redactor.h"
#include "store/fd-comparison-file.h"
#include "store/fd-trace-file.h"

FdDocument *
fd_document_new_for_graph (const FdGraph *graph, const char *pane)
{
  const FdAnalysis *analysis = graph->analysis;
  FdDocument *document = g_new0 (FdDocument, 1);

  for (FdSide side = 0; side < FD_N_SIDES && analysis->traces[side]; side++)
    document->traces[side] = fd_trace_ref (analysis->traces[side]);
  document->query = fd_query_copy (analysis->query);
  document->view = fd_graph_dup_looks (graph);
  document->view->pane = g_strdup (pane);
  fd_graph_save_place (graph, document->view);
  return document;
}

static FdDocument *
new_for_sending (const FdGraph *graph, const FdExportOptions *options, GError **error)
{
  g_autoptr (FdDocument) shown = fd_document_new_for_graph (graph, options->pane);

  return fd_document_new_for_sending (shown, options->with_originals, error);
}

gboolean
fd_export_trace_file (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out,
                      GError **error)
{
  g_autoptr (FdDocument) sent = new_for_sending (graph, options, error);

  return sent && fd_trace_file_write (sent->traces[FD_BEFORE], out, NULL, error);
}

gboolean
fd_export_comparison_file (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out,
                           GError **error)
{
  g_autoptr (FdDocument) sent = new_for_sending (graph, options, error);

  return sent && fd_comparison_file_write (sent, out, error);
}
