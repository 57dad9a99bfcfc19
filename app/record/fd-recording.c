/* Records one round after another, until the verdict is certain or the plan says that it is enough. */

#include "record/fd-recording.h"

#include "base/fd-file-system.h"
#include "base/fd-text.h"
#include "code/fd-traced-code.h"
#include "open/fd-originals.h"
#include "record/fd-command-line.h"
#include "record/fd-round.h"
#include "store/fd-derived-trace.h"

#include <glib/gi18n.h>
#include <math.h>

#define LONGEST_COMMAND 60

/* A program that keeps so many processors busy behaves differently on one. */
#define MANY_CORES 1.5

typedef struct {
  FdRecording recording;
  const FdRecordPlan *plan;
  FdRecordWatcher watcher;
  char *id;
  char *scratch;
  guint n_tried; /* With the rounds that do not count. */
  gint64 start;
  GTimeSpan last_round; /* How long it took, with reading and judging. */
} Private;

#define PRIVATE(self) ((Private *) (self))

/* 0 if the number of rounds is fixed. */
static GTimeSpan
get_budget (const FdRecordPlan *plan)
{
  gboolean is_comparison = plan->commands[FD_AFTER] || plan->baseline;

  if (plan->n_runs > 0 || plan->profiler->measure == FD_PROFILES_COUNTS)
    return 0;
  return plan->budget == 0 && is_comparison ? FD_USUAL_BUDGET : plan->budget;
}

static guint
count_least_rounds (const FdRecordPlan *plan)
{
  return plan->n_runs > 0 ? plan->n_runs : fd_profiler_count_least_runs (plan->profiler);
}

/* Whoever runs first fills the caches for the other. Running together also needs a look at each side alone.
 */
static gboolean
is_warming_up (const Private *self)
{
  const FdRecordPlan *plan = self->plan;

  return self->n_tried == 0 && !plan->settings.is_settled &&
         (plan->together || (plan->commands[FD_AFTER] && get_budget (plan) > 0));
}

void
fd_record_watcher_remark (const FdRecordWatcher *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *sentence = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  if (self->remark)
    self->remark (sentence, self->data);
}

static char *
describe_run (const Private *self, const char *what)
{
  guint number = self->recording.n_rounds + 1;

  if (is_warming_up (self))
    return g_strdup_printf (_ ("Warming up: %s"), what);
  if (get_budget (self->plan) > 0)
    return g_strdup_printf (_ ("Run %u: %s"), number, what);
  return g_strdup_printf (_ ("Run %u of %u: %s"), number, count_least_rounds (self->plan), what);
}

static void
run_started_cb (FdSide side, gpointer data)
{
  const Private *self = data;
  g_autofree char *command = fd_command_line_join ((const char *const *) self->plan->commands[side]);
  g_autofree char *shown = fd_text_abridge (command, LONGEST_COMMAND);
  g_autofree char *status = describe_run (
      self, self->plan->together && !is_warming_up (self) ? _ ("both programs together") : shown);
  double of_rounds = (double) self->recording.n_rounds / count_least_rounds (self->plan);
  double of_budget =
      (double) (g_get_monotonic_time () - self->start) / (double) MAX (get_budget (self->plan), 1);

  if (self->watcher.run_started)
    self->watcher.run_started (status, fmin (fmin (of_rounds, of_budget), 1), self->watcher.data);
}

static void
output_cb (FdSpan bytes, gpointer data)
{
  const Private *self = data;

  if (self->watcher.output)
    self->watcher.output (bytes, self->watcher.data);
}

