/* What a session does on other threads: loading and analyzing. */

#include "ui/session/fd-session-private.h"

#include "base/fd-error.h"
#include "formats/folders/fd-folder-search.h"
#include "open/fd-source.h"
#include "store/fd-derived-trace.h"

struct FdJob {
  FdRequest *request;          /* What must be read first, or NULL. */
  FdTrace *traces[FD_N_SIDES]; /* Those that are loaded. */
  gboolean adds_runs;          /* What is read joins those, rather than replacing them. */
  FdQuery *query;
  FdViewState *view; /* NULL to keep the session's. */
  char *pattern;     /* The session's search, which is made anew so that its matches never blink. */
  FdSearch *search;
  FdAnalysis *previous;
  FdProgress *progress;
  GPtrArray *choices; /* The traces of a folder that could not be opened as one. */
};

void
fd_job_free (gpointer data)
{
  FdJob *job = data;

  g_clear_pointer (&job->request, fd_request_free);
  g_clear_pointer (&job->traces[FD_BEFORE], fd_trace_unref);
  g_clear_pointer (&job->traces[FD_AFTER], fd_trace_unref);
  g_clear_pointer (&job->query, fd_query_free);
  g_clear_pointer (&job->view, fd_view_state_free);
  g_free (job->pattern);
  g_clear_pointer (&job->search, fd_search_unref);
  g_clear_pointer (&job->previous, fd_analysis_unref);
  g_clear_pointer (&job->choices, g_ptr_array_unref);
  fd_progress_free (job->progress);
  g_free (job);
}

static FdJob *
job_new (FdTrace *before, FdTrace *after)
{
  FdJob *job = g_new0 (FdJob, 1);

  job->traces[FD_BEFORE] = before ? fd_trace_ref (before) : NULL;
  job->traces[FD_AFTER] = after ? fd_trace_ref (after) : NULL;
  job->progress = fd_progress_new ();
  return job;
}

/* Brings in what the request has for one side: new runs, or names for the old ones. */
static gboolean
update_side (FdJob *job, FdSide side, FdTrace *loaded, GError **error)
{
  if (loaded == NULL)
    return job->traces[side] == NULL ||
           fd_trace_take_symbols (&job->traces[side], job->request->query->sides[side].symbols, error);

  g_autoptr (FdTrace) old = job->traces[side];
  job->traces[side] =
      job->adds_runs ? fd_trace_join ((FdTrace *[]){ old, loaded }, 2) : fd_trace_ref (loaded);
  return fd_trace_check_runs (job->traces[side], error);
}

static gboolean
load (FdJob *job, GError **error)
{
  g_autoptr (FdDocument) document = fd_document_open (job->request, job->progress, error);
  gboolean replaces_all = job->traces[FD_BEFORE] == NULL && job->traces[FD_AFTER] == NULL;

  if (document == NULL)
    return FALSE;

  if (replaces_all && document->query->metric == NULL)
    fd_document_split_pair (document);
  if (replaces_all && !fd_document_add_baseline (document, job->progress, error))
    return FALSE;
  if (replaces_all)
    job->view = fd_view_state_copy (document->view);
  if (job->query == NULL)
    job->query = fd_query_copy (document->query);
  return update_side (job, FD_BEFORE, document->traces[FD_BEFORE], error) &&
         update_side (job, FD_AFTER, document->traces[FD_AFTER], error);
}

/* With one on each side, a trace is known by its folder too. */
static void
add_choices (GPtrArray *choices, GPtrArray *traces, const char *folder, gboolean is_only_folder)
{
  g_autofree char *prefix = g_path_get_basename (folder);

  for (guint i = 0; i < traces->len && !is_only_folder; i++) {
    FdFolderFile *file = g_ptr_array_index (traces, i);
    g_autofree char *name = file->name;

    file->name = g_build_filename (prefix, name, NULL);
  }
  g_ptr_array_extend_and_steal (choices, traces);
}

/* Only folders that replace all that is open can be chosen from. Otherwise the error lists the traces. */
static GPtrArray *
list_choices (const FdJob *job)
{
  GPtrArray *const *sources = job->request->sources;
  g_autoptr (GPtrArray) choices = g_ptr_array_new_with_free_func ((GDestroyNotify) fd_folder_file_free);

  if (job->traces[FD_BEFORE] || job->traces[FD_AFTER] || job->request->before ||
      fd_request_reads_stdin (job->request))
    return NULL;
  for (FdSide side = 0; side < FD_N_SIDES && sources[side]->len > 0; side++) {
    const char *folder = g_ptr_array_index (sources[side], 0);
    GPtrArray *traces = sources[side]->len == 1 ? fd_folder_list_traces (folder, job->progress, NULL) : NULL;

    if (traces == NULL)
      return NULL;
    add_choices (choices, traces, folder, sources[FD_AFTER]->len == 0);
  }
  return g_steal_pointer (&choices);
}

