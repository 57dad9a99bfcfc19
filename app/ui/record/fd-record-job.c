/* Carries out a plan on a thread of its own. */

#include "ui/record/fd-record-job.h"

#include "base/fd-error.h"
#include "base/fd-text.h"
#include "history/fd-bisect.h"
#include "open/fd-open-path.h"
#include "record/fd-stop-signals.h"
#include "ui/fd-job.h"

#include <glib/gi18n.h>

#define MOST_WAITING_OUTPUT (32U << 10)

struct _FdRecordJob {
  GObject parent_instance;

  FdRecordPlan *plan;
  FdCommitPlan commits;
  char *baseline;
  GCancellable *cancellable;
  FdStopSignals *signals;
  gboolean is_done;

  /* The worker's alone until the job is done. */
  FdSavedRecording *saved;
  GError *failure;
  char *answer;

  GMutex lock; /* Guards the rest. */
  char *status;
  double fraction;
  GString *output;
  GArray *intervals;
  char *estimate;
  FdDocument *rounds;
};

G_DEFINE_FINAL_TYPE (FdRecordJob, fd_record_job, G_TYPE_OBJECT)

/* Takes `status`. A line that the last run left open ends here. */
static void
set_status (FdRecordJob *self, char *status, double fraction)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  g_free (self->status);
  self->status = status;
  self->fraction = fraction;
  if (self->output->len > 0 && self->output->str[self->output->len - 1] != '\n')
    g_string_append_c (self->output, '\n');
}

static void
run_started_cb (const char *status, double fraction, gpointer self)
{
  set_status (self, g_strdup (status), fraction);
}

static void
round_ended_cb (const FdRecording *recording, gpointer data)
{
  FdRecordJob *self = data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  g_clear_pointer (&self->rounds, fd_document_free);
  self->rounds = fd_recording_dup_document (recording);
  g_free (self->estimate);
  self->estimate = fd_recording_describe_estimate (recording);
  if (self->estimate) {
    const FdVerdict *verdict = recording->analysis->verdict;

    g_array_append_vals (self->intervals,
                         &(FdInterval){ verdict->whole.low, verdict->whole.growth, verdict->whole.high }, 1);
  }
}

static void
output_cb (FdSpan bytes, gpointer data)
{
  FdRecordJob *self = data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  fd_output_keep_end (self->output, bytes, MOST_WAITING_OUTPUT);
}

static void
remark_cb (const char *sentence, gpointer self)
{
  g_autofree char *line = g_strconcat ("flamediff: ", sentence, "\n", NULL);

  output_cb (fd_span (line), self);
}

static void
set_estimate (FdRecordJob *self, const char *text)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  g_free (self->estimate);
  self->estimate = text ? fd_text_printable (text) : NULL;
}

/* The last step stays in sight, where a recording has its estimate. */
static void
step_cb (const char *sentence, gpointer self)
{
  remark_cb (sentence, self);
  set_estimate (self, sentence);
}

/* Its rounds are of ever other commits, so they are not shown. */
static void
bisect (FdRecordJob *self)
{
  FdBisectPlan plan = { self->plan, self->commits.build, self->commits.since, self->commits.until, NULL };
  FdRecordWatcher watcher = { run_started_cb, NULL, step_cb, output_cb, self };
  g_autoptr (FdBisection) result = fd_bisect (&plan, &watcher, self->cancellable, &self->failure);

  set_estimate (self, NULL);
  if (result && result->commit) {
    g_autofree char *subject = fd_text_printable (result->subject ? result->subject : "");

    self->answer = g_strdup_printf ("%.7s %s", result->commit, subject);
    self->saved = g_steal_pointer (&result->saved);
  } else if (result) {
    g_autofree char *candidates = g_strjoinv ("\n", result->candidates);

    self->answer = g_strdup (_ ("No Commit Can Be Named"));
    fd_fail (&self->failure, FD_ERROR_FAILED, "%s\n%s", result->doubt, candidates);
  }
}

static void
record (FdJob *job)
{
  FdRecordJob *self = job->data;
  g_autoptr (GMainContext) context = g_main_context_new ();
  g_autoptr (GMainContextPusher) pusher = g_main_context_pusher_new (context);
  FdRecordWatcher watcher = { run_started_cb, round_ended_cb, remark_cb, output_cb, self };