static FdTrace *
new_trace (const Private *self, const FdRound *round, FdSide side)
{
  const FdRecordPlan *plan = self->plan;
  g_autofree char *name = fd_record_plan_name_side (plan, side);
  FdTrace *trace = fd_trace_new (name);
  FdUnwinding unwinding =
      round->settings->unwinding == FD_UNWIND_DWARF ? FD_UNWIND_DWARF : FD_UNWIND_FRAME_POINTERS;

  trace->provenance.date = trace->provenance.recorded = g_get_real_time ();
  trace->provenance.command = g_strdupv (plan->commands[side]);
  trace->provenance.folder = g_strdup (fd_record_plan_get_folder (plan, side));
  trace->provenance.profiler = g_strdup (plan->profiler->id);
  trace->provenance.unwinding = plan->profiler->unwinds ? g_strdup (fd_unwinding_id (unwinding)) : NULL;
  trace->provenance.rate = round->settings->rate;
  trace->provenance.recording = g_strdup (self->id);
  trace->provenance.together = round->together;
  return trace;
}

/* A round that does not count stands until the next is there, so that there is something to show. */
static void
keep_run (Private *self, const FdRound *round, FdSide side)
{
  g_autoptr (FdTrace) old = self->recording.traces[side];
  gboolean is_first = self->recording.n_rounds == 0;
  FdTrace *trace = is_first ? new_trace (self, round, side) : fd_trace_new_renamed (old, old->name);

  fd_trace_add_run (trace, round->runs[side]);
  if (self->plan->profiler->measure != FD_PROFILES_COUNTS)
    g_array_append_val (trace->usage, round->usage[side]);
  if (is_first)
    fd_trace_find_commit (trace);
  fd_trace_find_originals (trace);
  self->recording.traces[side] = trace;
}

/* Returns whether the round counts. */
static gboolean
learn_from (Private *self, const FdRound *round)
{
  const FdRecordPlan *plan = self->plan;
  FdProfilerSettings *settings = &self->recording.settings;
  const FdUsage *busier = &round->usage[round->usage[FD_AFTER].cpu > round->usage[FD_BEFORE].cpu];

  if (plan->together && !round->together && busier->cpu > MANY_CORES * busier->elapsed)
    fd_record_watcher_remark (
        &self->watcher, "%s",
        _ ("The program uses several cores. Together on one, its threads never contend, so that cost is not measured."));
  if (is_warming_up (self))
    settings->cpu_time = busier->cpu;

  const char *change = !settings->is_settled && plan->profiler->tune
                           ? plan->profiler->tune (settings, round->runs, fd_record_plan_count_sides (plan))
                           : NULL;
  settings->is_settled = change == NULL;
  if (change)
    fd_record_watcher_remark (&self->watcher, "%s", change);
  return change == NULL && !is_warming_up (self);
}

FdDocument *
fd_recording_dup_document (const FdRecording *self)
{
  const FdRecordPlan *plan = PRIVATE (self)->plan;
  FdDocument *document =
      fd_document_new_for_trace (fd_trace_ref (plan->baseline ? plan->baseline : self->traces[FD_BEFORE]));
  FdTrace *after = self->traces[plan->baseline ? FD_BEFORE : FD_AFTER];

  document->traces[FD_AFTER] = after ? fd_trace_ref (after) : NULL;
  fd_query_free (document->query);
  document->query = fd_query_copy (plan->query);
  return document;
}

static void
judge (FdRecording *self, const FdRecordPlan *plan)
{
  g_autoptr (FdDocument) document = fd_recording_dup_document (self);
  FdTrace **traces = document->traces;

  g_clear_pointer (&self->analysis, fd_analysis_unref);
  if (traces[FD_AFTER])
    self->analysis = fd_analysis_new (traces[FD_BEFORE], traces[FD_AFTER], plan->query, NULL, NULL, NULL);
  self->is_certain = self->analysis && fd_verdict_is_certain (self->analysis->verdict, plan->limit);
}

static void
set_failure (Private *self, GError *failure)
{
  g_autofree char *message = failure->message;

  failure->message = describe_run (self, message);
  self->recording.failure = failure;
}

