/* Work on another thread, whose outcome comes back to the main one. All of the window's is done this way. */

#include "ui/fd-job.h"

#include "ui/fd-toast.h"

#include <glib/gi18n.h>

#define TICK_MS 100
#define TICKS_BEFORE_TELLING 5

typedef struct {
  FdJob job;
  const FdJobKind *kind;
  GObject *owner;
  FdJob **slot;
  gboolean is_abandoned;
  guint timer;
  guint n_ticks;
  AdwToast *toast;
  GtkProgressBar *bar; /* The toast's. */
} Job;

static gboolean
is_wanted (const Job *self)
{
  return !self->is_abandoned &&
         !(GTK_IS_WIDGET (self->owner) && !gtk_widget_get_root (GTK_WIDGET (self->owner)));
}

static void
tell_of_wait (Job *self)
{
  GtkWidget *title = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);

  self->bar = g_object_new (GTK_TYPE_PROGRESS_BAR, "valign", GTK_ALIGN_CENTER, NULL);
  self->toast = g_object_ref (fd_toast_for (self->owner, 0, _ (self->kind->title)));
  gtk_box_append (GTK_BOX (title), gtk_label_new (_ (self->kind->title)));
  gtk_box_append (GTK_BOX (title), GTK_WIDGET (self->bar));
  gtk_widget_add_css_class (title, "heading");
  adw_toast_set_custom_title (self->toast, title);
  adw_toast_set_button_label (self->toast, self->kind->can_cancel ? _ ("_Cancel") : NULL);
  g_signal_connect_object (self->toast, "button-clicked", G_CALLBACK (g_cancellable_cancel),
                           fd_progress_get_cancellable (self->job.progress), G_CONNECT_SWAPPED);
}

static gboolean
tick_cb (gpointer data)
{
  Job *self = data;
  double fraction = fd_progress_get_fraction (self->job.progress);

  if (++self->n_ticks == TICKS_BEFORE_TELLING && is_wanted (self))
    tell_of_wait (self);
  if (self->bar && fraction > 0 && fraction < 1)
    gtk_progress_bar_set_fraction (self->bar, fraction);
  else if (self->bar)
    gtk_progress_bar_pulse (self->bar);
  return G_SOURCE_CONTINUE;
}

static void
job_free (gpointer data)
{
  Job *self = data;

  if (self->kind->free_data && self->job.data)
    self->kind->free_data (self->job.data);
  if (self->kind->free_result && self->job.result)
    self->kind->free_result (self->job.result);
  g_clear_error (&self->job.error);
  fd_progress_free (self->job.progress);
  g_clear_handle_id (&self->timer, g_source_remove);
  g_clear_object (&self->toast);
  if (self->kind->writes)
    g_application_release (g_application_get_default ());
  g_clear_object (&self->owner); /* Last, since the kind may be a part of it. */
  g_free (self);
}

static gboolean
finish_cb (gpointer data)
{
  Job *self = data;

  if (self->slot && !self->is_abandoned)
    *self->slot = NULL;
  if (is_wanted (self) && self->toast)
    fd_toast_withdraw (self->owner, self->toast);
  if (is_wanted (self) && self->kind->done)
    self->kind->done (self->owner, &self->job);
  job_free (self);
  return G_SOURCE_REMOVE;
}

static void
work_in_thread (gpointer data, gpointer unused)
{
  Job *self = data;

  self->kind->work (&self->job);
  g_idle_add_full (G_PRIORITY_DEFAULT, finish_cb, self, NULL);
}

void
fd_job_start (FdJob **slot, gpointer owner, const FdJobKind *kind, gpointer data)
{
  static GThreadPool *pools[2];
  GThreadPool **pool = &pools[kind->writes];
  Job *self = g_new (Job, 1);

  *self = (Job){ .job = { .data = data, .progress = fd_progress_new () }, .kind = kind, .slot = slot };
  g_set_object (&self->owner, owner);
  if (slot) {
    fd_job_abandon (slot);
    *slot = &self->job;
  }
  if (kind->title)
    self->timer = g_timeout_add (TICK_MS, tick_cb, self);
  if (kind->writes)
    g_application_hold (g_application_get_default ());
  if (*pool == NULL)
    *pool = g_thread_pool_new (work_in_thread, NULL, kind->writes ? 1 : -1, FALSE, NULL);
  g_thread_pool_push (*pool, self, NULL);
}

void
fd_job_abandon (FdJob **slot)
{
  Job *self = (Job *) g_steal_pointer (slot);

  if (self) {
    self->is_abandoned = TRUE;
    g_cancellable_cancel (fd_progress_get_cancellable (self->job.progress));
  }
}
