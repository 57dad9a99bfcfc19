/* Exports a benchmark's history to a file. */

#include "ui/history/fd-history-export.h"

#include "history/fd-history-chart.h"
#include "history/fd-history-report.h"
#include "ui/fd-dialogs.h"
#include "ui/fd-job.h"
#include "ui/fd-panel.h"
#include "ui/fd-toast.h"

#include <glib/gi18n.h>

/* The panel's data while the user chooses a name. */
#define WAITING_EXPORT "fd-waiting-history"

typedef struct {
  FdHistory *history;
  const char *extension;
  char *path;
} Export;

static void
export_free (gpointer data)
{
  Export *self = data;

  fd_history_unref (self->history);
  g_free (self->path);
  g_free (self);
}

/* NULL for a picture. */
static char *
make_text (const FdHistory *history, const char *path)
{
  g_autoptr (JsonBuilder) json = g_str_has_suffix (path, ".json") ? fd_json_writer_new () : NULL;

  if (json) {
    fd_json_add_history (json, history);
    return fd_json_writer_finish (json);
  }
  if (g_str_has_suffix (path, ".md"))
    return fd_history_report_markdown (history);
  return g_str_has_suffix (path, ".txt") ? fd_history_report_text (history) : NULL;
}

static void
write_history (FdJob *job)
{
  const Export *self = job->data;
  g_autofree char *text = make_text (self->history, self->path);

  if (text)
    g_file_set_contents (self->path, text, -1, &job->error);
  else
    fd_history_write_picture (self->history, self->path, &job->error);
}

static void
written_cb (gpointer panel, FdJob *job)
{
  if (job->error)
    fd_session_set_error (fd_panel_get_session (panel), job->error);
  else
    fd_toast (panel, _ ("Exported “%s”"), fd_path_tail (((Export *) job->data)->path));
}

/* A bare name gets the extension, unless that would replace a file which the chooser has not warned of. */
static void
chosen_cb (GtkWidget *panel, const char *const *paths)
{
  static const FdJobKind writing = { write_history, written_cb, export_free, .writes = TRUE };
  Export *self = g_object_steal_data (G_OBJECT (panel), WAITING_EXPORT);
  g_autofree char *longer = g_strconcat (paths[0], self->extension, NULL);
  gboolean is_kept = strchr (fd_path_tail (paths[0]), '.') || g_file_test (longer, G_FILE_TEST_EXISTS);

  self->path = g_strdup (is_kept ? paths[0] : longer);
  fd_job_start (NULL, panel, &writing, self);
}

void
fd_history_export (gpointer panel, FdHistory *history, const char *extension)
{
  Export export = { fd_history_ref (history), g_intern_string (extension), NULL };
  g_autofree char *stem = fd_library_make_name (history->name);
  g_autofree char *name = g_strconcat (stem, extension, NULL);

  g_object_set_data_full (panel, WAITING_EXPORT, g_memdup2 (&export, sizeof export), export_free);
  fd_choose (panel, FD_CHOOSE_NEW_FILE, _ ("Export"), name, chosen_cb);
}
