#include "ui/library/fd-chore.h"

#define SHORT_WAIT_MS 500

typedef struct {
  FdChore chore;
  FdChoreWork work;
  FdChoreDone done;
  FdPanel *panel;  /* Weak. */
  AdwToast *toast; /* Weak. */
  guint timeout;
} Job;

FdChore *
fd_chore_new (void)
{
  return g_malloc0 (sizeof (Job));
}

void
fd_chore_free (FdChore *self)
{
  Job *job = (Job *) self;

  g_clear_pointer (&self->entry, fd_library_entry_unref);
  g_clear_pointer (&self->entries, g_ptr_array_unref);
  g_clear_pointer (&self->document, fd_document_free);
  g_strfreev (self->paths);
  g_free (self->name);
  g_free (self->notes);
  g_free (self->waiting);
  g_free (self->outcome);
  g_clear_weak_pointer (&job->panel);
  g_clear_weak_pointer (&job->toast);
  g_clear_handle_id (&job->timeout, g_source_remove);
  g_free (job);
}

static void
forget_toast (GObject *panel, AdwToast *toast)
{
  if (g_object_get_data (panel, "toast") == toast)
    g_object_set_data (panel, "toast", NULL);
}

AdwToast *
fd_announce (gpointer panel, const char *text, guint seconds)
{
  AdwToast *last = g_object_get_data (panel, "toast");

  if (last)
    adw_toast_dismiss (last);

  AdwToast *toast = fd_toast (panel, "%s", text);
  g_object_set_data (panel, "toast", toast);
  g_signal_connect_object (toast, "dismissed", G_CALLBACK (forget_toast), panel, G_CONNECT_SWAPPED);

  /* Adding it again starts its clock afresh. */
  adw_toast_set_timeout (toast, seconds);
  adw_toast_overlay_add_toast (ADW_TOAST_OVERLAY (gtk_widget_get_ancestor (panel, ADW_TYPE_TOAST_OVERLAY)),
                               g_object_ref (toast));
  return toast;
}

static gboolean
has_window (const Job *job)
{
  return job->panel && gtk_widget_get_root (GTK_WIDGET (job->panel));
}

static GtkWidget *
spinning_title_new (const char *text)
{
  GtkWidget *title = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 10);

  gtk_box_append (GTK_BOX (title), g_object_new (GTK_TYPE_SPINNER, "spinning", TRUE, NULL));
  gtk_box_append (GTK_BOX (title), gtk_label_new (text));
  gtk_widget_add_css_class (title, "heading");
  return title;
}

static void
tell_of_wait (gpointer data)
{
  Job *job = data;

  job->timeout = 0;
  if (has_window (job)) {
    g_set_weak_pointer (&job->toast, fd_announce (job->panel, job->chore.waiting, 0));
    adw_toast_set_custom_title (job->toast, spinning_title_new (job->chore.waiting));
  }
}

static void
work_in_thread (gpointer data, gpointer unused)
{
  g_autoptr (GTask) task = data;
  Job *job = g_task_get_task_data (task);
  GError *error = NULL;

  if (job->work (&job->chore, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
finished_cb (GObject *unused, GAsyncResult *result, gpointer data)
{
  g_autoptr (FdChore) chore = data;
  const Job *job = data;
  g_autoptr (GError) error = NULL;

  g_application_release (g_application_get_default ());
  if (!has_window (job))
    return;

  if (job->toast && job->toast == g_object_get_data (G_OBJECT (job->panel), "toast"))
    adw_toast_dismiss (job->toast);
  if (!g_task_propagate_boolean (G_TASK (result), &error)) {
    fd_session_set_error (fd_panel_get_session (job->panel), error);
    return;
  }
  if (chore->outcome)
    fd_announce (job->panel, chore->outcome, FD_ANNOUNCE_SECONDS);
  if (job->done)
    job->done (chore, job->panel);
}

void
fd_chore_start (FdChore *self, gpointer panel, FdChoreWork work, FdChoreDone done)
{
  static GThreadPool *queue;
  Job *job = (Job *) self;
  GTask *task = g_task_new (NULL, NULL, finished_cb, job);

  if (queue == NULL)
    queue = g_thread_pool_new (work_in_thread, NULL, 1, FALSE, NULL);

  job->work = work;
  job->done = done;
  g_set_weak_pointer (&job->panel, panel);
  if (self->waiting)
    job->timeout = g_timeout_add_once (SHORT_WAIT_MS, tell_of_wait, job);
  g_application_hold (g_application_get_default ());
  g_task_set_task_data (task, job, NULL);
  g_thread_pool_push (queue, task, NULL);
}

gboolean
fd_chore_find_entry (FdChore *self, FdStoredKind kind, const char *name, GError **error)
{
  g_autofree char *path = fd_library_find_or_fail (kind, name, error);

  g_clear_pointer (&self->entry, fd_library_entry_unref);
  self->entry = path ? fd_library_entry_read (kind, path) : NULL;
  return path != NULL;
}

FdDocument *
fd_document_new_for_session (FdSession *session)
{
  const FdAnalysis *analysis = fd_session_get_analysis (session);
  FdDocument *document = g_new0 (FdDocument, 1);

  for (FdSide side = 0; side < FD_N_SIDES; side++)
    document->traces[side] = analysis->traces[side] ? fd_trace_ref (analysis->traces[side]) : NULL;
  document->query = fd_query_copy (analysis->query);
  document->view = fd_session_dup_view (session);
  return document;
}