gboolean
fd_recording_add_round (FdRecording *recording, GCancellable *cancellable)
{
  Private *self = PRIVATE (recording);
  const FdRecordPlan *plan = self->plan;
  gint64 start = g_get_monotonic_time ();
  g_auto (FdRound) round = { .plan = plan,
                             .settings = &recording->settings,
                             .folder = self->scratch,
                             .number = self->n_tried,
                             .together = plan->together && !is_warming_up (self),
                             .run_started = run_started_cb,
                             .output = output_cb,
                             .data = self };
  GError *failure = NULL;

  if (recording->failure)
    return FALSE;
  if (!fd_round_run (&round, cancellable, &failure)) {
    set_failure (self, failure);
    return FALSE;
  }

  for (FdSide side = 0; side < fd_record_plan_count_sides (plan); side++)
    keep_run (self, &round, side);
  recording->n_rounds += learn_from (self, &round) ? 1 : 0;
  self->n_tried++;
  judge (recording, plan);
  self->last_round = g_get_monotonic_time () - start;
  if (self->watcher.round_ended)
    self->watcher.round_ended (recording, self->watcher.data);
  return TRUE;
}

gboolean
fd_recording_may_go_on (const FdRecording *self)
{
  const Private *private = PRIVATE (self);
  const FdRecordPlan *plan = private->plan;
  gboolean has_no_verdict = (plan->commands[FD_AFTER] || plan->baseline) && self->analysis == NULL;

  if (self->failure || self->n_rounds < count_least_rounds (plan))
    return self->failure == NULL;
  return !has_no_verdict && self->n_rounds < FD_MAX_RUNS &&
         g_get_monotonic_time () + private->last_round < private->start + get_budget (plan);
}

gboolean
fd_recording_wants_more (const FdRecording *self)
{
  return fd_recording_may_go_on (self) &&
         (!self->is_certain || self->n_rounds < count_least_rounds (PRIVATE (self)->plan));
}

FdRecording *
fd_recording_new (const FdRecordPlan *plan, const FdRecordWatcher *watcher)
{
  Private *self = g_new (Private, 1);

  *self = (Private){ .recording.settings = plan->settings,
                     .plan = plan,
                     .watcher = *watcher,
                     .id = fd_provenance_new_recording (),
                     .start = g_get_monotonic_time () };
  if (!plan->settings.is_settled)
    self->recording.settings =
        (FdProfilerSettings){ .unwinding = plan->unwinding,
                              .given_rate = plan->baseline ? plan->baseline->provenance.rate : 0 };

  GError **error = &self->recording.failure;
  g_autofree char *scratch =
      fd_record_plan_check (plan, error) ? g_dir_make_tmp ("flamediff-XXXXXX", error) : NULL;

  /* TMPDIR may be relative, and the program runs elsewhere. */
  self->scratch = scratch ? g_canonicalize_filename (scratch, NULL) : NULL;
  return &self->recording;
}

void
fd_recording_finish (FdRecording *self, GCancellable *cancellable)
{
  while (fd_recording_wants_more (self))
    fd_recording_add_round (self, cancellable);
}

char *
fd_recording_describe_estimate (const FdRecording *self)
{
  const FdVerdict *verdict = self->analysis ? self->analysis->verdict : NULL;

  if (verdict == NULL || verdict->is_provisional || verdict->is_exact ||
      verdict->doubt >= FD_DOUBT_EVENTS_DIFFER)
    return NULL;

  g_autofree char *growth = fd_format_growth (1, 1 + verdict->whole.growth);
  g_autofree char *low = fd_format_growth (1, 1 + verdict->whole.low);
  g_autofree char *high = fd_format_growth (1, 1 + verdict->whole.high);
  return g_strdup_printf (_ ("Round %u: total %s (%s to %s)"), self->n_rounds, growth, low, high);
}

void
fd_recording_free (FdRecording *self)
{
  if (PRIVATE (self)->scratch)
    fd_remove_folder (PRIVATE (self)->scratch);
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    g_clear_pointer (&self->traces[side], fd_trace_unref);
  g_clear_pointer (&self->analysis, fd_analysis_unref);
  g_clear_error (&self->failure);
  g_free (PRIVATE (self)->scratch);
  g_free (PRIVATE (self)->id);
  g_free (self);
}