static void
work_in_thread (GTask *task, gpointer session, gpointer data, GCancellable *cancellable)
{
  FdJob *job = data;
  FdAnalysis *analysis = NULL;
  GError *error = NULL;

  if (job->request == NULL || load (job, &error))
    analysis = fd_analysis_new (job->traces[FD_BEFORE], job->traces[FD_AFTER], job->query, job->previous,
                                cancellable, &error);

  const char *pattern = job->view ? job->view->search : job->pattern;
  if (analysis && pattern)
    job->search = fd_search_attempt (analysis, pattern);
  if (job->request && g_error_matches (error, FD_ERROR, FD_ERROR_SEVERAL))
    job->choices = list_choices (job);

  if (analysis)
    g_task_return_pointer (task, analysis, (GDestroyNotify) fd_analysis_unref);
  else
    g_task_return_error (task, error);
}

static void
set_wanted_query (FdSession *self, const FdQuery *query)
{
  FdQuery *copy = query ? fd_query_copy (query) : fd_query_new ();

  fd_query_free (self->query);
  self->query = copy;
}

static void
forget_wanted_query (FdSession *self)
{
  set_wanted_query (self, self->graph ? self->graph->analysis->query : NULL);
  self->is_behind = FALSE;
}

static void
ask (FdSession *self, FdJob *job, const GError *question)
{
  self->unanswered = job_new (job->traces[FD_BEFORE], job->traces[FD_AFTER]);
  self->unanswered->request = g_steal_pointer (&job->request);
  self->unanswered->query = g_steal_pointer (&job->query);
  self->unanswered->adds_runs = job->adds_runs;
  g_signal_emit_by_name (self, "asked", question);
}

static void
work_done_cb (GObject *object, GAsyncResult *result, gpointer data)
{
  FdSession *self = FD_SESSION (object);
  FdJob *job = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (FdAnalysis) analysis = g_task_propagate_pointer (G_TASK (result), &error);
  gboolean has_new_traces = job->previous == NULL;
  gboolean is_question = error && error->domain == FD_FILES_ERROR;

  if (job != self->job)
    return;

  g_autoptr (FdQuery) next = self->is_behind && !has_new_traces ? fd_query_copy (self->query) : NULL;
  self->job = NULL;
  self->is_behind = FALSE;
  if (next == NULL && analysis)
    set_wanted_query (self, analysis->query);
  else if (next == NULL)
    forget_wanted_query (self);

  if (analysis && has_new_traces)
    fd_history_clear (self->history);
  if (has_new_traces && job->view && job->view->pane == NULL)
    job->view->pane = g_strdup (self->view->pane);
  if (analysis)
    fd_session_show (self, analysis, job->view, job->search);
  if (next)
    fd_session_analyze (self, next, NULL);
  else
    fd_session_set_error (self, job->choices || is_question ? NULL : error);
  if (is_question)
    ask (self, job, error);
  if (job->choices)
    g_signal_emit_by_name (self, "choice-needed", job->choices);
  if (analysis && has_new_traces)
    fd_session_emit (self, "opened");
}

static void
abandon_job (FdSession *self)
{
  if (self->job)
    g_cancellable_cancel (fd_progress_get_cancellable (self->job->progress));
  self->job = NULL;
  self->is_behind = FALSE;
  g_clear_pointer (&self->unanswered, fd_job_free);
}

static void
start (FdSession *self, FdJob *job)
{
  g_autoptr (GTask) task = g_task_new (self, fd_progress_get_cancellable (job->progress), work_done_cb, job);

  abandon_job (self);
  self->job = job;
  job->pattern = g_strdup (self->view->search);
  g_task_set_task_data (task, job, fd_job_free);
  g_task_run_in_thread (task, work_in_thread);
  fd_session_emit (self, "status-changed");
}

void
fd_session_open (FdSession *self, const FdRequest *request)
{
  g_autoptr (GVariant) variant = g_variant_ref_sink (fd_request_to_variant (request));
  FdJob *job = job_new (NULL, NULL);

  job->request = fd_request_new_from_variant (variant);
  job->request->before = request->before ? fd_trace_ref (request->before) : NULL;
  job->request->view->root_at_bottom |= self->view->root_at_bottom;
  g_signal_emit_by_name (self, "opening", job->request);
  start (self, job);
}

void
fd_session_answer (FdSession *self, FdFilesAre files_are)
{
  if (self->unanswered) {
    self->unanswered->request->files_are = files_are;
    start (self, g_steal_pointer (&self->unanswered));
  }
}

