/* The table of the kinds of file that a graph can be written as, and writing one for sending. */

#include "export/fd-export.h"

#include "base/fd-atomic-file.h"
#include "base/fd-error.h"
#include "export/fd-csv.h"
#include "export/fd-export-picture.h"
#include "export/fd-export-writers.h"
#include "export/fd-redactor.h"
#include "open/fd-open.h"
#include "store/fd-comparison-file.h"

#include <glib/gi18n.h>

static FdDocument *
document_of (const FdGraph *graph, const char *pane)
{
  const FdAnalysis *analysis = graph->analysis;
  FdDocument *document = g_new0 (FdDocument, 1);

  for (FdSide side = 0; side < FD_N_SIDES && analysis->traces[side]; side++)
    document->traces[side] = fd_trace_ref (analysis->traces[side]);
  document->query = fd_query_copy (analysis->query);
  document->view = fd_graph_dup_looks (graph);
  document->view->pane = g_strdup (pane);
  fd_graph_save_position (graph, document->view);
  return document;
}

static gboolean
write_saved (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out, GError **error)
{
  g_autoptr (FdDocument) shown = document_of (graph, options->pane);
  g_autoptr (FdDocument) sent = fd_document_new_for_sending (shown, options->with_originals, error);

  return sent && fd_document_write (sent, out, error);
}

static gboolean
write_functions (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out, GError **error)
{
  g_autoptr (FdFunctionList) list =
      fd_function_list_new (graph->analysis, NULL, fd_function_sorting_default (graph->analysis), NULL, NULL);
  g_autoptr (FdRedactor) redactor = fd_redactor_new ();
  g_autofree char *csv = fd_function_list_to_csv (list, G_MAXUINT, redactor);

  return g_output_stream_write_all (out, csv, strlen (csv), NULL, NULL, error);
}

static gboolean
write_order (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out, GError **error)
{
  FdFunctionOrder order = options->clusters ? FD_ORDER_CLUSTERED : FD_ORDER_FIRST_CALL;

  return fd_order_file_write (graph->analysis, order, out, error);
}

#define CALLERS (1U << FD_SUBJECT_CALLERS)
#define CALL_GRAPH (1U << FD_SUBJECT_CALL_GRAPH)

const FdExportKind fd_export_kinds[] = {
  { ".svg", N_ ("SVG Image"), TRUE, TRUE, CALLERS | CALL_GRAPH, fd_export_svg },
  { ".png", N_ ("PNG Image"), TRUE, TRUE, CALLERS | CALL_GRAPH, fd_export_png },
  { ".pdf", N_ ("PDF Document"), TRUE, TRUE, CALLERS | CALL_GRAPH, fd_export_pdf },
  { ".dot", N_ ("Graphviz Call Graph"), TRUE, TRUE, CALL_GRAPH, fd_export_dot },
  { ".folded", N_ ("Folded Stacks"), TRUE, TRUE, 0, fd_export_folded },
  { ".csv", N_ ("Table of Functions (CSV)"), TRUE, TRUE, 0, write_functions },
  { ".pb.gz", N_ ("pprof Profile"), TRUE, FALSE, 0, fd_export_pprof },
  { ".flametrace", N_ ("Flamediff Trace"), TRUE, FALSE, 0, write_saved },
  { ".flamediff", N_ ("Self-Contained Comparison"), FALSE, TRUE, 0, write_saved },
  { ".order", N_ ("Linker Order by First Call"), TRUE, FALSE, 0, write_order },
  { NULL, NULL, FALSE, FALSE, 0, NULL },
};

const FdExportKind *
fd_export_kind_for_path (const char *path)
{
  g_autofree char *lower = g_ascii_strdown (path, -1);

  for (const FdExportKind *kind = fd_export_kinds; kind->extension; kind++)
    if (g_str_has_suffix (lower, kind->extension))
      return kind;
  return NULL;
}

gboolean
fd_export_kind_is_picture (const FdExportKind *self)
{
  return (self->details & CALLERS) != 0;
}

gboolean
fd_export_kind_is_ours (const FdExportKind *self)
{
  return self->write == write_saved;
}

