/* Turns the flags of `record` into a plan. */

#include "cli/fd-record-flags.h"

#include "analysis/fd-metric-choice.h"
#include "base/fd-error.h"
#include "cli/fd-export-flags.h"
#include "open/fd-open.h"

#include <glib/gi18n.h>
#include <sys/stat.h>
#include <unistd.h>

#define NOT_GIVEN G_MININT

static struct {
  char *with, *unwind, *against, *name, *file;
  int runs;
  gboolean force, is_quiet, with_originals;
} given = { .runs = NOT_GIVEN };

const GOptionEntry fd_record_entries[] = {
  { "with", 0, 0, G_OPTION_ARG_STRING, &given.with,
    N_ ("How to record (by default, as the trace of --against was, or else perf)"), "perf|callgrind|calls" },
  { "unwind", 0, 0, G_OPTION_ARG_STRING, &given.unwind,
    N_ ("How perf finds callers: by frame pointers (the default) or DWARF"), "fp|dwarf" },
  { "runs", 0, 0, G_OPTION_ARG_INT, &given.runs,
    N_ ("Run each program this often (5 by default; 1 with callgrind)"), "N" },
  { "quiet", 'q', 0, G_OPTION_ARG_NONE, &given.is_quiet, N_ ("Show the program’s output only if it fails"),
    NULL },
  { "dst", 0, 0, G_OPTION_ARG_FILENAME, &given.name, N_ ("Save under this name"), "NAME" },
  { "force", 0, 0, G_OPTION_ARG_NONE, &given.force, N_ ("Replace what has that name"), NULL },
  { "output", 'o', 0, G_OPTION_ARG_FILENAME, &given.file,
    N_ ("Save to this .flametrace file instead; with --vs, a .flamediff file"), "FILE" },
  FD_ORIGINALS_FLAG (&given.with_originals),
  { "against", 0, 0, G_OPTION_ARG_FILENAME, &given.against, N_ ("Report what changed since this trace"),
    "TRACE" },
  G_OPTION_ENTRY_NULL,
};

static GStrv
take_command (GStrv *arguments)
{
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();

  for (; **arguments && !g_str_equal (**arguments, FD_VERSUS); (*arguments)++)
    g_strv_builder_add (words, **arguments);
  return g_strv_builder_end (words);
}

static gboolean
take_commands (FdInvocation *invocation, FdRecordPlan *plan, GError **error)
{
  GStrv rest = invocation->arguments;

  plan->commands[FD_BEFORE] = take_command (&rest);
  if (plan->commands[FD_BEFORE][0] == NULL)
    return fd_invocation_fail_usage (invocation, _ ("give a program to record"), error);
  if (*rest++ == NULL)
    return TRUE;

  plan->commands[FD_AFTER] = take_command (&rest);
  return (plan->commands[FD_AFTER][0] && *rest == NULL) ||
         fd_invocation_fail_usage (invocation, _ ("put one --vs between two programs"), error);
}

static gboolean
check_combination (const FdRecordFlags *self, GError **error)
{
  const FdRecordPlan *plan = self->plan;
  gboolean has_report = given.against || plan->commands[FD_AFTER];

  if (plan->name && plan->file)
    return fd_fail (error, FD_ERROR_USAGE, _ ("choose either --dst or -o"));
  if (given.against && plan->commands[FD_AFTER])
    return fd_fail (error, FD_ERROR_USAGE, _ ("choose either --against or --vs"));
  if (!has_report && fd_has_report_flags ())
    return fd_fail (error, FD_ERROR_USAGE, _ ("there is no report without --against or --vs"));
  if (given.runs != NOT_GIVEN && (given.runs < 1 || given.runs > FD_MAX_RUNS))
    return fd_fail (error, FD_ERROR_USAGE, _ ("--runs must be from 1 to %d"), FD_MAX_RUNS);
  return TRUE;
}

static gboolean
choose_profiler (const FdTrace *baseline, FdRecordPlan *plan, GError **error)
{
  const char *format = baseline ? fd_trace_get_run (baseline, 0)->format : NULL;

  if (given.with)
    plan->profiler = fd_profiler_for_id (given.with);
  else if (fd_profiler_for_format (format))
    plan->profiler = fd_profiler_for_format (format);
  if (plan->profiler == NULL)
    return fd_fail (error, FD_ERROR_USAGE, _ ("--with must be perf, callgrind or calls"));

  plan->n_runs = given.runs != NOT_GIVEN ? (guint) given.runs : plan->profiler->default_runs;
  return fd_profiler_check_comparable (plan->profiler, format, error);
}

static gboolean
choose_unwinding (const char *unwind, const FdTrace *baseline, FdRecordPlan *plan, GError **error)
{
  if (baseline)
    fd_unwinding_parse (baseline->provenance.unwinding, &plan->unwinding);
  if (unwind == NULL)
    return TRUE;
  if (!plan->profiler->unwinds)
    return fd_fail (error, FD_ERROR_USAGE, _ ("--unwind is only for perf"));
  return fd_unwinding_parse (unwind, &plan->unwinding) ||
         fd_fail (error, FD_ERROR_USAGE, _ ("--unwind must be fp or dwarf"));
}

/* A pipe or a terminal could not give every run the same input. */
static gboolean
can_repeat_input (void)
{
  struct stat input;

  return g_strcmp0 (given.against, "-") != 0 && fstat (STDIN_FILENO, &input) == 0 && S_ISREG (input.st_mode);
}

static gboolean
load_baseline (FdRecordFlags *self, const char *source, const FdRequest *request, GError **error)
{
  const FdQuery *query = request->query;
  const FdMetric *metrics[FD_N_SIDES];

  self->baseline = fd_trace_open_path (
      source, &(FdOpenOptions){ .symbols = query->sides[FD_BEFORE].symbols, .files_are = request->files_are },
      error);
  return self->baseline &&
         fd_choose_metrics ((FdTrace *[]){ self->baseline, NULL }, query->metric, metrics, error);
}

gboolean
fd_record_flags_parse (FdRecordFlags *self, FdInvocation *invocation, GError **error)
{
  FdRecordPlan *plan = self->plan = fd_record_plan_new ();

  plan->name = g_steal_pointer (&given.name);
  plan->file = g_steal_pointer (&given.file);
  plan->with_originals = given.with_originals;
  self->is_quiet = given.is_quiet;

  /* The query's --run chooses what a chart shows, so here it can only be a slip. */
  if (invocation->request->query->sides[FD_BEFORE].run != 0)
    return fd_fail (error, FD_ERROR_USAGE, _ ("write --runs for the number of runs"));
  if (!take_commands (invocation, plan, error) || !fd_check_report_flags (error) ||
      !check_combination (self, error))
    return FALSE;
  if (given.against && !load_baseline (self, given.against, invocation->request, error))
    return FALSE;
  if (!fd_check_originals_flag (plan->with_originals, plan->file, error) ||
      (plan->file && !fd_check_not_input ((FdTrace *[]){ self->baseline, NULL }, plan->file, error)))
    return FALSE;

  plan->if_taken = given.force ? FD_SAVE_REPLACE : FD_SAVE_REFUSE;
  plan->repeats_input = can_repeat_input ();
  return choose_profiler (self->baseline, plan, error) &&
         choose_unwinding (given.unwind, self->baseline, plan, error);
}

void
fd_record_flags_clear (FdRecordFlags *self)
{
  g_clear_pointer (&self->plan, fd_record_plan_free);
  g_clear_pointer (&self->baseline, fd_trace_unref);
}
