#include "export/fd-export.h"

#include "export/fd-export-dot.h"
#include "export/fd-export-folded.h"
#include "export/fd-export-functions.h"
#include "export/fd-export-picture.h"
#include "export/fd-export-pprof.h"
#include "export/fd-export-saved.h"
#include "formats/writers/fd-atomic-file.h"
#include "model/fd-error.h"

#include <glib/gi18n.h>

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
  { ".csv", N_ ("Table of Functions (CSV)"), TRUE, TRUE, 0, fd_export_functions },
  { ".pb.gz", N_ ("pprof Profile"), TRUE, FALSE, 0, fd_export_pprof },
  { ".flametrace", N_ ("Flamediff Trace"), TRUE, FALSE, 0, fd_export_trace_file },
  { ".flamediff", N_ ("Self-Contained Comparison"), FALSE, TRUE, 0, fd_export_comparison_file },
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

typedef struct {
  const FdExportKind *kind;
  const FdGraph *graph;
  const FdExportOptions *options;
} Export;

static gboolean
write_export (GOutputStream *out, gconstpointer data, GError **error)
{
  const Export *export = data;
  g_autoptr (FdPlainNumbers) numbers = fd_plain_numbers_begin ();

  return fd_export_kind_check (export->kind, fd_analysis_is_comparison (export->graph->analysis),
                               export->options->subject.kind, error) &&
         export->kind->write (export->graph, export->options, out, error);
}

gboolean
fd_export (const FdGraph *graph, const FdExportOptions *options, const char *path, GError **error)
{
  Export export = { fd_export_kind_for_path (path), graph, options };

  return fd_export_check_name (path, fd_analysis_is_comparison (graph->analysis), options->subject.kind,
                               error) &&
         fd_write_atomically (path, write_export, &export, error);
}
