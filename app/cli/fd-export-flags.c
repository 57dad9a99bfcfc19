/* The flags that shape a file, and writing the file that they ask for. */

#include "cli/fd-export-flags.h"

#include "base/fd-error.h"
#include "cli/fd-loading.h"
#include "cli/fd-terminal.h"
#include "export/fd-redactor.h"
#include "store/fd-comparison-file.h"
#include "store/fd-derived-trace.h"

#include <glib/gi18n.h>

static struct {
  char *output, *title, *zoom, *callers;
  gboolean call_graph;
  FdExportOptions export;
} flags = { .export.page = { .width = FD_PAGE_DEFAULT_WIDTH, .density = 1 } };

static const GOptionEntry entries[] = {
  { "output", 'o', 0, G_OPTION_ARG_FILENAME, &flags.output,
    N_ ("Write this file, of the kind that its extension says, such as .svg"), "FILE" },
  { "zoom", 0, 0, G_OPTION_ARG_FILENAME, &flags.zoom,
    N_ ("Write only the largest frame that matches, with its callees"), "REGEX" },
  { "callers", 0, 0, G_OPTION_ARG_FILENAME, &flags.callers,
    N_ ("Draw the matching function with its callers and callees"), "REGEX" },
  { "call-graph", 0, 0, G_OPTION_ARG_NONE, &flags.call_graph,
    N_ ("Draw the call graph: its hottest part, or that around --zoom"), NULL },
  { "title", 0, 0, G_OPTION_ARG_FILENAME, &flags.title, N_ ("The picture’s title"), "TEXT" },
  { "width", 0, 0, G_OPTION_ARG_INT, &flags.export.page.width, N_ ("The picture’s width (1200 by default)"),
    "PIXELS" },
  { "density", 0, 0, G_OPTION_ARG_INT, &flags.export.page.density,
    N_ ("2 for a PNG with twice the pixels each way"), "1|2" },
  { "dark", 0, 0, G_OPTION_ARG_NONE, &flags.export.page.dark, N_ ("Draw on a dark background"), NULL },
  { "cluster", 0, 0, G_OPTION_ARG_NONE, &flags.export.clusters,
    N_ ("Sort an .order file along the hottest call edges, not by first call"), NULL },
  FD_ORIGINALS_FLAG (&flags.export.with_originals),
  G_OPTION_ENTRY_NULL,
};

const FdFlagGroup fd_export_flags = { N_ ("Output options:"), entries };

const char *
fd_get_output (void)
{
  return flags.output;
}

gboolean
fd_wants_originals (void)
{
  return flags.export.with_originals;
}

static gboolean
shapes_the_file (void)
{
  const FdPageOptions *page = &flags.export.page;

  return flags.zoom || flags.callers || flags.call_graph || flags.title || flags.export.clusters ||
         page->dark || page->width != FD_PAGE_DEFAULT_WIDTH || page->density != 1;
}

static FdSubjectKind
subject_of (void)
{
  if (flags.callers)
    return FD_SUBJECT_CALLERS;
  return flags.call_graph ? FD_SUBJECT_CALL_GRAPH : FD_SUBJECT_FLAME_GRAPH;
}

gboolean
fd_check_originals_flag (gboolean is_set, const char *output, GError **error)
{
  const FdExportKind *kind = output ? fd_export_kind_for_path (output) : NULL;

  if (!is_set)
    return TRUE;
  if (kind == NULL || !fd_export_kind_is_ours (kind))
    return fd_fail (error, FD_ERROR_USAGE, _ ("--originals needs -o with a .flametrace or .flamediff file"));
  fd_terminal_tell (fd_describe_originals ());
  return TRUE;
}

gboolean
fd_check_export_flags (gboolean is_surely_comparison, GError **error)
{
  const FdPageOptions *page = &flags.export.page;

  if (page->width < FD_PAGE_LEAST_WIDTH || page->width > FD_PAGE_MOST_WIDTH)
    return fd_fail (error, FD_ERROR_USAGE, _ ("--width must be from %d to %d"), FD_PAGE_LEAST_WIDTH,
                    FD_PAGE_MOST_WIDTH);
  if (page->density != 1 && page->density != 2)
    return fd_fail (error, FD_ERROR_USAGE, _ ("--density must be 1 or 2"));
  if (flags.callers && (flags.zoom || flags.call_graph))
    return fd_fail (error, FD_ERROR_USAGE, _ ("--callers goes with neither --zoom nor --call-graph"));
  if (flags.output == NULL && shapes_the_file ())
    return fd_fail (error, FD_ERROR_USAGE, _ ("these options shape a file; say with -o which file to write"));
  return (flags.output == NULL ||
          fd_export_check_name (flags.output, is_surely_comparison, subject_of (), error)) &&
         fd_check_originals_flag (flags.export.with_originals, flags.output, error);
}

/* The query cannot tell "--run 1" from no flag at all. */
static gboolean
chooses_run (const FdRequest *request, FdSide side)
{
  g_autofree char *own = g_strconcat (fd_side_id (side), "-run", NULL);

  for (guint i = 0; i < request->flags->len; i += 2)
    if (g_str_equal (request->flags->pdata[i], "run") || g_str_equal (request->flags->pdata[i], own))
      return TRUE;
  return FALSE;
}

gboolean
fd_document_take_chosen_runs (FdDocument *document, const FdRequest *request, GError **error)
{
  for (FdSide side = 0; side < FD_N_SIDES && document->traces[side]; side++) {
    FdSideQuery *query = &document->query->sides[side];

    if (!chooses_run (request, side))
      continue;
    if (!fd_trace_take_run (&document->traces[side], query->run, error))
      return FALSE;
    query->run = 0;
    g_clear_pointer (&query->skipped_runs, g_array_unref);
  }
  return TRUE;
}

/* A chart shows the chosen run under the verdict on all runs, and a comparison's file keeps the choice. */
static gboolean
shows_one_run_of_all (const FdDocument *document, const FdExportKind *kind)
{
  return !kind->takes_traces || (document->query->chart && fd_export_kind_is_picture (kind));
}

gboolean
fd_export_document (FdDocument *document, const FdRequest *request, GError **error)
{
  const FdExportKind *kind = fd_export_kind_for_path (flags.output);

  /* Pango then lists the fonts on a thread of its own, during the analysis. */
  if (fd_export_kind_is_picture (kind))
    pango_cairo_font_map_get_default ();
  if (!shows_one_run_of_all (document, kind) && !fd_document_take_chosen_runs (document, request, error))
    return FALSE;

  g_autoptr (FdAnalysis) analysis = fd_analyze_aloud (document, error);
  FdExportOptions options = flags.export;

  if (analysis == NULL)
    return FALSE;

  g_autoptr (FdGraph) graph = fd_graph_new (analysis, document->view);
  const char *pattern = flags.callers ? flags.callers : flags.zoom;
  if (pattern) {
    FdId frame = fd_find_largest_frame (analysis, pattern, error);

    if (frame == FD_NONE)
      return FALSE;
    graph->zoom = FD_ZOOM_TO (frame);
  }

  options.page.title = flags.title;
  if (flags.callers || flags.call_graph)
    options.subject = fd_subject_of_zoom (graph, subject_of ());
  return fd_export (graph, &options, flags.output, error);
}
