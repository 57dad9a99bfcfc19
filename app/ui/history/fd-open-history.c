/* Which benchmark a session has open, and which of its points are chosen. */

#include "ui/history/fd-open-history.h"

#include "open/fd-open-path.h"

#define KEY "fd-open-history"

static FdOpenHistory *
state_of (FdSession *session)
{
  return g_object_get_data (G_OBJECT (session), KEY);
}

const FdOpenHistory *
fd_open_history_get (FdSession *session)
{
  return state_of (session);
}

static void
announce (FdSession *session)
{
  g_signal_emit_by_name (session, "status-changed");
}

static void
state_free (gpointer data)
{
  FdOpenHistory *self = data;

  fd_job_abandon (&self->reading);
  fd_job_abandon (&self->loading);
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    g_clear_pointer (&self->traces[side], fd_trace_unref);
  g_clear_pointer (&self->history, fd_history_unref);
  g_ptr_array_unref (self->listed);
  g_free (self->name);
  g_free (self);
}

static gboolean
has_chosen_traces (FdSession *session)
{
  const FdAnalysis *analysis = fd_session_get_analysis (session);
  FdTrace *const *traces = state_of (session)->traces;

  return analysis && traces[FD_BEFORE] && fd_sides_have_same_runs (traces, analysis->traces);
}

gboolean
fd_open_history_is_shown (FdSession *session)
{
  return state_of (session)->loading == NULL && has_chosen_traces (session);
}

/* The page has no room to show that a query narrows the graph. */
static void
analysis_changed_cb (FdSession *session)
{
  const FdAnalysis *analysis = fd_session_get_analysis (session);
  g_autoptr (FdQuery) plain = fd_query_new ();

  if (analysis && !fd_session_is_busy (session) &&
      !(has_chosen_traces (session) && fd_query_equal (analysis->query, plain)))
    fd_open_history_leave (session);
}

void
fd_open_history_leave (FdSession *session)
{
  if (state_of (session) == NULL)
    return;
  g_signal_handlers_disconnect_by_func (session, analysis_changed_cb, NULL);
  g_object_set_data (G_OBJECT (session), KEY, NULL);
  announce (session);
}

/* Choosing */

const FdHistoryChange *
fd_open_history_get_change (const FdOpenHistory *self)
{
  FdLevelChange chosen = fd_open_history_get_chosen (self);

  for (guint i = 0; i < self->history->changes->len; i++) {
    const FdHistoryChange *change = fd_history_get_change (self->history, i);

    if (change->at.last == chosen.last && change->at.first == chosen.first)
      return change;
  }
  return NULL;
}

/* Undo passes over previews, and so it finds a point that was removed. A file that is being opened wins. */
static void
show_traces (FdSession *session, FdTrace *const traces[FD_N_SIDES])
{
  FdOpenHistory *self = state_of (session);

  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    g_clear_pointer (&self->traces[side], fd_trace_unref);
    self->traces[side] = traces[side] ? fd_trace_ref (traces[side]) : NULL;
  }
  if (fd_session_get_progress (session) == NULL)
    fd_session_preview (session, traces[FD_BEFORE], traces[FD_AFTER]);
}

static void
load_points (FdJob *job)
{
  GStrv paths = job->data;
  FdDocument *document = job->result = fd_document_new ();

  for (FdSide side = 0; paths[side] && job->error == NULL; side++)
    document->traces[side] =
        fd_trace_open_path (paths[side], &(FdOpenOptions){ .progress = job->progress }, &job->error);
}

static void
loaded_cb (gpointer session, FdJob *job)
{
  if (job->error) {
    fd_session_close (session);
    fd_session_set_error (session, job->error);
  } else {
    show_traces (session, ((FdDocument *) job->result)->traces);
  }
}

