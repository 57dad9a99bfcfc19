#include "cli/fd-export-flags.h"

#include "cli/fd-loading.h"
#include "model/fd-error.h"

#include <glib/gi18n.h>

void
fd_export_flags_init (FdExportFlags *self, FdCall *call)
{
  FdPageOptions *page = &self->export.page;
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &self->output,
      N_ ("Write this file, of the kind that its extension says, such as .svg"), "FILE" },
    { "zoom", 0, 0, G_OPTION_ARG_FILENAME, &self->zoom,
      N_ ("Write only the largest frame that matches, with its callees"), "REGEX" },
    { "callers", 0, 0, G_OPTION_ARG_FILENAME, &self->callers,
      N_ ("Draw the matching function with its callers and callees"), "REGEX" },
    { "call-graph", 0, 0, G_OPTION_ARG_NONE, &self->call_graph,
      N_ ("Draw the call graph: its hottest part, or that around --zoom"), NULL },
    { "title", 0, 0, G_OPTION_ARG_FILENAME, &self->title, N_ ("The picture’s title"), "TEXT" },
    { "width", 0, 0, G_OPTION_ARG_INT, &page->width, N_ ("The picture’s width (1200 by default)"), "PIXELS" },
    { "density", 0, 0, G_OPTION_ARG_INT, &page->density, N_ ("2 for a PNG with twice the pixels each way"),
      "1|2" },
    { "dark", 0, 0, G_OPTION_ARG_NONE, &page->dark, N_ ("Draw on a dark background"), NULL },
    { "cluster", 0, 0, G_OPTION_ARG_NONE, &self->export.clusters,
      N_ ("Sort an .order file along the hottest call edges, not by first call"), NULL },
    G_OPTION_ENTRY_NULL,
  };

  *self = (FdExportFlags){ .export = FD_EXPORT_DEFAULTS };
  fd_call_add_flags (call, N_ ("Output options:"), entries);
}

void
fd_export_flags_clear (FdExportFlags *self)
{
  g_free (self->output);
  g_free (self->title);
  g_free (self->zoom);
  g_free (self->callers);
}

static gboolean
shapes_the_file (const FdExportFlags *self)
{
  const FdPageOptions *page = &self->export.page;

  return self->zoom || self->callers || self->call_graph || self->title || self->export.clusters ||
         page->dark || page->width != FD_PAGE_DEFAULT_WIDTH || page->density != 1;
}

static FdSubjectKind
subject_of (const FdExportFlags *self)
{
  if (self->callers)
    return FD_SUBJECT_CALLERS;
  return self->call_graph ? FD_SUBJECT_CALL_GRAPH : FD_SUBJECT_FLAME_GRAPH;
}

gboolean
fd_export_flags_check (const FdExportFlags *self, gboolean is_surely_comparison, GError **error)
{
  const FdPageOptions *page = &self->export.page;

  if (page->width < FD_PAGE_LEAST_WIDTH || page->width > FD_PAGE_MOST_WIDTH)
    return fd_fail (error, FD_ERROR_USAGE, _ ("--width must be from %d to %d"), FD_PAGE_LEAST_WIDTH,
                    FD_PAGE_MOST_WIDTH);
  if (page->density != 1 && page->density != 2)
    return fd_fail (error, FD_ERROR_USAGE, _ ("--density must be 1 or 2"));
  if (self->callers && (self->zoom || self->call_graph))
    return fd_fail (error, FD_ERROR_USAGE, _ ("--callers goes with neither --zoom nor --call-graph"));
  if (self->output == NULL && shapes_the_file (self))
    return fd_fail (error, FD_ERROR_USAGE, _ ("these options shape a file; say with -o which file to write"));
  return self->output == NULL ||
         fd_export_check_name (self->output, is_surely_comparison, subject_of (self), error);
}

gboolean
fd_export_document (const FdDocument *document, const FdExportFlags *flags, GError **error)
{
  g_autoptr (FdAnalysis) analysis = fd_analyze_aloud (document, error);
  FdExportOptions options = flags->export;

  if (analysis == NULL)
    return FALSE;

  g_autoptr (FdGraph) graph = fd_graph_new (analysis, document->view);
  const char *pattern = flags->callers ? flags->callers : flags->zoom;
  if (pattern) {
    FdId frame = fd_find_largest_frame (analysis, pattern, error);

    if (frame == FD_NONE)
      return FALSE;
    graph->zoom = FD_ZOOM_TO (frame);
  }

  options.page.title = flags->title;
  if (flags->callers || flags->call_graph)
    options.subject = fd_subject_of_zoom (graph, subject_of (flags));
  return fd_export (graph, &options, flags->output, error);
}
