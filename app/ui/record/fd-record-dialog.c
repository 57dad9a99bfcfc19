/* The Record dialog: starts a recording, and shows its result in the window. */

#include "ui/record/fd-record-dialog.h"

#include "library/fd-library.h"
#include "ui/record/fd-record-form.h"
#include "ui/record/fd-record-progress.h"
#include "ui/session/fd-opening.h"

#include <glib/gi18n.h>

#define POLL_MILLISECONDS 100

typedef enum {
  STAGE_CHOOSING,
  STAGE_RECORDING,
  STAGE_ENDED,
  STAGE_IMPOSSIBLE,
} Stage;

struct _FdRecordDialog {
  AdwWindow parent_instance;

  GtkStack *pages;
  FdRecordForm *form;
  FdRecordProgress *progress;
  GtkWidget *impossible;
  GtkWidget *back_button;
  GtkButton *record_button;
  GtkWidget *stop_button;

  FdSession *session;
  FdSide side;
  gboolean is_for_bisect;
  FdRecordJob *job; /* NULL unless it is recording. */
  guint poll;
};

G_DEFINE_FINAL_TYPE (FdRecordDialog, fd_record_dialog, ADW_TYPE_WINDOW)

static void
set_stage (FdRecordDialog *self, Stage stage)
{
  GtkWidget *record = GTK_WIDGET (self->record_button);
  const struct {
    gpointer page, focus;
  } stages[] = {
    [STAGE_CHOOSING] = { self->form, self->form },
    [STAGE_RECORDING] = { self->progress, self->stop_button },
    [STAGE_ENDED] = { self->progress, record },
    [STAGE_IMPOSSIBLE] = { self->impossible, self->impossible },
  };

  gtk_stack_set_visible_child (self->pages, stages[stage].page);
  gtk_widget_set_visible (self->back_button, stage == STAGE_ENDED);
  gtk_widget_set_visible (self->stop_button, stage == STAGE_RECORDING);
  gtk_widget_set_visible (record, stage == STAGE_CHOOSING || stage == STAGE_ENDED);
  gtk_button_set_label (self->record_button, self->is_for_bisect    ? _ ("_Bisect")
                                             : stage == STAGE_ENDED ? _ ("_Record Again")
                                                                    : _ ("_Record"));
  gtk_widget_grab_focus (stages[stage].focus);

  /* A button stops being the default whenever it is hidden. */
  gtk_window_set_default_widget (GTK_WINDOW (self), record);
}

static void
open_result (FdRecordDialog *self, const char *path)
{
  const char *baseline = fd_record_form_get_baseline (self->form);

  if (self->side < FD_N_SIDES && fd_library_holds (FD_STORED_TRACE, path) &&
      (baseline == NULL || self->side == FD_BEFORE))
    fd_replace_side (self->session, self->side, (const char *const[]){ path, NULL });
  else
    fd_open_next_traces (self->session, baseline ? baseline : path, baseline ? path : NULL);
}

/* People record again after changing their code, so a first recording becomes the one to compare with. */
static void
finish (FdRecordDialog *self, FdRecordJob *job)
{
  const FdSavedRecording *saved = fd_record_job_get_saved (job);

  if (saved)
    open_result (self, saved->path);
  if (saved && self->side == FD_N_SIDES && fd_record_job_get_failure (job) == NULL && !self->is_for_bisect &&
      fd_record_form_offer_baseline (self->form, saved->path))
    fd_record_progress_add_remark (self->progress,
                                   _ ("Change your program and record again to compare with it."));
  set_stage (self, STAGE_ENDED);
}

static gboolean
poll_cb (gpointer data)
{
  FdRecordDialog *self = data;
  g_autoptr (FdDocument) rounds =
      fd_session_is_busy (self->session) ? NULL : fd_record_job_take_rounds (self->job);

  /* A recording for one side must leave the other as it is. */
  if (rounds && self->side == FD_N_SIDES)
    fd_session_preview (self->session, rounds->traces[FD_BEFORE], rounds->traces[FD_AFTER]);
  fd_record_progress_update (self->progress, self->job);
  if (!fd_record_job_is_done (self->job))
    return G_SOURCE_CONTINUE;

  g_autoptr (FdRecordJob) job = g_steal_pointer (&self->job);
  self->poll = 0;
  finish (self, job);
  return G_SOURCE_REMOVE;
}

