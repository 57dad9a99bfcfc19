#pragma once

#include "analysis/fd-search.h"
#include "library/fd-library-entry.h"
#include "open/fd-request.h"
#include "ui/fd-job.h"

typedef struct {
  FdRequest *request;          /* What must be read first, or NULL. */
  FdTrace *traces[FD_N_SIDES]; /* Those that are loaded. */
  gboolean adds_runs;          /* What is read joins those, rather than replacing them. */
  FdQuery *query;              /* NULL for that of what is read. */
  FdViewState *view;           /* NULL to keep the session's. */
  char *pattern;               /* The session's search, which is made anew so that its matches never blink. */
  FdAnalysis *previous;
  gboolean keeps_setup; /* The query and the view are those of other traces, and stay as far as they fit. */
  gboolean is_preview;
  gboolean is_return; /* To a place in the trail. */

  /* What the work finds. */
  FdSearch *search;
  GPtrArray *choices; /* The traces of a folder that could not be opened as one. */
  gboolean has_saved; /* Something that came through a pipe. */
  GError *unsaved;    /* Why it could not. */
} FdAnalyzing;

/* Either trace may be NULL. */
FdAnalyzing *fd_analyzing_new (FdTrace *before, FdTrace *after);
void fd_analyzing_free (gpointer data);

/* The same runs, as the saved trace that they have just become. */
FdTrace *fd_trace_new_saved_as (const FdTrace *trace, const FdLibraryEntry *entry);

/* The FdFolderFiles in the request's folders, named for someone to choose from; NULL unless each side is one
 * folder. Blocks. */
GPtrArray *fd_list_choices (const FdRequest *request, FdProgress *progress);

/* The work of a job whose data is an FdAnalyzing. Its result is an FdAnalysis. */
void fd_analyzing_work (FdJob *job);
