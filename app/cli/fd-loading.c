/* Loads and analyzes what a command was given, telling of progress and warnings. */

#include "cli/fd-loading.h"

#include "analysis/fd-search.h"
#include "base/fd-error.h"
#include "cli/fd-terminal.h"

#include <glib/gi18n.h>
#include <unistd.h>

#define PROGRESS_INTERVAL (250 * G_TIME_SPAN_MILLISECOND)

typedef struct {
  FdProgress *progress;
  GAsyncQueue *stop;
} ProgressLine;

static gpointer
show_progress (gpointer data)
{
  ProgressLine *self = data;
  gboolean is_shown = FALSE;

  for (; !g_async_queue_timeout_pop (self->stop, PROGRESS_INTERVAL); is_shown = TRUE) {
    double fraction = fd_progress_get_fraction (self->progress);

    g_printerr (FD_ERASE_LINE "%s", _ ("Reading…"));
    if (fraction >= 0)
      g_printerr (" %.0f%%", 100 * fraction);
  }
  if (is_shown)
    g_printerr (FD_ERASE_LINE);
  return NULL;
}

static void
tell_of_missing_files (const GPtrArray *paths)
{
  for (guint i = 0; i < paths->len; i++) {
    const char *given = g_ptr_array_index (paths, i);

    if (!g_file_test (given, G_FILE_TEST_EXISTS) && fd_name_is_of_a_file (given)) {
      g_autofree char *note = g_strdup_printf (
          _ ("%s: There is no such file here, so the trace that was saved under that name is used."), given);

      fd_terminal_tell (note);
    }
  }
}

FdDocument *
fd_invocation_open (FdInvocation *self, GError **error)
{
  g_autoptr (FdProgress) progress = fd_progress_new ();
  g_autoptr (GAsyncQueue) stop = g_async_queue_new ();
  ProgressLine line = { progress, stop };
  GThread *thread = isatty (STDERR_FILENO) ? g_thread_new ("fd-progress", show_progress, &line) : NULL;
  FdDocument *document = fd_document_open (self->request, progress, error);

  g_async_queue_push (stop, &line);
  g_clear_pointer (&thread, g_thread_join);
  for (FdSide side = 0; document && side < FD_N_SIDES; side++)
    tell_of_missing_files (self->request->paths[side]);
  return document;
}

FdAnalysis *
fd_analyze_aloud (const FdDocument *document, GError **error)
{
  FdAnalysis *analysis = fd_analysis_new (document->traces[FD_BEFORE], document->traces[FD_AFTER],
                                          document->query, NULL, NULL, error);

  for (guint i = 0; analysis && i < analysis->notes->len; i++)
    fd_terminal_tell (g_ptr_array_index (analysis->notes, i));
  return analysis;
}

gboolean
fd_document_check_query (const FdDocument *document, GError **error)
{
  g_autoptr (FdAnalysis) trial = fd_analysis_new (document->traces[FD_BEFORE], document->traces[FD_AFTER],
                                                  document->query, NULL, NULL, error);

  return trial != NULL;
}

FdId
fd_find_largest_frame (FdAnalysis *analysis, const char *pattern, GError **error)
{
  g_autoptr (FdSearch) search = fd_search_new (analysis, pattern, error);

  if (search && search->n_frames == 0)
    fd_fail (error, FD_ERROR_USAGE, _ ("no frame matches “%s”"), pattern);
  return search ? fd_search_step (search, FD_NONE, FALSE) : FD_NONE;
}
