#include "ui/session/fd-session-private.h"

G_DEFINE_FINAL_TYPE (FdSession, fd_session, G_TYPE_OBJECT)

FdSession *
fd_session_new (void)
{
  return g_object_new (FD_TYPE_SESSION, NULL);
}

void
fd_session_emit (FdSession *self, const char *signal)
{
  g_signal_emit_by_name (self, signal);
}

const GError *
fd_session_get_error (FdSession *self)
{
  return self->error;
}

void
fd_session_set_error (FdSession *self, const GError *error)
{
  g_autoptr (FdPlace) here = error && self->graph ? fd_session_dup_place (self) : NULL;

  if (here)
    fd_history_stay (self->history, here);
  g_clear_error (&self->error);
  self->error = error ? g_error_copy (error) : NULL;
  fd_session_emit (self, "status-changed");
}

static void
fd_session_finalize (GObject *object)
{
  FdSession *self = FD_SESSION (object);

  g_clear_pointer (&self->graph, fd_graph_free);
  g_clear_error (&self->error);
  g_clear_pointer (&self->unanswered, fd_job_free);
  fd_view_state_free (self->view);
  fd_query_free (self->query);
  fd_history_free (self->history);

  G_OBJECT_CLASS (fd_session_parent_class)->finalize (object);
}

static void
fd_session_class_init (FdSessionClass *klass)
{
  static const char *const plain_signals[] = { "analysis-changed", "view-changed",   "selection-changed",
                                               "searched",         "status-changed", "opened" };
  static const char *const signals_with_data[] = { "opening", "choice-needed", "asked" };

  G_OBJECT_CLASS (klass)->finalize = fd_session_finalize;

  for (gsize i = 0; i < G_N_ELEMENTS (plain_signals); i++)
    g_signal_new (plain_signals[i], FD_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  for (gsize i = 0; i < G_N_ELEMENTS (signals_with_data); i++)
    g_signal_new (signals_with_data[i], FD_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                  1, G_TYPE_POINTER);
}

static void
fd_session_init (FdSession *self)
{
  self->view = fd_view_state_new ();
  self->query = fd_query_new ();
  self->history = fd_history_new ();
}
