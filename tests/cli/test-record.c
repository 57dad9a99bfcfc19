#include "open/fd-open.h"
#include "record/fd-child.h"
#include "record/fd-profiler.h"
#include "support/fd-test-library.h"
#include "support/fd-test-record.h"

#include <glib/gstdio.h>

/* Steps for planted.c that make each stage stand out under each profiler. */
#define SAMPLED_STEPS "400000"
#define COUNTED_STEPS "5000"

/* A script that runs the program $0 to its end `n` times, and from then on does `mishap`. */
#define AFTER_RUNS(n, mishap) "echo >> runs; [ $(wc -l < runs) -le " #n " ] && exec \"$0\" 100000; " mishap

/* Leaves a process behind that ignores the first request to end, in a process group of its own. */
#define START_STRAGGLER                                                                                      \
  "timeout 100 sh -c 'trap \"\" TERM; echo $$ > straggler; exec sleep 100' & "                               \
  "until [ -s straggler ]; do sleep 0.05; done; "

/* Skips the test if the profiler cannot work on this machine. */
static gboolean
needs_profiler (const char *with)
{
  if (g_str_equal (with, "perf"))
    return fd_test_needs_perf ();
  return g_str_equal (with, "calls") || fd_test_needs_program ("valgrind");
}

static FdTrace *
load (const char *file)
{
  g_autofree char *path = fd_test_scratch (file);
  g_autoptr (GError) error = NULL;
  FdTrace *trace = fd_trace_open_path (path, &(FdOpenOptions){ 0 }, &error);

  g_assert_no_error (error);
  return trace;
}

static gint64
count_saved_runs (const char *name)
{
  g_autoptr (FdRun) run = fd_run_flamediff ("top", "--json", name);
  g_autoptr (JsonObject) top = fd_run_parse_json (run);

  return json_object_get_int_member (top, "runs");
}

static void
assert_blames_checksum (const FdRun *run, gint64 n_runs)
{
  g_assert_cmpint (run->status, ==, 0);

  g_autoptr (JsonObject) report = fd_run_parse_json (run);
  JsonArray *findings = json_object_get_array_member (report, "findings");

  if (json_array_get_length (findings) == 0)
    g_error ("no findings in %s", run->out);

  JsonObject *first = json_array_get_object_element (findings, 0);
  g_assert_cmpstr (json_object_get_string_member (first, "function"), ==, "checksum");
  g_assert_cmpstr (json_object_get_string_member (first, "verdict"), ==, "slower");
  g_assert_cmpint (json_object_get_int_member (json_object_get_object_member (report, "after"), "runs"), ==,
                   n_runs);
}

static void
test_finds_regression (gconstpointer with)
{
  if (!needs_profiler (with))
    return;

  gboolean is_exact = g_str_equal (with, "callgrind");
  const char *steps = is_exact ? COUNTED_STEPS : SAMPLED_STEPS;
  g_autofree char *before = fd_test_recorded_program ("planted-before");
  g_autofree char *after = fd_test_recorded_program ("planted-after");
  g_autoptr (FdRun) run = fd_run_flamediff ("record", "--with", with, is_exact ? "--budget=1min" : "--runs=5",
                                            "--json", "--", before, steps, "--vs", after, steps);
  g_autoptr (FdRun) again = fd_run_flamediff ("report", "--json", "diff_planted-before_planted-after");

  fd_assert_contains (run->err, "pipeline done\n");
  assert_blames_checksum (run, is_exact ? 1 : 5);
  assert_blames_checksum (again, is_exact ? 1 : 5);
  g_assert_null (strstr (run->err, "cut short"));
}

