/* Exports what a session shows to a file or the clipboard. */

#include "ui/export/fd-exporting.h"

#include "base/fd-atomic-file.h"
#include "library/fd-library.h"
#include "open/fd-open.h"
#include "ui/fd-dialogs.h"
#include "ui/fd-job.h"
#include "ui/fd-panel.h"
#include "ui/fd-settings.h"
#include "ui/fd-toast.h"

#include <glib/gi18n.h>

/* The panel's data while the user chooses a name. */
#define WAITING_EXPORT "fd-waiting-export"

/* What a worker thread needs, so that the user can go on meanwhile. */
typedef struct {
  FdGraph *graph;
  FdExportOptions options;
  FdExportText text; /* Without a subject, the graph is exported. */
  const char *extension;
  char *path; /* NULL for the clipboard. */
} Export;

static Export *
export_new (gpointer panel, FdExportOptions options)
{
  Export *export = g_new0 (Export, 1);

  export->graph = fd_graph_copy (fd_panel_get_graph (panel));
  export->options = options;
  export->options.pane = g_intern_string (fd_session_get_view (fd_panel_get_session (panel))->pane);
  if (!g_settings_get_boolean (fd_settings (), "export-zoomed"))
    export->graph->zoom = FD_ZOOM_TO (FD_ROOT);
  return export;
}

static void
export_free (gpointer data)
{
  Export *export = data;

  fd_graph_free (export->graph);
  g_clear_pointer (&export->text.subject, export->text.unref);
  g_free (export->path);
  g_free (export);
}

FdExportOptions
fd_export_options_from_settings (void)
{
  FdExportOptions options = FD_EXPORT_DEFAULTS;

  options.page.dark = g_settings_get_boolean (fd_settings (), "export-dark");
  options.page.density = g_settings_get_boolean (fd_settings (), "export-dense") ? 2 : 1;
  return options;
}

static GdkTexture *
paint_texture (const Export *export, GError **error)
{
  cairo_surface_t *image = fd_export_to_image (export->graph, &export->options, error);

  if (image == NULL)
    return NULL;

  int height = cairo_image_surface_get_height (image);
  gsize stride = (gsize) cairo_image_surface_get_stride (image);
  g_autoptr (GBytes) pixels =
      g_bytes_new_with_free_func (cairo_image_surface_get_data (image), stride * (gsize) height,
                                  (GDestroyNotify) cairo_surface_destroy, image);
  return gdk_memory_texture_new (cairo_image_surface_get_width (image), height, GDK_MEMORY_DEFAULT, pixels,
                                 stride);
}

static gboolean
write_text (GOutputStream *out, gconstpointer text, GError **error)
{
  return g_output_stream_write_all (out, text, strlen (text), NULL, NULL, error);
}

/* What is for the clipboard becomes the job's result. */
static void
write_export (FdJob *job)
{
  const Export *export = job->data;
  g_autoptr (FdRedactor) redactor = fd_redactor_new ();
  g_autofree char *text = export->text.subject ? export->text.make (export->text.subject, redactor) : NULL;

  if (export->path == NULL && text)
    job->result = gdk_content_provider_new_typed (G_TYPE_STRING, text);
  else if (export->path == NULL)
    job->result = paint_texture (export, &job->error);
  else if (text == NULL)
    fd_export (export->graph, &export->options, export->path, &job->error);
  else if (fd_check_not_input (export->graph->analysis->traces, export->path, &job->error))
    fd_write_atomically (export->path, write_text, text, &job->error);
}

static void
written_cb (gpointer panel, FdJob *job)
{
  const Export *export = job->data;

  if (job->error) {
    fd_session_set_error (fd_panel_get_session (panel), job->error);
  } else if (export->path) {
    fd_toast (panel, _ ("Exported “%s”"), fd_path_tail (export->path));
  } else if (export->text.subject) {
    gdk_clipboard_set_content (gtk_widget_get_clipboard (panel), job->result);
    fd_toast (panel, "%s", export->text.news);
  } else {
    gdk_clipboard_set_texture (gtk_widget_get_clipboard (panel), job->result);
    fd_toast (panel, _ ("Image copied"));
  }
}

static const FdJobKind exporting = { write_export,   written_cb,     export_free,
                                     g_object_unref, .writes = TRUE, .title = N_ ("Exporting…") };

/* A name without a known extension gets the one that was asked for, unless that would replace a file which
 * the chooser has not warned of. */
static void
chosen_cb (GtkWidget *panel, const char *const *paths)
{
  Export *export = g_object_steal_data (G_OBJECT (panel), WAITING_EXPORT);

  if (export == NULL)
    return;

  g_autofree char *longer = g_strconcat (paths[0], export->extension, NULL);
  gboolean is_kept =
      export->text.subject || fd_export_kind_for_path (paths[0]) || g_file_test (longer, G_FILE_TEST_EXISTS);
  export->path = g_strdup (is_kept ? paths[0] : longer);
  fd_job_start (NULL, panel, &exporting, export);
}

static char *
suggest_stem (const FdAnalysis *analysis, FdSubjectKind subject)
{
  char *const *names = analysis->names;

  if (subject != FD_SUBJECT_FLAME_GRAPH)
    return g_strdup (subject == FD_SUBJECT_CALLERS ? _ ("callers") : _ ("call-graph"));
  return names[FD_AFTER] ? fd_library_name_comparison (names[FD_BEFORE], names[FD_AFTER])
                         : fd_library_make_name (names[FD_BEFORE]);
}

void
fd_export_to_file (gpointer panel, FdExportOptions options, const char *extension)
{
  Export *export = export_new (panel, options);
  g_autofree char *stem = suggest_stem (export->graph->analysis, options.subject.kind);
  g_autofree char *name = g_strconcat (stem, extension, NULL);

  export->extension = g_intern_string (extension);
  g_object_set_data_full (panel, WAITING_EXPORT, export, export_free);
  fd_choose (panel, FD_CHOOSE_NEW_FILE, _ ("Export"), name, chosen_cb);
}

void
fd_export_to_clipboard (gpointer panel, FdExportOptions options)
{
  fd_job_start (NULL, panel, &exporting, export_new (panel, options));
}

void
fd_export_text (gpointer panel, FdExportText text, const char *name)
{
  Export *export = export_new (panel, FD_EXPORT_DEFAULTS);

  export->text = text;
  if (name == NULL) {
    fd_job_start (NULL, panel, &exporting, export);
  } else {
    g_object_set_data_full (panel, WAITING_EXPORT, export, export_free);
    fd_choose (panel, FD_CHOOSE_NEW_FILE, _ ("Export"), name, chosen_cb);
  }
}

void
fd_list_export_kinds (GMenu *usual, GMenu *other, const char *action, const FdGraph *graph,
                      FdSubjectKind subject)
{
  g_menu_remove_all (usual);
  g_menu_remove_all (other);
  for (const FdExportKind *kind = fd_export_kinds; graph && kind->extension; kind++) {
    /* Translators: a menu item that asks for a file name, as in "SVG Image…". */
    g_autofree char *label = g_strdup_printf (_ ("%s…"), _ (kind->name));
    g_autofree char *detailed = g_strconcat (action, "::", kind->extension, NULL);

    if (fd_export_kind_check (kind, fd_analysis_is_comparison (graph->analysis), subject, NULL))
      g_menu_append (fd_export_kind_is_picture (kind) || fd_export_kind_is_ours (kind) ? usual : other, label,
                     detailed);
  }
}
