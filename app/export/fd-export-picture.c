/* Exports the graph, or a diagram of its calls, as a picture. */

#include "export/fd-export-picture.h"

#include "render/page/fd-page.h"

/* What a page is made from. */
typedef struct {
  FdGraph *graph;
  FdDiagram *diagram;
  FdPageOptions options;
} Picture;

static void
picture_clear (Picture *self)
{
  g_clear_pointer (&self->graph, fd_graph_free);
  g_clear_pointer (&self->diagram, fd_diagram_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Picture, picture_clear)

/* What a diagram's heading and legend tell of: the whole, top-down, with no zoom and no time order. */
static FdGraph *
new_whole (const FdGraph *graph, GError **error)
{
  g_autoptr (FdAnalysis) shown = fd_analysis_ref_top_down (graph->analysis, error);

  if (shown == NULL)
    return NULL;

  g_autoptr (FdQuery) query = fd_query_copy (shown->query);
  query->chart = FALSE;

  g_autoptr (FdAnalysis) whole =
      shown->query->chart
          ? fd_analysis_new (shown->traces[FD_BEFORE], shown->traces[FD_AFTER], query, shown, NULL, error)
          : fd_analysis_ref (shown);
  return whole ? fd_graph_new_alike (graph, whole, FD_ROOT) : NULL;
}

static gboolean
prepare (Picture *self, const FdGraph *graph, const FdExportOptions *options, GError **error)
{
  if (graph->search && graph->search->error) {
    g_propagate_error (error, g_error_copy (graph->search->error));
    return FALSE;
  }

  self->options = options->page;
  if (options->subject.kind == FD_SUBJECT_FLAME_GRAPH) {
    self->graph = fd_graph_copy (graph);
    return TRUE;
  }

  g_autoptr (FdFrameStyle) style = fd_page_style_new (&options->page);
  self->options.diagram = self->diagram = fd_diagram_new (graph, options->subject, error);
  self->graph = self->diagram ? new_whole (graph, error) : NULL;
  return self->graph && fd_diagram_lay_out (self->diagram, style, error);
}

gboolean
fd_export_svg (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out, GError **error)
{
  g_auto (Picture) picture = { 0 };

  return prepare (&picture, graph, options, error) &&
         fd_page_write_svg (picture.graph, &picture.options, out, error);
}

gboolean
fd_export_png (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out, GError **error)
{
  g_auto (Picture) picture = { 0 };

  return prepare (&picture, graph, options, error) &&
         fd_page_write_png (picture.graph, &picture.options, out, error);
}

gboolean
fd_export_pdf (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out, GError **error)
{
  g_auto (Picture) picture = { 0 };

  return prepare (&picture, graph, options, error) &&
         fd_page_write_pdf (picture.graph, &picture.options, out, error);
}

cairo_surface_t *
fd_export_image (const FdGraph *graph, const FdExportOptions *options, GError **error)
{
  g_auto (Picture) picture = { 0 };

  return prepare (&picture, graph, options, error) ? fd_page_to_image (picture.graph, &picture.options)
                                                   : NULL;
}