static void
test_against (void)
{
  if (!needs_profiler ("callgrind"))
    return;

  g_autofree char *before = fd_test_recorded_program ("planted-before");
  g_autofree char *after = fd_test_recorded_program ("planted-after");
  g_autoptr (FdRun) first =
      fd_run_flamediff ("record", "--with=callgrind", "--dst=main", "--", before, COUNTED_STEPS);
  g_autoptr (FdRun) second =
      fd_run_flamediff ("record", "--against=main", "--fail-over=10", "--", after, COUNTED_STEPS);

  fd_assert_succeeded (first);
  g_assert_cmpstr (first->out, ==, "");
  g_assert_cmpint (second->status, ==, 1);
  fd_assert_contains (second->out, "checksum");
  g_assert_cmpint (count_saved_runs ("planted-after"), ==, 1);

  g_autoptr (FdRun) unlike = fd_run_flamediff ("record", "--against=main", "--with=calls", "--", after);
  fd_assert_refused (unlike, "was recorded by Callgrind");
}

static void
test_quiet (void)
{
  g_autofree char *program = fd_test_recorded_program ("planted-before");
  g_autoptr (FdRun) run = fd_run_flamediff ("record", "--with=calls", "--quiet", "--", "sh", "-c",
                                            AFTER_RUNS (1, "seq 100000; echo no input; exit 1"), program);

  fd_assert_refused (run, "100000\nno input\n");
  g_assert_null (strstr (run->err, "pipeline done"));
  g_assert_null (strstr (run->err, "\n5000\n"));
}

static void
test_takes_turns (void)
{
  g_autofree char *program = fd_test_recorded_program ("planted-before");
  g_autofree char *input = fd_test_write ("input", "in\n", -1);
  g_autoptr (FdRun) run =
      fd_run ("sh", "-c", "exec \"$@\" < input", "sh", fd_test_program (), "record", "--with=calls",
              "--runs=2", "-o", "pair.flamediff", "--", "sh", "-c", "\"$0\"; cat >> turns", program, "--vs",
              "sh", "-c", "\"$0\"; echo \"$1\" >> turns", program, "--runs $(x)");
  g_autoptr (FdRun) report = fd_run_flamediff ("report", "pair.flamediff");
  g_autofree char *turns = fd_test_read_scratch ("turns");

  fd_assert_succeeded (run);
  fd_assert_succeeded (report);
  g_assert_cmpstr (turns, ==, "in\n--runs $(x)\n--runs $(x)\nin\n");
}

static JsonObject *
get_usage (JsonObject *report, const char *side)
{
  return json_array_get_object_element (
      json_object_get_array_member (json_object_get_object_member (report, side), "usage"), 0);
}

/* Each side notes its processors, and can end only while the other runs. The round to warm up is taken apart.
 */
static void
test_together (void)
{
  if (!needs_profiler ("perf"))
    return;

  const char *script =
      "grep Cpus_allowed_list /proc/self/status >> $1; \"$0\" " SAMPLED_STEPS "; "
      "until [ $(wc -l < $1) = 1 ] || [ $(wc -l < $1) = $(wc -l < $2) ]; do sleep 0.01; done";
  g_autofree char *program = fd_test_recorded_program ("planted-before");
  g_autoptr (FdRun) run =
      fd_run_flamediff ("record", "--together", "--runs=3", "--unwind=fp", "--dst=pair", "--", "sh", "-c",
                        script, program, "a", "b", "--vs", "sh", "-c", script, program, "b", "a");
  g_autoptr (FdRun) again = fd_run_flamediff ("report", "--json", "pair");
  g_autoptr (JsonObject) report = fd_run_parse_json (again);
  g_autofree char *first = fd_test_read_scratch ("a");
  g_autofree char *second = fd_test_read_scratch ("b");

  fd_assert_succeeded (run);
  g_assert_cmpstr (first, ==, second);
  g_assert_true (g_regex_match_simple ("\\A.*\\n(.*\\t\\d+\\n){3}\\z", first, 0, 0));
  g_assert_true (json_object_get_boolean_member (report, "together"));
  g_assert_true (json_object_get_boolean_member (report, "paired"));
  g_assert_cmpint (count_saved_runs ("pair-before"), ==, 3);
}