gboolean
fd_export_kind_check (const FdExportKind *self, gboolean is_comparison, FdSubjectKind subject, GError **error)
{
  if (is_comparison && !self->takes_comparisons)
    return fd_fail (error, FD_ERROR_USAGE, _ ("this kind of file holds one trace, not a comparison"));
  if (!is_comparison && !self->takes_traces)
    return fd_fail (error, FD_ERROR_USAGE,
                    _ ("this kind of file holds a comparison; use .flametrace for one trace"));
  if (subject == FD_SUBJECT_CALLERS && !(self->details & CALLERS))
    return fd_fail (error, FD_ERROR_USAGE, _ ("callers are written as .svg, .png or .pdf"));
  if (subject == FD_SUBJECT_CALL_GRAPH && !(self->details & CALL_GRAPH))
    return fd_fail (error, FD_ERROR_USAGE, _ ("a call graph is written as .svg, .png, .pdf or .dot"));
  return TRUE;
}

gboolean
fd_export_check_name (const char *path, gboolean is_surely_comparison, FdSubjectKind subject, GError **error)
{
  if (fd_export_kind_for_path (path))
    return TRUE;

  g_autofree char *shown = g_filename_display_name (path);
  g_autoptr (GString) extensions = g_string_new (NULL);
  for (const FdExportKind *kind = fd_export_kinds; kind->extension; kind++)
    if (fd_export_kind_check (kind, TRUE, subject, NULL) ||
        (!is_surely_comparison && fd_export_kind_check (kind, FALSE, subject, NULL)))
      g_string_append_printf (extensions, " %s", kind->extension);
  return fd_fail (error, FD_ERROR_USAGE, _ ("%s: the name must end in one of%s"), shown, extensions->str);
}

/* Looks for a path or a command among the texts that a graph can show. */
typedef struct {
  FdRedactor *redactor;
  gboolean has_found;
} Inspection;

static void
inspect (Inspection *self, const char *text)
{
  self->has_found |= text && fd_redact_text (self->redactor, text) != text;
}

/* A graph shows only the end of a path, but that of a URL can be its host or its query. */
static void
inspect_function (Inspection *self, const FdFunction *function)
{
  inspect (self, function->name);
  inspect (self, strstr (function->file, "://") ? function->file : NULL);
  inspect (self, strstr (function->library, "://") ? function->library : NULL);
}

static void
inspect_choices (Inspection *self, const FdGraph *graph)
{
  const FdAnalysis *analysis = graph->analysis;
  const FdFunctionIndex *index = analysis->tree->shape->index;
  const char *typed = graph->search ? graph->search->pattern : NULL;
  g_autoptr (FdQuery) query = fd_redact_query (self->redactor, analysis->query, index);
  g_autofree char *search = fd_redact_search (self->redactor, typed, index);

  self->has_found |= !fd_query_equal (query, analysis->query) || g_strcmp0 (search, typed) != 0;
}

static void
inspect_threads (Inspection *self, const FdProfile *run)
{
  for (const FdThread *thread = run->threads; thread < run->threads + run->n_threads; thread++)
    self->has_found |= fd_redact_thread (self->redactor, thread->name) != thread->name ||
                       fd_redact_thread (self->redactor, thread->process) != thread->process;
}

static gboolean
shows_private_text (const FdGraph *graph, FdRedactor *redactor)
{
  const FdAnalysis *analysis = graph->analysis;
  const FdTreeShape *shape = analysis->tree->shape;
  Inspection inspection = { redactor, FALSE };

  for (FdId id = 0; id < fd_function_index_size (shape->index) && !inspection.has_found; id++)
    inspect_function (&inspection, fd_function_index_get (shape->index, id));
  for (guint r = 0; r < shape->runs->len; r++)
    inspect_threads (&inspection, fd_tree_shape_get_run (shape, r)->profile);
  for (guint i = 0; i < analysis->notes->len; i++)
    inspect (&inspection, g_ptr_array_index (analysis->notes, i));
  for (FdSide side = 0; side < analysis->tree->n_sides; side++)
    inspect (&inspection, analysis->traces[side]->name);
  inspect_choices (&inspection, graph);
  return inspection.has_found;
}

