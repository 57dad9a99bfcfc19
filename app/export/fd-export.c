#include "export/fd-export.h"

#include "export/fd-export-folded.h"
#include "export/fd-export-pprof.h"
#include "export/fd-export-saved.h"
#include "formats/fd-atomic-file.h"
#include "model/fd-error.h"
#include "render/fd-svg.h"

#include <glib/gi18n.h>

static gboolean
write_svg (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out, GError **error)
{
  return fd_page_write_svg (graph, &options->page, out, error);
}

static gboolean
write_png (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out, GError **error)
{
  return fd_page_write_png (graph, &options->page, out, error);
}

static gboolean
write_pdf (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out, GError **error)
{
  return fd_page_write_pdf (graph, &options->page, out, error);
}

static gboolean
write_order (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out, GError **error)
{
  FdFunctionOrder order = options->clusters ? FD_ORDER_CLUSTERED : FD_ORDER_FIRST_CALL;

  return fd_order_file_write (graph->analysis, order, out, error);
}

const FdExportKind fd_export_kinds[] = {
  { ".svg", N_ ("SVG image"), TRUE, write_svg },
  { ".png", N_ ("PNG image"), TRUE, write_png },
  { ".pdf", N_ ("PDF document"), TRUE, write_pdf },
  { ".folded", N_ ("Folded stacks"), TRUE, fd_export_folded },
  { ".pb.gz", N_ ("pprof profile"), FALSE, fd_export_pprof },
  { ".order", N_ ("Linker order file"), FALSE, write_order },
  { ".flametrace", N_ ("Flamediff trace"), FALSE, fd_export_trace_file },
  { ".flamediff", N_ ("Flamediff comparison"), TRUE, fd_export_comparison_file },
  { NULL, NULL, FALSE, NULL },
};

const FdExportKind *
fd_export_kind_for_path (const char *path, GError **error)
{
  g_autofree char *lower = g_ascii_strdown (path, -1);
  g_autofree char *shown = g_filename_display_name (path);
  g_autoptr (GString) extensions = g_string_new (NULL);

  for (const FdExportKind *kind = fd_export_kinds; kind->extension; kind++) {
    if (g_str_has_suffix (lower, kind->extension))
      return kind;
    g_string_append_printf (extensions, " %s", kind->extension);
  }
  fd_fail (error, FD_ERROR_USAGE, _ ("%s: the name must end in one of%s"), shown, extensions->str);
  return NULL;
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

  if (fd_analysis_is_comparison (export->graph->analysis) && !export->kind->takes_comparisons)
    return fd_fail (error, FD_ERROR_USAGE, _ ("this kind of file holds one trace, not a comparison"));
  return export->kind->write (export->graph, export->options, out, error);
}

gboolean
fd_export (const FdGraph *graph, const FdExportOptions *options, const char *path, GError **error)
{
  Export export = { fd_export_kind_for_path (path, error), graph, options };

  return export.kind && fd_write_atomically (path, write_export, &export, error);
}
