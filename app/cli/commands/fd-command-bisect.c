/* `flamediff bisect`: names the commit that made a program slower or faster. */

#include "cli/fd-record-flags.h"
#include "cli/fd-terminal.h"
#include "export/fd-report-json.h"
#include "export/fd-report.h"
#include "history/fd-bisect.h"
#include "record/fd-stop-signals.h"

#include <glib/gi18n.h>

static struct {
  char *build, *function;
  gboolean as_json;
} flags;

static const GOptionEntry entries[] = {
  FD_BUILD_FLAG (&flags.build),
  { "function", 0, 0, G_OPTION_ARG_STRING, &flags.function,
    N_ ("Follow this function, and not the largest finding"), "REGEX" },
  { "json", 0, 0, G_OPTION_ARG_NONE, &flags.as_json, N_ ("Print JSON"), NULL },
  G_OPTION_ENTRY_NULL,
};

static void
print_json (const FdBisection *result)
{
  g_autoptr (JsonBuilder) json = fd_json_writer_new ();

  fd_json_add_text (json, "commit", result->commit);
  fd_json_add_text (json, "subject", result->subject);
  fd_json_add_text (json, "doubt", result->doubt);
  fd_json_add_texts (json, "candidates", (const char *const *) result->candidates,
                     g_strv_length (result->candidates));
  fd_json_begin_array (json, "steps");
  for (guint i = 0; i < result->steps->len; i++) {
    fd_json_begin_object (json, NULL);
    fd_json_add_text (json, "commit", g_array_index (result->steps, FdBisectStep, i).commit);
    fd_json_add_text (json, "result",
                      fd_commit_result_id (g_array_index (result->steps, FdBisectStep, i).result));
    json_builder_end_object (json);
  }
  json_builder_end_array (json);
  if (result->diff)
    fd_json_add_texts (json, "lines", (const char *const *) result->diff->lines->pdata,
                       result->diff->lines->len);
  if (result->analysis) {
    fd_json_begin_object (json, "report");
    fd_json_add_report (json, result->analysis, FALSE);
    json_builder_end_object (json);
  }
  fd_terminal_print_json (json);
}

static void
print_diff (const FdFunctionDiff *diff, const char *name)
{
  g_print ("\n");
  fd_terminal_say (diff->lines->len > 0
                       ? _ ("What it changed in %s, at %s:%u:")
                       : _ ("It did not edit %s, at %s:%u, so the cause lies in other code."),
                   name, fd_path_tail (diff->file), diff->first_line);
  for (guint i = 0; i < diff->lines->len; i++)
    fd_terminal_say ("%s", (const char *) diff->lines->pdata[i]);
}

static void
print_text (const FdBisection *result)
{
  g_autofree char *report = result->analysis ? fd_report_text (result->analysis, NULL) : NULL;

  if (result->commit)
    fd_terminal_say ("%s %s", result->commit, result->subject);
  else
    fd_terminal_say ("%s", result->doubt);
  for (GStrv commit = result->candidates; *commit; commit++)
    fd_terminal_say ("  %s", *commit);
  if (report)
    g_print ("\n%s", report);
  if (result->diff)
    print_diff (result->diff, result->diff_name);
}

static gboolean
run_bisect (FdInvocation *invocation, GError **error)
{
  guint n_ends = invocation->n_leading;

  if (n_ends < 1 || n_ends > 2 || invocation->arguments[n_ends] == NULL)
    return fd_invocation_fail_usage (invocation, _ ("give an older commit, and a program after --"), error);

  g_autoptr (FdQuery) trial = fd_query_new ();
  g_autoptr (FdRecordPlan) plan = fd_plan_from_flags (invocation, NULL, error);
  if (plan == NULL || (flags.function && !fd_query_set (trial, "focus", flags.function, error)))
    return FALSE;
  if (flags.as_json)
    fd_terminal_use_plain_numbers ();
  plan->commands[FD_BEFORE] = g_strdupv (invocation->arguments + n_ends);
  if (!fd_choose_profiler_aloud (plan, error))
    return FALSE;

  FdBisectPlan question = { plan, flags.build, invocation->arguments[0],
                            n_ends > 1 ? invocation->arguments[1] : "HEAD", flags.function };
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (FdStopSignals) signals = fd_stop_signals_catch (cancellable);
  g_autoptr (FdBisection) result = fd_bisect (&question, &fd_remarks_aloud, cancellable, error);
  if (result == NULL)
    return FALSE;

  (flags.as_json ? print_json : print_text) (result);
  if (result->saved)
    fd_terminal_tell (result->saved->summary);
  invocation->status = result->commit ? FD_EXIT_DONE : FD_EXIT_CANNOT_TELL;
  return TRUE;
}

const FdCommand fd_bisect_command = {
  "bisect",
  "GOOD [BAD] --build COMMAND -- PROGRAM [ARGS]",
  N_ ("Name the commit that made a program slower or faster"),
  run_bisect,
  "v1 --build make --together -- ./bench",
  entries,
  { &fd_record_flags, FD_COMPARISON_FLAGS },
};
