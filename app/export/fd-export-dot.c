/* Writes a call graph in Graphviz's language. */

#include "export/fd-export-writers.h"

#include "base/fd-text.h"
#include "render/calls/fd-graphviz.h"
#include "render/fd-captions.h"

#include <glib/gi18n.h>

static char *
dup_heading (const FdDiagram *diagram, const char *title)
{
  const FdAnalysis *analysis = diagram->graph->analysis;
  g_autofree char *first = title ? fd_text_printable (title) : fd_analysis_dup_title (analysis, FALSE);
  g_autofree char *metric = fd_text_printable (analysis->metrics[FD_BEFORE]->name);
  g_autofree char *shape = fd_describe_shape (analysis->query);
  GString *heading = g_string_new (NULL);

  g_string_printf (heading, "%s\n%s · %s", first, diagram->caption, metric);
  if (analysis->scale != 1)
    g_string_append_printf (g_string_append (heading, " · "), _ ("After divided by %.4g"), analysis->scale);
  if (fd_view_is_differential (diagram->graph->view))
    g_string_append_printf (heading, " · %s",
                            analysis->is_time ? _ ("red is slower, blue is faster")
                                              : _ ("red is more, blue is less"));
  if (shape)
    g_string_append_printf (heading, "\n%s", shape);
  return g_string_free (heading, FALSE);
}

gboolean
fd_export_dot (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out, GError **error)
{
  FdSubject subject = options->subject.kind == FD_SUBJECT_CALL_GRAPH
                          ? options->subject
                          : fd_subject_of_zoom (graph, FD_SUBJECT_CALL_GRAPH);
  g_autoptr (FdDiagram) diagram = fd_diagram_new (graph, subject, error);

  if (diagram == NULL)
    return FALSE;

  /* Only its colors are needed, so no font is loaded. */
  FdFrameStyle style = { .palette = fd_palette_get (options->page.dark, FALSE) };
  g_autofree char *heading = dup_heading (diagram, options->page.title);
  g_autofree char *dot = fd_call_graph_to_dot (diagram->calls, diagram->graph, &style, heading);
  return g_output_stream_write_all (out, dot, strlen (dot), NULL, NULL, error);
}