static void
test_sees_a_sleep (void)
{
  if (!needs_profiler ("perf"))
    return;

  g_autofree char *program = fd_test_recorded_program ("planted-before");
  g_autoptr (FdRun) run =
      fd_run_flamediff ("record", "--runs=3", "--unwind=fp", "--json", "--fail-over=20", "--", "sh", "-c",
                        "sleep 0; exec \"$0\" " SAMPLED_STEPS, program, "--vs", "sh", "-c",
                        "sleep 0.6; exec \"$0\" " SAMPLED_STEPS, program);
  g_autoptr (JsonObject) report = fd_run_parse_json (run);

  g_assert_cmpint (run->status, ==, 1);
  fd_assert_contains (json_object_get_string_member (report, "headline"), "The run waits");
  g_assert_cmpfloat (json_object_get_double_member (get_usage (report, "after"), "elapsed"), >,
                     0.6 * FD_NS_PER_S);

  /* Neither Flamediff's memory nor perf's counts. */
  g_assert_cmpfloat (json_object_get_double_member (get_usage (report, "after"), "peak_memory"), <, 5e6);
}

/* A budget that is spent leaves five rounds, after one to warm up. */
static void
test_budget (void)
{
  g_autofree char *program = fd_test_recorded_program ("planted-before");
  g_autoptr (FdRun) run =
      fd_run_flamediff ("record", "--with=calls", "--budget=1ms", "--dst=pair", "--", "sh", "-c",
                        "echo >> runs; exec \"$0\"", program, "--vs", program);
  g_autofree char *runs = fd_test_read_scratch ("runs");

  fd_assert_succeeded (run);
  g_assert_cmpuint (strlen (runs), ==, 6);
  g_assert_cmpint (count_saved_runs ("pair-before"), ==, 5);
}

static void
test_mistaken_query (void)
{
  g_autofree char *program = fd_test_recorded_program ("planted-before");
  g_autofree char *baseline = fd_test_write ("baseline", "main 1\n", -1);
  g_autoptr (FdRun) early =
      fd_run_flamediff ("record", "--against", baseline, "--metric=typo", "--", "false");
  g_autoptr (FdRun) late = fd_run_flamediff ("record", "--with=calls", "--runs=1", "--focus=typo",
                                             "--dst=pair", "--", program, "7", "--vs", program, "7");
  g_autoptr (FdRun) report = fd_run_flamediff ("report", "pair");

  fd_assert_refused (early, "no metric “typo”");
  fd_assert_refused (late, "no stack is left");
  fd_assert_succeeded (report);
}

static void
test_remembers_origin (void)
{
  g_autofree char *program = fd_test_recorded_program ("planted-before");

  fd_must_run ("record", "--with=calls", "--dst=kept", "--", program, "7");
  fd_must_run ("record", "--with=calls", "-o", "t.flametrace", "--", program, "7");

  g_autoptr (FdTrace) kept = fd_trace_open_path ("kept", &(FdOpenOptions){ 0 }, NULL);
  g_autoptr (FdTrace) sent = load ("t.flametrace");
  g_assert_cmpstrv (kept->provenance.command, ((const char *[]){ program, "7", NULL }));
  g_assert_cmpstr (fd_path_tail (kept->provenance.folder), ==, "scratch");
  g_assert_null (sent->provenance.command);
  g_assert_null (sent->provenance.folder);
}

static gboolean
were_apart (const char *first, const char *second)
{
  g_autofree char *path = fd_test_scratch (first);
  g_autoptr (FdDocument) document = fd_document_open_path (path, &(FdOpenOptions){ 0 }, NULL);
  g_autoptr (FdTrace) after = second ? load (second) : fd_trace_ref (document->traces[FD_AFTER]);
  gboolean apart = fd_traces_were_recorded_apart (document->traces[FD_BEFORE], after);

  g_assert_cmpint (fd_traces_were_recorded_apart (after, document->traces[FD_BEFORE]), ==, apart);
  return apart;
}

