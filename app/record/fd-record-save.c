#include "record/fd-record-save.h"

#include "export/fd-redactor.h"
#include "library/fd-library.h"
#include "store/fd-trace-file.h"

#include <glib/gi18n.h>

/* Both return what to call the result, and set its path. */

static char *
save_to_file (const FdDocument *document, const FdRecordPlan *plan, char **path, GError **error)
{
  g_autoptr (FdDocument) sent = fd_document_new_for_sending (document, plan->with_originals, error);
  gboolean is_saved =
      sent && (sent->traces[FD_AFTER] ? fd_comparison_file_save (sent, plan->file, error)
                                      : fd_trace_file_save (sent->traces[FD_BEFORE], plan->file, error));

  *path = g_strdup (plan->file);
  return is_saved ? g_filename_display_name (plan->file) : NULL;
}

static char *
save_to_library (const FdDocument *document, const char *name, FdSaveFlags flags, char **path, GError **error)
{
  const FdTrace *before = document->traces[FD_BEFORE];
  gboolean is_comparison = document->traces[FD_AFTER] != NULL;
  char *given = is_comparison ? fd_library_save_comparison (document, name, flags, NULL, error)
                              : fd_library_save_trace (before, before->name, flags, NULL, error);

  if (given)
    *path = fd_library_find (is_comparison ? FD_STORED_COMPARISON : FD_STORED_TRACE, given);
  return given;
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
fd_recording_save (const FdRecording *self, const FdRecordPlan *plan, FdQuery *query, FdViewState *view,
                   GError **error)
{
  FdDocument document = { .traces = { self->traces[FD_BEFORE], self->traces[FD_AFTER] },
                          .query = query,
                          .view = view };
  FdSaveFlags flags =
      plan->name && plan->if_taken == FD_SAVE_REPLACE && !self->failure ? FD_SAVE_REPLACE : FD_SAVE_NUMBER;
  g_autoptr (FdSavedRecording) saved = g_new0 (FdSavedRecording, 1);

  /* A file that is named for a comparison cannot hold one side alone. */
  gboolean fits_file = plan->file && (self->traces[FD_AFTER] || plan->commands[FD_AFTER] == NULL);
  g_autofree char *name = fits_file ? save_to_file (&document, plan, &saved->path, error)
                                    : save_to_library (&document, plan->name, flags, &saved->path, error);

  if (name == NULL)
    return NULL;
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
