/* The flags that say how to record, and showing a recording in a terminal. */

#include "cli/fd-record-flags.h"

#include "base/fd-error.h"
#include "cli/fd-report-flags.h"
#include "cli/fd-terminal.h"

#include <glib/gi18n.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define NOT_GIVEN G_MININT
#define MOST_HELD_OUTPUT (8U << 10)

/* The columns on each side of an interval's zero. */
#define HALF_WIDTH 15

static struct {
  char *with, *unwind, *budget;
  int runs;
  gboolean together, is_quiet;
} flags = { .runs = NOT_GIVEN };

static const GOptionEntry entries[] = {
  { "with", 0, 0, G_OPTION_ARG_STRING, &flags.with,
    N_ ("How to record (by default, as the trace of --against was, or else as suits the program)"),
    "perf|callgrind|calls|node|java|python|cprofile|go" },
  { "unwind", 0, 0, G_OPTION_ARG_STRING, &flags.unwind,
    N_ ("How perf finds callers (by default, the first run decides)"), "auto|fp|dwarf" },
  { "runs", 0, 0, G_OPTION_ARG_INT, &flags.runs,
    N_ ("Run each program this often, and not until the verdict is certain"), "N" },
  { "budget", 0, 0, G_OPTION_ARG_STRING, &flags.budget,
    N_ ("After five rounds, go on while uncertain until this is spent (30s by default)"), "TIME" },
  { "together", 0, 0, G_OPTION_ARG_NONE, &flags.together,
    N_ ("Run both programs at once on one core, which shows far smaller changes"), NULL },
  { "quiet", 'q', 0, G_OPTION_ARG_NONE, &flags.is_quiet, N_ ("Show the program’s output only if it fails"),
    NULL },
  G_OPTION_ENTRY_NULL,
};

const FdFlagGroup fd_record_flags = { N_ ("Recording options:"), entries };

static gboolean
choose_length (FdRecordPlan *plan, GError **error)
{
  gint64 nanoseconds = 0;

  if (flags.runs != NOT_GIVEN && flags.budget)
    return fd_fail (error, FD_ERROR_USAGE, _ ("choose either --runs or --budget"));
  if (flags.runs != NOT_GIVEN && (flags.runs < 1 || flags.runs > FD_MAX_RUNS))
    return fd_fail (error, FD_ERROR_USAGE, _ ("--runs must be from 1 to %d"), FD_MAX_RUNS);
  if (flags.budget && !fd_parse_time (flags.budget, &nanoseconds, error))
    return FALSE;

  plan->n_runs = (guint) MAX (flags.runs, 0);
  plan->budget = flags.budget ? MAX (nanoseconds / FD_NS_PER_US, 1) : 0;
  return TRUE;
}

/* A script that gives --unwind means perf, whatever its program. */
static gboolean
choose_profiler (FdRecordPlan *plan, GError **error)
{
  const FdTrace *baseline = plan->baseline;
  const char *format = baseline ? fd_trace_get_run (baseline, 0)->format : NULL;
  const FdProfiler *earlier = baseline ? fd_profiler_for_trace (&baseline->provenance, format) : NULL;
  g_autofree char *ids = fd_list_profiler_ids ();

  if (flags.with || earlier)
    plan->profiler = flags.with ? fd_profiler_for_id (flags.with) : earlier;
  else if (flags.unwind == NULL)
    plan->profiler = fd_profiler_for_commands (plan->commands, format);
  if (plan->profiler == NULL)
    return fd_fail (error, FD_ERROR_USAGE, _ ("--with must be one of %s"), ids);
  return baseline == NULL ||
         fd_profiler_check_comparable (plan->profiler, &baseline->provenance, format, error);
}

static gboolean
choose_unwinding (FdRecordPlan *plan, GError **error)
{
  if (plan->baseline)
    fd_unwinding_parse (plan->baseline->provenance.unwinding, &plan->unwinding);
  if (flags.unwind == NULL)
    return TRUE;
  if (!plan->profiler->unwinds)
    return fd_fail (error, FD_ERROR_USAGE, _ ("--unwind is only for perf"));
  return fd_unwinding_parse (flags.unwind, &plan->unwinding) ||
         fd_fail (error, FD_ERROR_USAGE, _ ("--unwind must be auto, fp or dwarf"));
}