static FdId
find_function (const FdAnalysis *analysis, const char *name)
{
  const FdFunctionIndex *index = analysis->tree->shape->index;

  for (FdId id = 0; id < fd_function_index_size (index); id++)
    if (g_str_equal (fd_function_index_get_name (index, id), name))
      return id;
  return FD_NONE;
}

/* Names are cut to fit their frames and woven into sentences, so they are redacted before the analysis. Few
 * traces need that. The subject follows its function. */
static FdGraph *
redact_graph (const FdGraph *graph, FdSubject *subject, GError **error)
{
  g_autoptr (FdRedactor) redactor = fd_redactor_new ();

  if (!shows_private_text (graph, redactor))
    return fd_graph_copy (graph);

  g_autoptr (FdDocument) shown = document_of (graph, NULL);
  g_autoptr (FdDocument) sent = fd_redact_document (redactor, shown, error);
  g_autoptr (FdAnalysis) analysis =
      sent ? fd_analysis_new (sent->traces[FD_BEFORE], sent->traces[FD_AFTER], sent->query, NULL, NULL, error)
           : NULL;

  if (analysis && subject->kind != FD_SUBJECT_FLAME_GRAPH && subject->function != FD_NONE) {
    const char *name = fd_function_index_get_name (graph->analysis->tree->shape->index, subject->function);

    subject->function = find_function (analysis, fd_redact_text (redactor, name));
  }
  return analysis ? fd_graph_new (analysis, sent->view) : NULL;
}

/* A file of stacks keeps the towers that the graph folds. A zoom is to a frame of the folded tree, though. */
static FdGraph *
unfold_towers (const FdGraph *graph, const FdExportKind *kind, GError **error)
{
  const FdAnalysis *folded = graph->analysis;

  if ((kind->write != fd_export_folded && kind->write != fd_export_pprof) ||
      !folded->tree->shape->has_folded_towers || graph->zoom.frame != FD_ROOT)
    return fd_graph_copy (graph);

  g_autoptr (FdQuery) query = fd_query_copy (folded->query);
  query->whole_stacks = TRUE;

  g_autoptr (FdAnalysis) whole =
      fd_analysis_new (folded->traces[FD_BEFORE], folded->traces[FD_AFTER], query, NULL, NULL, error);
  return whole ? fd_graph_new_alike (graph, whole, FD_ROOT) : NULL;
}

typedef struct {
  const FdExportKind *kind;
  const FdGraph *graph;
  FdExportOptions options;
} Export;

/* Our own files hold traces rather than what a graph shows, and redact those themselves. */
static gboolean
write_export (GOutputStream *out, gconstpointer data, GError **error)
{
  Export export = *(const Export *) data;
  g_autoptr (FdPlainNumbers) numbers = fd_plain_numbers_begin ();

  if (!fd_export_kind_check (export.kind, fd_analysis_is_comparison (export.graph->analysis),
                             export.options.subject.kind, error))
    return FALSE;

  g_autoptr (FdGraph) graph = fd_export_kind_is_ours (export.kind)
                                  ? fd_graph_copy (export.graph)
                                  : redact_graph (export.graph, &export.options.subject, error);
  g_autoptr (FdGraph) whole = graph ? unfold_towers (graph, export.kind, error) : NULL;
  return whole && export.kind->write (whole, &export.options, out, error);
}

gboolean
fd_export (const FdGraph *graph, const FdExportOptions *options, const char *path, GError **error)
{
  Export export = { fd_export_kind_for_path (path), graph, *options };

  return fd_export_check_name (path, fd_analysis_is_comparison (graph->analysis), options->subject.kind,
                               error) &&
         fd_check_not_input (graph->analysis->traces, path, error) &&
         fd_write_atomically (path, write_export, &export, error);
}

cairo_surface_t *
fd_export_to_image (const FdGraph *graph, const FdExportOptions *options, GError **error)
{
  g_autoptr (FdPlainNumbers) numbers = fd_plain_numbers_begin ();
  FdExportOptions own = *options;
  g_autoptr (FdGraph) redacted = redact_graph (graph, &own.subject, error);

  return redacted ? fd_export_image (redacted, &own, error) : NULL;
}
