/* Writes what a graph shows as a pprof profile. */

#include "export/fd-export-writers.h"

#include "export/fd-redactor.h"
#include "formats/writers/fd-pprof-writer.h"
#include "model/fd-builder.h"

static FdProfile *
profile_of_tree (const FdAnalysis *analysis, FdId top, GError **error)
{
  const FdTreeShape *shape = analysis->tree->shape;
  const FdMetric *shown = analysis->metrics[FD_BEFORE];
  g_autoptr (FdBuilder) builder = fd_builder_new ("pprof", NULL);
  g_autofree FdId *stacks = g_new0 (FdId, shape->n_nodes);
  FdId metric = fd_builder_metric (builder, fd_span (shown->name), shown->unit, shown->measure);

  if (top == FD_ROOT && fd_analysis_raw (analysis, FD_BEFORE, FD_SELF, FD_ROOT) != 0)
    fd_builder_add_weight (builder, fd_builder_add_sample (builder, FD_ROOT, FD_NONE, FD_NO_TIME), metric,
                           fd_analysis_raw (analysis, FD_BEFORE, FD_SELF, FD_ROOT));
  for (FdId node = 1; node < shape->end[top]; node++) {
    FdFunctionInfo info = fd_function_info (fd_tree_shape_function (shape, node));
    double value = node >= top ? fd_analysis_raw (analysis, FD_BEFORE, FD_SELF, node) : 0;

    if (shape->end[node] > top)
      stacks[node] =
          fd_builder_push (builder, stacks[shape->parent[node]], fd_builder_frame (builder, &info, 0));
    if (value != 0)
      fd_builder_add_weight (builder, fd_builder_add_sample (builder, stacks[node], FD_NONE, FD_NO_TIME),
                             metric, value);
  }
  return fd_builder_finish (builder, error);
}

gboolean
fd_export_pprof (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out, GError **error)
{
  const FdAnalysis *analysis = graph->analysis;
  const FdTrace *trace = analysis->traces[FD_BEFORE];
  g_autoptr (FdQuery) nothing = fd_query_new ();
  FdId top = fd_graph_get_visible_zoom (graph).frame;
  gboolean is_whole = trace->runs->len == 1 && top == FD_ROOT && fd_query_equal (analysis->query, nothing);
  g_autoptr (FdProfile) profile =
      is_whole ? fd_profile_ref (fd_trace_get_run (trace, 0)) : profile_of_tree (analysis, top, error);
  g_autoptr (FdRedactor) redactor = fd_redactor_new ();
  g_autoptr (FdProfile) redacted = profile ? fd_redact_run (redactor, profile, error) : NULL;

  return redacted && fd_pprof_write (redacted, out, error);
}