/* A pipe or a terminal could not give every run the same input. */
static gboolean
can_repeat_input (void)
{
  struct stat input;

  return fstat (STDIN_FILENO, &input) == 0 && S_ISREG (input.st_mode);
}

FdRecordPlan *
fd_plan_from_flags (const FdInvocation *invocation, FdTrace *baseline, GError **error)
{
  g_autoptr (FdRecordPlan) plan = fd_record_plan_new ();

  fd_query_free (plan->query);
  plan->query = fd_query_copy (invocation->request->query);
  plan->baseline = baseline;
  plan->limit = fd_get_limit ();
  plan->together = flags.together;
  plan->repeats_input = can_repeat_input ();

  /* The query's --run chooses what a chart shows, so here it can only be a slip. */
  if (plan->query->sides[FD_BEFORE].run != 0) {
    fd_fail (error, FD_ERROR_USAGE, _ ("write --runs for the number of runs"));
    return NULL;
  }
  return choose_length (plan, error) ? g_steal_pointer (&plan) : NULL;
}

gboolean
fd_choose_profiler_aloud (FdRecordPlan *plan, GError **error)
{
  if (!choose_profiler (plan, error) || !choose_unwinding (plan, error))
    return FALSE;
  if (flags.with == NULL && plan->profiler->suits) {
    g_autofree char *choice =
        g_strdup_printf (_ ("Recording with %s (--with %s)."), _ (plan->profiler->name), plan->profiler->id);

    fd_terminal_tell (choice);
  }
  return TRUE;
}

/* What is shown on standard error. Standard output is for the report alone. */
typedef struct {
  GString *held; /* With --quiet: the end of this run's output. */
  double reach;  /* The growth at either end of the intervals' axis; 0 before the first. */
} Console;

static void
show_run (const char *status, double fraction_done, gpointer data)
{
  const Console *self = data;

  g_string_truncate (self->held, 0);
  if (isatty (STDERR_FILENO) && self->reach == 0)
    fd_terminal_tell (status);
}

static long
column_of (const Console *self, double growth)
{
  return lround (HALF_WIDTH * fmax (-1, fmin (growth / self->reach, 1)));
}

/* The lines share an axis, so one below the other they show the interval narrowing. */
static void
show_round (const FdRecording *recording, gpointer data)
{
  Console *self = data;
  g_autofree char *estimate = isatty (STDERR_FILENO) ? fd_recording_describe_estimate (recording) : NULL;

  if (estimate == NULL)
    return;

  const FdVerdict *verdict = recording->analysis->verdict;
  if (self->reach == 0)
    self->reach = fmax (verdict->whole.high, -verdict->whole.low);

  for (long column = -HALF_WIDTH; column <= HALF_WIDTH; column++) {
    gboolean is_within =
        column >= column_of (self, verdict->whole.low) && column <= column_of (self, verdict->whole.high);
    const char *line = column == 0 ? (is_within ? "┼" : "│") : (is_within ? "─" : " ");

    g_printerr ("%s", column == column_of (self, verdict->whole.growth) ? "●" : line);
  }
  g_printerr ("  %s\n", estimate);
}

static void
show_remark (const char *sentence, gpointer data)
{
  fd_terminal_tell (sentence);
}

const FdRecordWatcher fd_remarks_aloud = { .remark = show_remark };

static void
show_output (FdSpan bytes, gpointer data)
{
  const Console *self = data;

  if (flags.is_quiet)
    fd_output_keep_end (self->held, bytes, MOST_HELD_OUTPUT);
  else
    (void) fwrite (bytes.data, 1, bytes.length, stderr);
}

FdDocument *
fd_record_aloud (const FdRecordPlan *plan, const FdCommitPlan *commits, GCancellable *cancellable,
                 GError **error)
{
  g_autoptr (GString) held = g_string_new (NULL);
  g_autoptr (FdSavedRecording) saved = NULL;
  Console console = { held, 0 };
  FdRecordWatcher watcher = { show_run, show_round, show_remark, show_output, &console };
  FdDocument *document = fd_record_and_save (plan, commits, &watcher, cancellable, &saved, error);

  if (document == NULL && !g_cancellable_is_cancelled (cancellable))
    (void) fwrite (held->str, 1, held->len, stderr);
  if (saved)
    fd_terminal_tell (saved->summary);
  return document;
}