void
fd_session_answer_with_sides (FdSession *self, const FdFamily *before, const FdFamily *after)
{
  g_autoptr (FdRequest) request = self->unanswered ? g_steal_pointer (&self->unanswered->request) : NULL;

  if (request == NULL)
    return;
  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    const GPtrArray *paths = (side == FD_BEFORE ? before : after)->paths;

    g_ptr_array_set_size (request->sources[side], 0);
    for (guint i = 0; i < paths->len; i++)
      fd_request_add_source (request, side, g_ptr_array_index (paths, i));
  }
  fd_session_open (self, request);
}

void
fd_session_open_side (FdSession *self, FdSide side, const char *const *sources)
{
  FdTrace *before = fd_session_get_trace (self, FD_BEFORE);
  FdTrace *after = fd_session_get_trace (self, FD_AFTER);
  FdJob *job = side == FD_BEFORE ? job_new (NULL, after ? after : before) : job_new (before, NULL);

  job->request = fd_request_new ();
  for (; *sources; sources++)
    fd_request_add_source (job->request, before ? side : FD_BEFORE, *sources);
  start (self, job);
}

/* A job that changes one of the open traces, and keeps the query. */
static FdJob *
amendment_new (FdSession *self)
{
  FdJob *job = job_new (fd_session_get_trace (self, FD_BEFORE), fd_session_get_trace (self, FD_AFTER));

  job->request = fd_request_new ();
  job->query = fd_query_copy (self->query);
  return job;
}

void
fd_session_add_runs (FdSession *self, FdSide side, const char *const *sources)
{
  FdJob *job = amendment_new (self);

  job->adds_runs = TRUE;
  for (; *sources; sources++)
    fd_request_add_source (job->request, side, *sources);
  start (self, job);
}

void
fd_session_load_symbols (FdSession *self, FdSide side, const char *path)
{
  FdJob *job = amendment_new (self);

  job->request->query->sides[side].symbols = g_strdup (path);
  start (self, job);
}

void
fd_session_set_traces (FdSession *self, FdTrace *before, FdTrace *after, const FdQuery *query)
{
  FdJob *job = job_new (before, after);

  job->query = query ? fd_query_copy (query) : fd_query_new ();
  start (self, job);
}

void
fd_session_restore (FdSession *self, FdTrace *const traces[FD_N_SIDES], const FdQuery *query,
                    const FdViewState *view)
{
  FdJob *job = job_new (traces[FD_BEFORE], traces[FD_AFTER]);

  job->query = fd_query_copy (query);
  job->view = fd_view_state_copy (view);
  start (self, job);
}

void
fd_session_swap (FdSession *self)
{
  g_autoptr (FdQuery) query = fd_query_copy (self->query);

  fd_query_swap_sides (query);
  fd_session_set_traces (self, fd_session_get_trace (self, FD_AFTER), fd_session_get_trace (self, FD_BEFORE),
                         query);
}

void
fd_session_cancel (FdSession *self)
{
  abandon_job (self);
  forget_wanted_query (self);
  fd_session_emit (self, "status-changed");
}

void
fd_session_close (FdSession *self)
{
  fd_history_clear (self->history);
  fd_session_show (self, NULL, NULL, NULL);
  fd_session_cancel (self);
}

void
fd_session_analyze (FdSession *self, const FdQuery *query, const FdViewState *view)
{
  FdAnalysis *shown = self->graph->analysis;
  FdJob *job = job_new (shown->traces[FD_BEFORE], shown->traces[FD_AFTER]);

  job->query = fd_query_copy (query);
  job->view = view ? fd_view_state_copy (view) : NULL;
  job->previous = fd_analysis_ref (shown);
  set_wanted_query (self, query);
  start (self, job);
}

const FdQuery *
fd_session_get_query (FdSession *self)
{
  return self->query;
}

void
fd_session_set_query (FdSession *self, const FdQuery *query, FdChange change)
{
  if (self->graph == NULL || fd_query_equal (query, self->query))
    return;

  fd_session_remember (self, change);
  /* Canceling at each step of a drag would show nothing until it ends, so the running job may finish. */
  if (self->job) {
    set_wanted_query (self, query);
    self->is_behind = TRUE;
  } else {
    fd_session_analyze (self, query, NULL);
  }
}

void
fd_session_set_flag (FdSession *self, const char *flag, const char *value)
{
  g_autoptr (FdQuery) query = fd_query_copy (self->query);
  g_autoptr (GError) error = NULL;

  if (fd_query_set (query, flag, value, &error))
    fd_session_set_query (self, query, FD_CHANGE_STEP);
  else
    fd_session_set_error (self, error);
}

gboolean
fd_session_is_busy (FdSession *self)
{
  return self->job != NULL;
}

FdProgress *
fd_session_get_progress (FdSession *self)
{
  return self->job && self->job->request ? self->job->progress : NULL;
}
