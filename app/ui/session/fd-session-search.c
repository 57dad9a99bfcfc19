/* A session's search. It runs on another thread, since no one can tell how long a pattern will take, and one
 * at a time, so that typing piles up no work. */

#include "ui/session/fd-session-private.h"

typedef struct {
  FdAnalysis *analysis;
  char *pattern;
} Job;

static void
job_free (gpointer data)
{
  Job *job = data;

  fd_analysis_unref (job->analysis);
  g_free (job->pattern);
  g_free (job);
}

static void
search_in_thread (GTask *task, gpointer session, gpointer data, GCancellable *cancellable)
{
  const Job *job = data;

  g_task_return_pointer (task, fd_search_attempt (job->analysis, job->pattern),
                         (GDestroyNotify) fd_search_unref);
}

static gboolean
is_wanted (FdSession *self, const FdSearch *search)
{
  return search && search->analysis == fd_session_get_analysis (self) &&
         g_strcmp0 (search->pattern, self->view->search) == 0;
}

static void
take_owed_steps (FdSession *self)
{
  int steps = self->steps_owed;

  self->steps_owed = 0;
  for (int i = 0; i < ABS (steps) && self->graph && self->graph->search; i++)
    fd_session_reveal (self, fd_search_step (self->graph->search, self->graph->selection, steps < 0));
}

static void
search_done_cb (GObject *object, GAsyncResult *result, gpointer unused)
{
  FdSession *self = FD_SESSION (object);
  g_autoptr (FdSearch) search = g_task_propagate_pointer (G_TASK (result), NULL);

  self->is_searching = FALSE;
  if (is_wanted (self, search))
    fd_graph_set_search (self->graph, search);
  fd_session_update_search (self);
  if (self->is_searching)
    return;

  fd_session_emit (self, "view-changed");
  fd_session_emit (self, "searched");
  take_owed_steps (self);
}

static void
start_search (FdSession *self)
{
  g_autoptr (GTask) task = g_task_new (self, NULL, search_done_cb, NULL);
  Job job = { fd_analysis_ref (self->graph->analysis), g_strdup (self->view->search) };

  self->is_searching = TRUE;
  g_task_set_task_data (task, g_memdup2 (&job, sizeof job), job_free);
  g_task_run_in_thread (task, search_in_thread);
}

void
fd_session_update_search (FdSession *self)
{
  if (self->graph == NULL)
    return;

  if (self->view->search == NULL)
    fd_graph_set_search (self->graph, NULL);
  else if (!self->is_searching && !is_wanted (self, self->graph->search))
    start_search (self);
}

gboolean
fd_session_is_searching (FdSession *self)
{
  return self->is_searching;
}

void
fd_session_go_to_match (FdSession *self, FdDirection direction)
{
  self->steps_owed += direction == FD_FORWARD ? 1 : -1;
  if (!self->is_searching)
    take_owed_steps (self);
}
