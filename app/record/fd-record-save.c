/* Saves the runs of a recording, in the library or in a file. */

#include "record/fd-record-save.h"

#include "export/fd-redactor.h"
#include "library/fd-library.h"

#include <glib/gi18n.h>

/* Returns what to call the result, and sets its path. */
static char *
save_to_file (const FdDocument *document, const FdRecordPlan *plan, char **path, GError **error)
{
  g_autoptr (FdDocument) sent = fd_document_new_for_sending (document, plan->with_originals, error);
  gboolean is_saved = sent && fd_document_save (sent, plan->file, error);

  *path = g_strdup (plan->file);
  return is_saved ? g_filename_display_name (plan->file) : NULL;
}

static char *
summarize (const FdDocument *document, const char *name)
{
  const FdTrace *after = document->traces[FD_AFTER];
  guint n_runs = document->traces[FD_BEFORE]->runs->len + (after ? after->runs->len : 0);

  return g_strdup_printf (after ? ngettext ("Saved %u run as the comparison “%s”.",
                                            "Saved %u runs as the comparison “%s”.", n_runs)
                                : ngettext ("Saved %u run as “%s”.", "Saved %u runs as “%s”.", n_runs),
                          n_runs, name);
}

FdSavedRecording *
fd_recording_save (const FdRecording *self, const FdRecordPlan *plan, GError **error)
{
  /* Runs take long to make, so a query that does not fit them is left out, and they are saved all the same.
   */
  g_autoptr (FdDocument) plain = fd_document_new ();
  FdDocument document = { .traces = { self->traces[FD_BEFORE], self->traces[FD_AFTER] },
                          .query = self->analysis && self->traces[FD_AFTER] ? plan->query : plain->query,
                          .view = plain->view };
  FdSaveFlags flags =
      plan->name && plan->if_taken == FD_SAVE_REPLACE && !self->failure ? FD_SAVE_REPLACE : FD_SAVE_NUMBER;
  g_autoptr (FdSavedRecording) saved = g_new0 (FdSavedRecording, 1);

  gboolean is_for_file = plan->file && !(self->failure && g_file_test (plan->file, G_FILE_TEST_EXISTS));
  g_autofree char *name = is_for_file
                              ? save_to_file (&document, plan, &saved->path, error)
                              : fd_library_save (&document, self->traces[FD_AFTER] ? plan->name : NULL, flags,
                                                 &saved->path, error);

  if (name == NULL)
    return NULL;

  /* The library's row can then give the verdict at once. If this fails, it does once it has been opened. */
  if (!is_for_file && self->traces[FD_AFTER] && self->analysis) {
    FdFindingCounts counts = fd_count_findings (self->analysis->verdict);

    fd_library_update_comparison (name, document.query, document.view, &counts, NULL);
  }
  saved->summary = summarize (&document, name);
  return g_steal_pointer (&saved);
}

void
fd_saved_recording_free (FdSavedRecording *self)
{
  g_free (self->path);
  g_free (self->summary);
  g_free (self);
}