static void
record_cb (FdRecordDialog *self)
{
  if (self->job || !fd_record_check_possible (NULL))
    return;

  FdCommitPlan commits = { 0 };
  FdRecordPlan *plan = fd_record_form_make_plan (self->form, &commits);
  if (plan == NULL) {
    fd_commit_plan_clear (&commits);
    if (gtk_stack_get_visible_child (self->pages) != GTK_WIDGET (self->form))
      set_stage (self, STAGE_CHOOSING);
    return;
  }

  self->job = fd_record_job_start (plan, &commits, fd_record_form_get_baseline (self->form));
  self->poll = g_timeout_add (POLL_MILLISECONDS, poll_cb, self);
  fd_record_progress_clear (self->progress);
  fd_record_progress_update (self->progress, self->job);
  set_stage (self, STAGE_RECORDING);
}

static void
stop_cb (FdRecordDialog *self)
{
  if (self->job)
    fd_record_job_stop (self->job);
}

static void
back_cb (FdRecordDialog *self)
{
  set_stage (self, STAGE_CHOOSING);
}

FdRecordDialog *
fd_record_dialog_new (GtkWindow *parent)
{
  FdRecordDialog *self = g_object_new (FD_TYPE_RECORD_DIALOG, "transient-for", parent, NULL);

  set_stage (self, fd_record_check_possible (NULL) ? STAGE_CHOOSING : STAGE_IMPOSSIBLE);
  return self;
}

void
fd_record_dialog_present (FdRecordDialog *self, FdSession *session, FdSide side)
{
  const FdTrace *trace = fd_session_get_trace (session, FD_BEFORE);

  g_set_object (&self->session, session);
  self->side = side;
  if (trace)
    fd_record_form_suggest (self->form, trace);
  gtk_window_present (GTK_WINDOW (self));
}

void
fd_record_dialog_present_bisect (FdRecordDialog *self, FdSession *session, const FdLibraryEntry *point,
                                 const char *older, const char *newer)
{
  if (self->job == NULL && fd_record_check_possible (NULL)) {
    g_set_object (&self->session, session);
    self->side = FD_N_SIDES;
    self->is_for_bisect = TRUE;
    gtk_window_set_title (GTK_WINDOW (self), _ ("Find the Commit"));
    fd_record_form_suggest_bisect (self->form, point, older, newer);
    set_stage (self, STAGE_CHOOSING);
  }
  gtk_window_present (GTK_WINDOW (self));
}

static void
fd_record_dialog_dispose (GObject *object)
{
  FdRecordDialog *self = FD_RECORD_DIALOG (object);

  stop_cb (self);
  g_clear_handle_id (&self->poll, g_source_remove);
  g_clear_object (&self->job);
  g_clear_object (&self->session);

  G_OBJECT_CLASS (fd_record_dialog_parent_class)->dispose (object);
}

static void
fd_record_dialog_class_init (FdRecordDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fd_record_dialog_dispose;

  g_type_ensure (FD_TYPE_RECORD_FORM);
  g_type_ensure (FD_TYPE_RECORD_PROGRESS);
  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("record/fd-record-dialog.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdRecordDialog, pages);
  gtk_widget_class_bind_template_child (widget_class, FdRecordDialog, form);
  gtk_widget_class_bind_template_child (widget_class, FdRecordDialog, progress);
  gtk_widget_class_bind_template_child (widget_class, FdRecordDialog, impossible);
  gtk_widget_class_bind_template_child (widget_class, FdRecordDialog, back_button);
  gtk_widget_class_bind_template_child (widget_class, FdRecordDialog, record_button);
  gtk_widget_class_bind_template_child (widget_class, FdRecordDialog, stop_button);
  gtk_widget_class_bind_template_callback (widget_class, back_cb);
  gtk_widget_class_bind_template_callback (widget_class, record_cb);
  gtk_widget_class_bind_template_callback (widget_class, stop_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
fd_record_dialog_init (FdRecordDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