static void
test_knows_who_took_turns (void)
{
  g_autofree char *program = fd_test_recorded_program ("planted-before");

  fd_must_run ("record", "--with=calls", "--runs=2", "--dst=pair", "--", program, "7", "--vs", program, "8");
  fd_must_run ("export", "pair", "-o", "pair.flamediff");
  fd_must_run ("record", "--with=calls", "--runs=2", "-o", "a.flametrace", "--", program, "7");
  fd_must_run ("record", "--with=calls", "--runs=2", "--dst=b", "--", program, "7");
  fd_must_run ("export", "b", "-o", "b.flametrace");
  fd_must_run ("diff", "a.flametrace", "b", "-o", "apart.flamediff");
  fd_must_run ("save", "a.flametrace", "b.flametrace", "--dst=both");
  fd_must_run ("export", "both", "-o", "both.flametrace");
  fd_test_put ("x", "main 1\n", 1000);
  fd_test_put ("y", "main 2\n", 0);

  g_assert_false (were_apart ("pair.flamediff", NULL));
  g_assert_false (were_apart ("a.flametrace", "a.flametrace"));
  g_assert_false (were_apart ("x", "y"));
  g_assert_true (were_apart ("a.flametrace", "b.flametrace"));
  g_assert_true (were_apart ("apart.flamediff", NULL));
  g_assert_true (were_apart ("a.flametrace", "both.flametrace"));
  g_assert_true (were_apart ("a.flametrace", "x"));
}

/* A trace as version 1 recorded it: two runs of a millisecond, which begin at these milliseconds. */
static FdTrace *
new_without_id (gint64 first, gint64 second, gint64 date)
{
  FdTrace *trace = fd_trace_new ("old");

  for (guint i = 0; i < 2; i++) {
    g_autoptr (FdProfile) run = fd_profile_new ();

    run->start_time = (i == 0 ? first : second) * 1000000;
    run->end_time = run->start_time + 1000000;
    fd_trace_add_run (trace, run);
  }
  trace->provenance = (FdProvenance){ .recording = g_strdup (FD_UNKNOWN_RECORDING), .recorded = date };
  return trace;
}

static void
test_turns_without_ids (void)
{
  g_autoptr (FdTrace) before = new_without_id (10, 30, 1);
  g_autoptr (FdTrace) between = new_without_id (20, 40, G_TIME_SPAN_SECOND);
  g_autoptr (FdTrace) straight_after = new_without_id (40, 50, G_TIME_SPAN_SECOND);
  g_autoptr (FdTrace) after_reboot = new_without_id (20, 40, G_TIME_SPAN_DAY);

  g_assert_false (fd_traces_were_recorded_apart (before, between));
  g_assert_false (fd_traces_were_recorded_apart (between, before));
  g_assert_true (fd_traces_were_recorded_apart (before, straight_after));
  g_assert_true (fd_traces_were_recorded_apart (straight_after, before));
  g_assert_true (fd_traces_were_recorded_apart (before, after_reboot));
}

static void
test_callgrind_counts_once (void)
{
  if (!needs_profiler ("callgrind"))
    return;

  g_autofree char *program = fd_test_recorded_program ("hazards");
  g_autoptr (FdRun) run =
      fd_run_flamediff ("record", "--with=callgrind", "-o", "t.flametrace", "--", program, "fork");
  g_autoptr (FdTrace) trace = load ("t.flametrace");
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (trace, NULL, NULL);

  /* Two calls are the parent's and three the child's. */
  g_assert_cmpfloat (fd_test_row (analysis, "leaf").calls[FD_BEFORE], ==, 5);
}