void
fd_open_history_choose (FdSession *session, guint anchor, guint cursor)
{
  static const FdJobKind loading = { .work = load_points,
                                     .done = loaded_cb,
                                     .free_data = (GDestroyNotify) g_strfreev,
                                     .free_result = (GDestroyNotify) fd_document_free };
  FdOpenHistory *self = state_of (session);

  self->anchor = anchor;
  self->cursor = cursor;
  fd_job_abandon (&self->loading);

  const FdHistoryChange *change = fd_open_history_get_change (self);
  FdLevelChange chosen = fd_open_history_get_chosen (self);
  char *paths[] = { fd_history_get_point (self->history, chosen.last)->path,
                    anchor != cursor ? fd_history_get_point (self->history, chosen.first)->path : NULL,
                    NULL };
  if (change)
    show_traces (session, change->analysis->traces);
  else
    fd_job_start (&self->loading, session, &loading, g_strdupv (paths));
  announce (session);
}

/* Reading */

static void
read_points (FdJob *job)
{
  job->result = fd_history_new (job->data, fd_progress_get_cancellable (job->progress), &job->error);
}

static void
read_by_name (FdJob *job)
{
  job->result = fd_history_open (job->data, fd_progress_get_cancellable (job->progress), &job->error);
}

/* A point that is gone gives way to the next. */
static guint
find_again (const FdHistory *old, guint point, const FdHistory *new)
{
  guint found = 0;

  return g_ptr_array_find_with_equal_func (new->points, fd_history_get_point (old, point),
                                           (GEqualFunc) fd_library_entry_is_same, &found)
             ? found
             : MIN (point, new->points->len - 1);
}

/* At first the latest change is chosen, or else the latest point. */
static void
read_cb (gpointer session, FdJob *job)
{
  FdOpenHistory *self = state_of (session);

  if (job->error) {
    fd_open_history_leave (session);
    fd_session_close (session);
    fd_session_set_error (session, job->error);
    return;
  }

  g_autoptr (FdHistory) old = self->history;
  const FdHistory *new = self->history = g_steal_pointer (&job->result);
  FdLevelChange at = { new->points->len - 1, new->points->len - 1 };
  if (old)
    at = (FdLevelChange){ find_again (old, self->anchor, new), find_again (old, self->cursor, new) };
  else if (new->changes->len > 0)
    at = fd_history_get_change (new, new->changes->len - 1)->at;
  fd_open_history_choose (session, at.last, at.first);
}

static void
start_reading (FdSession *session)
{
  static const FdJobKind listed = { .work = read_points,
                                    .done = read_cb,
                                    .free_data = (GDestroyNotify) g_ptr_array_unref,
                                    .free_result = (GDestroyNotify) fd_history_unref };
  static const FdJobKind unlisted = { .work = read_by_name,
                                      .done = read_cb,
                                      .free_data = g_free,
                                      .free_result = (GDestroyNotify) fd_history_unref };
  FdOpenHistory *self = state_of (session);

  if (self->listed->len > 0)
    fd_job_start (&self->reading, session, &listed, g_ptr_array_ref (self->listed));
  else
    fd_job_start (&self->reading, session, &unlisted, g_strdup (self->name));
}

void
fd_open_history (FdSession *session, const char *name, GPtrArray *points)
{
  FdOpenHistory *self = g_new0 (FdOpenHistory, 1);

  self->name = g_strdup (name);
  self->listed = points ? g_ptr_array_ref (points) : g_ptr_array_new ();
  if (state_of (session) == NULL)
    g_signal_connect (session, "analysis-changed", G_CALLBACK (analysis_changed_cb), NULL);
  g_object_set_data_full (G_OBJECT (session), KEY, self, state_free);
  start_reading (session);
  fd_session_close (session);
}

void
fd_open_history_update (FdSession *session, GPtrArray *points)
{
  FdOpenHistory *self = state_of (session);

  if (points == NULL) {
    fd_open_history_leave (session);
    fd_session_close (session);
  } else if (!fd_history_points_are_same (self->listed, points)) {
    g_ptr_array_unref (self->listed);
    self->listed = g_ptr_array_ref (points);
    start_reading (session);
  }
}