  if (self->baseline &&
      !(self->plan->baseline = fd_trace_open_path (self->baseline, &(FdOpenOptions){ 0 }, &self->failure)))
    return;

  if (fd_record_job_is_bisect (self)) {
    bisect (self);
    return;
  }

  FdDocument *sides = fd_record_and_save (self->plan, &self->commits, &watcher, self->cancellable,
                                          &self->saved, &self->failure);
  g_clear_pointer (&sides, fd_document_free);
}

static void
recorded_cb (gpointer self, FdJob *job)
{
  g_autoptr (FdStopSignals) signals = g_steal_pointer (&FD_RECORD_JOB (self)->signals);
  GApplication *application = g_application_get_default ();

  FD_RECORD_JOB (self)->is_done = TRUE;
  if (fd_stop_signals_have_come (signals))
    g_action_group_activate_action (G_ACTION_GROUP (application), "quit", NULL);
  g_application_release (application);
}

FdRecordJob *
fd_record_job_start (FdRecordPlan *plan, const FdCommitPlan *commits, const char *baseline)
{
  static const FdJobKind recording = { .work = record, .done = recorded_cb };
  FdRecordJob *self = g_object_new (FD_TYPE_RECORD_JOB, NULL);

  self->plan = plan;
  self->commits = *commits;
  self->baseline = g_strdup (baseline);
  self->signals = fd_stop_signals_catch (self->cancellable);
  g_application_hold (g_application_get_default ());
  fd_job_start (NULL, self, &recording, self);
  return self;
}

void
fd_record_job_stop (FdRecordJob *self)
{
  g_cancellable_cancel (self->cancellable);
}

char *
fd_record_job_dup_status (FdRecordJob *self, double *fraction)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  *fraction = self->fraction;
  return g_strdup (g_cancellable_is_cancelled (self->cancellable) ? _ ("Stopping…") : self->status);
}

GArray *
fd_record_job_dup_intervals (FdRecordJob *self, char **estimate)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  *estimate = g_strdup (self->estimate);
  return g_array_copy (self->intervals);
}

FdDocument *
fd_record_job_take_rounds (FdRecordJob *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return g_steal_pointer (&self->rounds);
}

GBytes *
fd_record_job_take_output (FdRecordJob *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  const char *last = memrchr (self->output->str, '\n', self->output->len);
  gssize length = last ? last + 1 - self->output->str : 0;
  GBytes *lines = g_bytes_new (self->output->str, (gsize) length);

  g_string_erase (self->output, 0, length);
  return lines;
}

gboolean
fd_record_job_is_bisect (FdRecordJob *self)
{
  return self->commits.until != NULL;
}

gboolean
fd_record_job_is_done (FdRecordJob *self)
{
  return self->is_done;
}

const FdSavedRecording *
fd_record_job_get_saved (FdRecordJob *self)
{
  return self->saved;
}

const GError *
fd_record_job_get_failure (FdRecordJob *self)
{
  return self->failure;
}

const char *
fd_record_job_get_answer (FdRecordJob *self)
{
  return self->answer;
}

static void
fd_record_job_finalize (GObject *object)
{
  FdRecordJob *self = FD_RECORD_JOB (object);

  fd_record_plan_free (self->plan);
  fd_commit_plan_clear (&self->commits);
  g_free (self->answer);
  g_object_unref (self->cancellable);
  g_clear_pointer (&self->saved, fd_saved_recording_free);
  g_clear_error (&self->failure);
  g_mutex_clear (&self->lock);
  g_free (self->status);
  g_string_free (self->output, TRUE);
  g_free (self->baseline);
  g_array_unref (self->intervals);
  g_free (self->estimate);
  g_clear_pointer (&self->rounds, fd_document_free);

  G_OBJECT_CLASS (fd_record_job_parent_class)->finalize (object);
}

static void
fd_record_job_class_init (FdRecordJobClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fd_record_job_finalize;
}

static void
fd_record_job_init (FdRecordJob *self)
{
  self->cancellable = g_cancellable_new ();
  self->status = g_strdup (_ ("Starting…"));
  self->output = g_string_new (NULL);
  self->intervals = g_array_new (FALSE, FALSE, sizeof (FdInterval));
  g_mutex_init (&self->lock);
}