static void
test_advises_on_stacks (void)
{
  if (!needs_profiler ("perf"))
    return;

  g_autofree char *program = fd_test_recorded_program ("planted-plain");
  g_autoptr (FdRun) cut = fd_run_flamediff ("record", "--runs=1", "--unwind=fp", "--", program, "4000000");
  g_autoptr (FdRun) brief =
      fd_run_flamediff ("record", "--runs=1", "--unwind=dwarf", "--", program, "100000");
  g_autoptr (FdRun) whole = fd_run_flamediff ("record", "--runs=1", "--", program, "4000000");

  fd_assert_succeeded (cut);
  fd_assert_contains (cut->err, "and its libraries with -fno-omit-frame-pointer");
  fd_assert_succeeded (whole);
  fd_assert_contains (whole->err, "found by DWARF");
  g_assert_cmpint (count_saved_runs ("planted-plain_002"), ==, 1);
  g_assert_null (strstr (whole->err, " short"));
  fd_assert_contains (brief->err, "too short to sample");
}

static void
test_unwinds_as_baseline_did (void)
{
  if (!needs_profiler ("perf"))
    return;

  g_autofree char *program = fd_test_recorded_program ("planted-plain");
  g_autoptr (FdRun) first =
      fd_run_flamediff ("record", "--runs=1", "--unwind=dwarf", "--dst=main", "--", program, SAMPLED_STEPS);
  g_autoptr (FdRun) second = fd_run_flamediff ("record", "--runs=1", "--against=main", "-o", "t.flametrace",
                                               "--", program, SAMPLED_STEPS);
  g_autoptr (FdTrace) trace = load ("t.flametrace");
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (trace, NULL, NULL);

  g_assert_cmpstr (trace->provenance.unwinding, ==, "dwarf");
  g_assert_cmpfloat (fd_test_row (analysis, "main").total[FD_BEFORE], >,
                     fd_test_row (analysis, "checksum").total[FD_BEFORE]);
}

/* Records a script with a temporary folder of its own, which must be empty afterwards. */
static FdRun *
record_script (const char *with, const char *script)
{
  g_autofree char *program = fd_test_recorded_program ("planted-before");
  g_autofree char *folder = fd_test_scratch ("tmp");
  g_autofree char *setting = g_strconcat ("TMPDIR=", folder, NULL);

  g_assert_no_errno (g_mkdir (folder, 0700));

  FdRun *run = fd_run ("sh", "-c", "exec env RECORDER=$$ \"$@\"", "sh", setting, fd_test_program (), "record",
                       "--with", with, g_str_equal (with, "perf") ? "--unwind=fp" : "--force", "--runs=3",
                       "--dst=kept", "--", "sh", "-c", script, program);
  g_assert_no_errno (g_rmdir (folder));
  return run;
}

static void
assert_straggler_is_gone (void)
{
  g_autofree char *pid = g_strchomp (fd_test_read_scratch ("straggler"));
  g_autofree char *path = g_build_filename ("/proc", pid, "stat", NULL);
  g_autofree char *status = NULL;

  if (g_file_get_contents (path, &status, NULL, NULL))
    fd_assert_contains (status, ") Z ");
}

static void
test_failure (void)
{
  g_autoptr (FdRun) run = record_script ("calls", AFTER_RUNS (2, START_STRAGGLER "exit 3"));

  fd_assert_refused (run, "Run 3 of 3: sh failed with exit status 3");
  g_assert_cmpint (count_saved_runs ("kept"), ==, 2);
  assert_straggler_is_gone ();
}

static void
test_crash (gconstpointer with)
{
  if (!needs_profiler (with))
    return;

  g_autoptr (FdRun) run = record_script (with, AFTER_RUNS (1, "ulimit -c 0; kill -SEGV $$"));

  fd_assert_refused (run, "Run 2 of 3: sh crashed or was killed, by signal 11");
  g_assert_cmpint (count_saved_runs ("kept"), ==, 1);
}

static void
test_interruption (gconstpointer with)
{
  if (!needs_profiler (with))
    return;

  g_autoptr (FdRun) run =
      record_script (with, AFTER_RUNS (1, "echo $$ > straggler; kill -INT $RECORDER; exec sleep 100"));

  fd_assert_refused (run, "interrupted");
  g_assert_cmpint (count_saved_runs ("kept"), ==, 1);
  assert_straggler_is_gone ();
}

