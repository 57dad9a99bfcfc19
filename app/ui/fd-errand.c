#include "ui/fd-errand.h"

#include "ui/fd-toast.h"

#define SHORT_WAIT_MS 500

typedef struct {
  FdErrand errand;
  FdPanel *panel;  /* Weak. */
  AdwToast *toast; /* Weak. */
  guint timeout;
} Job;

static void
job_free (Job *job)
{
  job->errand.free_data (job->errand.data);
  g_clear_weak_pointer (&job->panel);
  g_clear_weak_pointer (&job->toast);
  g_clear_handle_id (&job->timeout, g_source_remove);
  g_free (job);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Job, job_free)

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
    g_set_weak_pointer (&job->toast, fd_toast_for (job->panel, 0, job->errand.waiting));
    adw_toast_set_custom_title (job->toast, spinning_title_new (job->errand.waiting));
  }
}

static void
work_in_thread (gpointer data, gpointer unused)
{
  g_autoptr (GTask) task = data;
  const Job *job = g_task_get_task_data (task);
  GError *error = NULL;

  if (job->errand.work (job->errand.data, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
finished_cb (GObject *unused, GAsyncResult *result, gpointer data)
{
  g_autoptr (Job) job = data;
  g_autoptr (GError) error = NULL;

  g_application_release (g_application_get_default ());
  if (!has_window (job))
    return;

  fd_toast_withdraw (job->panel, job->toast);
  if (g_task_propagate_boolean (G_TASK (result), &error))
    job->errand.done (job->errand.data, job->panel);
  else
    fd_session_set_error (fd_panel_get_session (job->panel), error);
}

void
fd_errand_start (gpointer panel, FdErrand errand)
{
  static GThreadPool *queue;
  Job *job = g_new0 (Job, 1);
  GTask *task = g_task_new (NULL, NULL, finished_cb, job);

  if (queue == NULL)
    queue = g_thread_pool_new (work_in_thread, NULL, 1, FALSE, NULL);
  job->errand = errand;
  g_set_weak_pointer (&job->panel, panel);
  if (errand.waiting)
    job->timeout = g_timeout_add_once (SHORT_WAIT_MS, tell_of_wait, job);
  g_application_hold (g_application_get_default ());
  g_task_set_task_data (task, job, NULL);
  g_thread_pool_push (queue, task, NULL);
}
