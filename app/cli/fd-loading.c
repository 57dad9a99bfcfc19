#include "cli/fd-loading.h"

#include "analysis/fd-search.h"
#include "base/fd-error.h"
#include "cli/fd-progress-line.h"
#include "cli/fd-terminal.h"

#include <glib/gi18n.h>

FdDocument *
fd_call_open (FdCall *self, GError **error)
{
  g_autoptr (FdProgress) progress = fd_progress_new ();
  g_autoptr (FdProgressLine) line = fd_progress_line_show (progress);

  return fd_document_open (self->request, progress, error);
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