static void
test_names (void)
{
  g_autofree char *program = fd_test_recorded_program ("planted-before");
  g_autoptr (FdRun) first =
      fd_run_flamediff ("record", "--with=calls", "--runs=2", "--dst=main", "--", program);
  g_autoptr (FdRun) taken = fd_run_flamediff ("record", "--with=calls", "--dst=main", "--", program);
  g_autoptr (FdRun) unfinished = fd_run_flamediff ("record", "--with=calls", "--dst=main", "--force", "--",
                                                   "sh", "-c", AFTER_RUNS (1, "exit 1"), program);

  fd_assert_refused (taken, "--force");
  g_assert_null (strstr (taken->err, "pipeline done"));
  fd_assert_refused (unfinished, "Saved 1 run as “main_001”.");
  g_assert_cmpint (count_saved_runs ("main"), ==, 2);

  g_autoptr (FdRun) forced =
      fd_run_flamediff ("record", "--with=calls", "--dst=main", "--force", "--", program);
  g_assert_cmpint (count_saved_runs ("main"), ==, 5);
}

/* The second side fails as it warms up, and then in the first round that counts. */
static void
test_warming_up_is_not_saved (void)
{
  g_autofree char *program = fd_test_recorded_program ("planted-before");
  g_autoptr (FdRun) early = fd_run_flamediff ("record", "--with=calls", "--", program, "--vs", "false");
  g_autoptr (FdRun) late = fd_run_flamediff ("record", "--with=calls", "--dst=main", "--", program, "--vs",
                                             "sh", "-c", AFTER_RUNS (1, "exit 1"), program);
  g_autoptr (FdRun) list = fd_run_flamediff ("list");

  fd_assert_refused (early, "Warming up: false failed");
  fd_assert_refused (late, "Run 1: sh failed");
  g_assert_null (strstr (list->out, "planted"));
  g_assert_null (strstr (list->out, "main"));
}

static void
test_failure_displaces_nothing (void)
{
  g_autofree char *program = fd_test_recorded_program ("planted-before");
  g_autoptr (FdRun) good =
      fd_run_flamediff ("record", "--with=calls", "--runs=2", "-o", "main.flametrace", "--", program);
  g_autoptr (FdRun) unfinished =
      fd_run_flamediff ("record", "--with=calls", "--benchmark=nightly", "-o", "main.flametrace", "--", "sh",
                        "-c", AFTER_RUNS (1, "exit 1"), program);
  g_autoptr (FdRun) history = fd_run_flamediff ("history", "nightly");

  fd_assert_refused (unfinished, "Saved 1 run as “sh”.");
  g_assert_cmpint (count_saved_runs ("main.flametrace"), ==, 2);
  fd_assert_refused (history, "nightly");
}

static void
test_refusals (void)
{
  static const char *const cases[][2] = {
    { "", "give a program" },
    { "-- true --vs", "put one --vs" },
    { "-- true --vs true --vs true", "put one --vs" },
    { "--with=gprof -- true", "--with must be" },
    { "--runs=0 -- true", "--runs must be" },
    { "--runs=2 --budget=1s -- true", "either --runs or --budget" },
    { "--budget=soon -- true", "soon" },
    { "--together -- true", "two programs" },
    { "--together --with=calls -- true --vs true", "measures CPU time" },
    { "--run 3 -- true", "write --runs" },
    { "--unwind=lbr -- true", "--unwind must be" },
    { "--with=calls --unwind=fp -- true", "only for perf" },
    { "--json -- true", "no report" },
    { "--against=absent -- true", "absent" },
    { "--against=a -- true --vs true", "either --against or --vs" },
    { "--dst=a -o a.flametrace -- true", "either --dst or -o" },
    { "-o a.svg -- true", "must end in .flametrace" },
    { "-o absent/a.flametrace -- true", "absent: No such file" },
    { "-- ./absent", "there is no program “./absent”" },
    { "true --fast", "put -- before a program" },
    { "-- A=/b true", "put env before it" },
    { "-- /dev/null", "not an executable" },
    { "--with=calls -- true", "-finstrument-functions" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (FdRun) run = fd_run ("sh", "-c", "exec \"$0\" record $1", fd_test_program (), cases[i][0]);

    fd_assert_refused (run, cases[i][1]);
  }
}

static void
test_says_what_is_lacking (void)
{
  g_autofree char *folder = fd_test_scratch (".");
  g_autofree char *path = g_strconcat ("PATH=", folder, NULL);
  g_autoptr (FdRun) no_perf = fd_run ("env", path, fd_test_program (), "record", "/bin/true");
  g_autoptr (FdRun) no_valgrind =
      fd_run ("env", path, fd_test_program (), "record", "--with=callgrind", "/bin/true");
  g_autoptr (FdRun) sandboxed = fd_run ("env", "FLATPAK_ID=" FD_APP_ID, fd_test_program (), "record", "true");
  g_autofree char *perf =
      fd_test_write ("perf", "#!/bin/sh\necho perf_event_paranoid setting is 3 >&2; exit 255", -1);

  g_assert_no_errno (g_chmod (perf, 0700));

  g_autoptr (FdRun) forbidden = fd_run ("env", path, fd_test_program (), "record", "/bin/true");
  fd_assert_refused (no_perf, "install the package linux-perf");
  fd_assert_refused (no_valgrind, "install the package valgrind");
  fd_assert_refused (sandboxed, "inside Flatpak");
  fd_assert_refused (forbidden, "the kernel forbids perf");
}

/* The stand-in for perf is as strict as a kernel that gives an ordinary user no stacks of its own. */
static void
test_settles_for_user_stacks (void)
{
  if (!needs_profiler ("perf"))
    return;

  g_autofree char *program = fd_test_recorded_program ("planted-before");
  g_autofree char *perf =
      fd_test_write ("perf",
                     "#!/bin/sh\ncase \"$*\" in *--user-callchains*) ;; *--call-graph*) exit 255 ;; esac\n"
                     "PATH=${PATH#*:} exec perf \"$@\"",
                     -1);

  g_assert_no_errno (g_chmod (perf, 0700));

  g_autoptr (FdRun) run = fd_run ("sh", "-c", "PATH=$PWD:$PATH exec \"$@\"", "sh", fd_test_program (),
                                  "record", "--runs=1", "-o", "t.flametrace", "--", program, SAMPLED_STEPS);
  fd_assert_succeeded (run);

  g_autoptr (FdTrace) trace = load ("t.flametrace");
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (trace, NULL, NULL);
  FdFunctionRow row = fd_test_row (analysis, "parse");
  g_assert_cmpfloat (row.total[FD_BEFORE], >, row.self[FD_BEFORE]);
}

static void
test_finds_installed_recorder (void)
{
  g_autofree char *program = fd_test_recorded_program ("planted-before");
  g_autofree char *recorder = fd_test_recorder ();
  g_autoptr (FdRun) install = fd_run (
      "sh", "-c",
      "install -D \"$0\" 'my prefix/bin/flamediff' && install -Dt \"my prefix/bin/$1\" \"$2\" \"${2%/*}/flamediff-launcher\"",
      fd_test_program (), fd_helper_folder, recorder);
  g_autoptr (FdRun) run = fd_run ("env", "my prefix/bin/flamediff", "record", "--with=calls", "--", program);

  fd_assert_succeeded (install);
  fd_assert_succeeded (run);
}

typedef struct {
  const char *compiler, *source, *flag, *order;
} OrderCase;

/* The order comes from a saved trace, after the recorded program is gone. */
static void
test_links_in_order (gconstpointer data)
{
  const OrderCase *c = data;

  if (!fd_test_needs_program ("ld.lld") || !fd_test_needs_program (c->compiler))
    return;

  g_autofree char *source = fd_test_recorded_source (c->source);
  const char *script = "$0 -O2 -finstrument-functions \"$1\" -o traced && "
                       "\"$2\" record --with=calls --runs=2 --dst=traced -- ./traced && rm traced && "
                       "\"$2\" export traced $3 -o app.order > /dev/null && "
                       "$0 -O2 -finstrument-functions -ffunction-sections \"$1\" -o ordered -fuse-ld=lld "
                       "-Wl,--symbol-ordering-file=app.order,--fatal-warnings && "
                       "nm --numeric-sort ordered | cut -d ' ' -f 3 | grep -Fxf app.order";
  g_autoptr (FdRun) linked = fd_run ("sh", "-c", script, c->compiler, source, fd_test_program (), c->flag);
  fd_assert_succeeded (linked);

  g_autofree char *order = fd_test_read_scratch ("app.order");
  g_assert_cmpstr (order, ==, c->order);
  g_assert_cmpstr (linked->out, ==, c->order);
}

int
main (int argc, char **argv)
{
  static const OrderCase first_call = { "cc", "planted.c", "",
                                        "main\nset_up\nparse\ntokenize\nchecksum\nrender\n" };
  static const OrderCase clustered = { "cc", "planted.c", "--cluster",
                                       "main\nparse\nchecksum\ntokenize\nrender\nset_up\n" };
  static const OrderCase mangled = { "c++", "exceptions.cpp", "",
                                     "main\n_ZN4shopL5orderEv\n_ZN4shopL6refuseEv\n_ZN4shopL7recoverEv\n" };

  fd_test_init (&argc, &argv);
  for (const FdProfiler *const *profiler = fd_profilers; *profiler && !(*profiler)->suits; profiler++) {
    const char *id = (*profiler)->id;
    g_autofree char *finds = g_strconcat ("/record/finds-regression/", id, NULL);
    g_autofree char *crash = g_strconcat ("/record/crash/", id, NULL);
    g_autofree char *interruption = g_strconcat ("/record/interruption/", id, NULL);

    g_test_add_data_func (finds, id, test_finds_regression);
    g_test_add_data_func (crash, id, test_crash);
    g_test_add_data_func (interruption, id, test_interruption);
  }
  g_test_add_func ("/record/against", test_against);
  g_test_add_func ("/record/quiet", test_quiet);
  g_test_add_func ("/record/takes-turns", test_takes_turns);
  g_test_add_func ("/record/together", test_together);
  g_test_add_func ("/record/sees-a-sleep", test_sees_a_sleep);
  g_test_add_func ("/record/budget", test_budget);
  g_test_add_func ("/record/mistaken-query", test_mistaken_query);
  g_test_add_func ("/record/remembers-origin", test_remembers_origin);
  g_test_add_func ("/record/callgrind-counts-once", test_callgrind_counts_once);
  g_test_add_func ("/record/advises-on-stacks", test_advises_on_stacks);
  g_test_add_func ("/record/unwinds-as-baseline-did", test_unwinds_as_baseline_did);
  g_test_add_func ("/record/failure", test_failure);
  g_test_add_func ("/record/names", test_names);
  g_test_add_func ("/record/warming-up-is-not-saved", test_warming_up_is_not_saved);
  g_test_add_func ("/record/failure-displaces-nothing", test_failure_displaces_nothing);
  g_test_add_func ("/record/refusals", test_refusals);
  g_test_add_func ("/record/says-what-is-lacking", test_says_what_is_lacking);
  g_test_add_func ("/record/settles-for-user-stacks", test_settles_for_user_stacks);
  g_test_add_func ("/record/finds-installed-recorder", test_finds_installed_recorder);
  g_test_add_data_func ("/record/order/first-call", &first_call, test_links_in_order);
  g_test_add_data_func ("/record/order/clustered", &clustered, test_links_in_order);
  g_test_add_data_func ("/record/order/mangled", &mangled, test_links_in_order);
  g_test_add_func ("/record/knows-who-took-turns", test_knows_who_took_turns);
  g_test_add_func ("/record/turns-without-ids", test_turns_without_ids);
  return g_test_run ();
}
