/* Recordings that perf makes here and now. What `perf script` prints of each is the oracle. */

#include "support/fd-test-reader.h"
#include "support/fd-test-record.h"

#include <sched.h>

#define CLOCK "-e cpu-clock:u -c 1000000 "
#define DWARF CLOCK "--call-graph dwarf "
#define BUSY " \"$0\"/busy 3000000"
#define WINDING " \"$0\"/winding"

static void
run_shell (const char *script)
{
  g_autofree char *programs = g_test_build_filename (G_TEST_BUILT, "programs", NULL);
  g_autoptr (FdRun) run = fd_run ("sh", "-ec", script, programs);

  fd_assert_succeeded (run);
}

static FdTrace *
load (const char *name)
{
  g_autofree char *path = fd_test_scratch (name);

  return fd_test_load (path);
}

/* Of the file "perf.data"; or NULL, with the test skipped. */
static FdTrace *
record (const char *arguments)
{
  g_autofree char *script = g_strconcat ("perf record -qN --no-bpf-event -o perf.data ", arguments, NULL);

  if (!fd_test_needs_perf ())
    return NULL;
  run_shell (script);
  return load ("perf.data");
}

/* Innermost first. The libraries' functions have aliases, so they are known only by their library. */
static char *
describe_sample (const FdProfile *run, FdId sample)
{
  const FdThread *thread = &run->threads[run->samples.thread[sample]];
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%" G_GINT64_FORMAT " %s %d/%d", run->samples.time[sample], thread->name,
                   (int) thread->pid, (int) thread->tid);
  for (FdId i = 0; i < run->n_metrics; i++)
    if (run->metrics[i].weights[sample] != 0)
      g_string_append_printf (text, " %s=%.0f", run->metrics[i].name, run->metrics[i].weights[sample]);
  for (FdId stack = run->samples.stack[sample]; stack != FD_ROOT; stack = run->stacks.parent[stack]) {
    const FdFunction *function = &run->functions[fd_profile_function_of_stack (run, stack)];
    gboolean is_ours = strstr (function->library, "/programs/") && function->kind == FD_FUNCTION_NATIVE &&
                       !strpbrk (function->name, "@$");

    if (*function->library)
      g_string_append_printf (
          text, " %s", is_ours && *function->name != '_' ? function->name : fd_path_tail (function->library));
  }
  return g_string_free (text, FALSE);
}

/* Where perf gives up on a stack, we may go further. From a stub it may also follow the frame pointer, which
 * only `realigned` keeps, and so pass over that and `now`. */
static void
test_agrees_with_perf_script (gconstpointer arguments)
{
  g_autoptr (FdTrace) ours = record (arguments);

  if (ours == NULL)
    return;
  run_shell ("perf script -i perf.data -F +pid --ns --no-inline >perf.txt");

  g_autoptr (FdTrace) theirs = load ("perf.txt");
  const FdProfile *run = fd_trace_get_run (ours, 0);
  guint n_same = 0;

  g_assert_cmpstr (run->format, ==, "perf-data");
  g_assert_false (run->is_cut_short);
  g_assert_cmpuint (run->samples.n, ==, fd_trace_get_run (theirs, 0)->samples.n);
  for (FdId i = 0; i < run->samples.n; i++) {
    g_autofree char *found = describe_sample (run, i);
    g_autofree char *expected = describe_sample (fd_trace_get_run (theirs, 0), i);
    g_autoptr (GString) by_frame_pointer = g_string_new (found);

    g_string_replace (by_frame_pointer, " winding now realigned main", " winding main", 1);
    if (!g_str_has_prefix (found, expected) && !g_str_has_prefix (by_frame_pointer->str, expected))
      g_assert_cmpstr (found, ==, expected);
    n_same += g_str_equal (found, expected) != 0;
  }
  g_assert_cmpuint (n_same, >, run->samples.n * 3 / 4);
}

static double
total_of (FdTrace *trace, const char *function)
{
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (trace, NULL, NULL);

  return fd_test_row (analysis, function).total[FD_BEFORE];
}

static char *
fold (FdTrace *trace)
{
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (trace, NULL, NULL);

  return fd_test_fold (analysis, FD_BEFORE);
}

static void
assert_matches (const char *pattern, const char *text, gboolean expected)
{
  if (g_regex_match_simple (pattern, text, G_REGEX_MULTILINE, 0) != expected)
    g_error ("“%s” should %s match:\n%s", pattern, expected ? "" : "not", text);
}

/* The kernel cannot copy a stack at the moment when it grows. */
static void
assert_stacks_are_whole (FdTrace *trace)
{
  const FdProfile *run = fd_trace_get_run (trace, 0);
  g_autofree char *stacks = fold (trace);

  if (strstr (stacks, "[truncated]"))
    g_assert_cmpfloat (total_of (trace, "[truncated]"), <=, 0.02 * run->metrics[run->default_metric].total);
}

static void
test_optimized_program (void)
{
  static const char *const patterns[] = {
    ";main;interrupted;.*;in_handler",
    ";main;read_clock;.*(vdso|clock_gettime)",
    ";main;.*;called_back",
    ";main;through_stubs;rand_r",
    ";main;realigned",
    ";in_thread",
    ";main;in_child",
  };
  g_autoptr (FdTrace) trace = record (DWARF WINDING);
  g_autofree char *stacks = trace ? fold (trace) : NULL;

  for (gsize i = 0; trace && i < G_N_ELEMENTS (patterns); i++)
    assert_matches (patterns[i], stacks, TRUE);
  if (trace)
    assert_stacks_are_whole (trace);
}

/* The two recursions have the same frames at the same addresses, and only the shallow one shows its caller.
 */
static void
test_deep_stack_gets_no_false_caller (void)
{
  g_autoptr (FdTrace) trace = record (DWARF WINDING " deep");
  g_autofree char *stacks = trace ? fold (trace) : NULL;

  if (trace) {
    assert_matches ("^\\[truncated\\];recurse;.*deep_work", stacks, TRUE);
    assert_matches ("stay_shallow;.*deep_work", stacks, FALSE);
    fd_assert_warns (trace, "could not be followed to their roots");
  }
}

static void
test_stripped_program (void)
{
  run_shell ("strip -o bare" WINDING);

  g_autoptr (FdTrace) trace = record (DWARF "./bare");
  g_autofree char *program = g_test_build_filename (G_TEST_BUILT, "programs", "winding", NULL);
  g_autoptr (FdRun) run = trace ? fd_run_flamediff ("top", "perf.data", "--symbols", program) : NULL;

  if (trace) {
    assert_stacks_are_whole (trace);
    fd_assert_contains (run->out, "called_back");
  }
}

static void
test_python (void)
{
  g_autoptr (FdTrace) trace =
      record (CLOCK "--call-graph dwarf,32768 /usr/bin/python3 -Sc 'sorted(map(str, range(200000)))'");

  if (trace) {
    assert_stacks_are_whole (trace);
    g_assert_cmpfloat (total_of (trace, "Py_BytesMain"), >,
                       0.5 * fd_trace_get_run (trace, 0)->metrics[0].total);
  }
}

static guint
count_named_in_kernel (const FdProfile *run)
{
  guint count = 0;

  for (FdId i = 0; i < run->samples.n; i++)
    count +=
        run->functions[fd_profile_function_of_stack (run, run->samples.stack[i])].kind == FD_FUNCTION_KERNEL;
  return count;
}

/* Where the kernel hides its addresses, or cannot be sampled, perf has no names either. */
static void
test_kernel_has_names (void)
{
  g_autoptr (FdTrace) ours = record ("-e cpu-clock -c 200000 dd if=/dev/zero of=/dev/null bs=1M count=500");

  if (ours == NULL)
    return;
  run_shell ("perf script -i perf.data >perf.txt");

  g_autoptr (FdTrace) theirs = load ("perf.txt");
  g_assert_cmpuint (count_named_in_kernel (fd_trace_get_run (ours, 0)), >=,
                    count_named_in_kernel (fd_trace_get_run (theirs, 0)));
}

static void
test_needs_no_perf_and_keeps_lines (void)
{
  g_autoptr (FdTrace) trace = record (CLOCK "-g" BUSY);

  if (trace == NULL)
    return;

  g_autoptr (FdRun) saving =
      fd_run ("env", "PATH=/nowhere", fd_test_program (), "save", "perf.data", "--dst", "kept");
  g_autoptr (FdRun) run = fd_run_flamediff ("top", "kept", "--csv", "--lines", "^heavy$");
  fd_assert_succeeded (saving);
  fd_assert_contains (run->out, "busy.c\",19,");
}

/* With DWARF call chains, nearly all of the file is samples. perf writes one processor's records after
 * another's, so the program stays on one: if it moved, the maps that name its code could be in the half that
 * is cut off. */
static void
test_cut_file_gives_its_start (void)
{
  g_autofree char *arguments = g_strdup_printf (DWARF "taskset -c %d \"$0\"/busy", sched_getcpu ());
  g_autoptr (FdTrace) whole = record (arguments);

  if (whole == NULL)
    return;
  run_shell ("truncate -s $(($(stat -c %s perf.data) / 2 + 1)) perf.data");

  g_autoptr (FdTrace) cut = load ("perf.data");
  const FdProfile *run = fd_trace_get_run (cut, 0);

  g_assert_cmpuint (run->samples.n, <, fd_trace_get_run (whole, 0)->samples.n);
  g_assert_cmpfloat (run->metrics[0].total, ==, 1e6 * run->samples.n);
  g_assert_cmpfloat (total_of (cut, "run"), >, 0.5 * run->metrics[0].total);
  g_assert_true (run->is_cut_short);
}

static void
test_another_perf (void)
{
  const char *perf = g_getenv ("FLAMEDIFF_TEST_PERF");
  g_autofree char *self = g_file_read_link ("/proc/self/exe", NULL);
  g_autoptr (FdRun) run = fd_run (
      "sh", "-ec",
      "mkdir bin; ln -s \"$1\" bin/perf; PATH=$PWD/bin:$PATH; unset FLAMEDIFF_TEST_PERF; perf version; \"$0\"",
      self, perf);
  g_test_message ("%s", run->out);
  fd_assert_succeeded (run);
}

static void
test_missing_callers_are_told (void)
{
  g_autoptr (FdTrace) flat = record (CLOCK "-g" WINDING);

  if (flat == NULL)
    return;

  g_autoptr (FdRun) without = fd_run_flamediff ("top", "perf.data");
  g_autoptr (FdTrace) whole = record (DWARF WINDING);
  g_autoptr (FdRun) with = fd_run_flamediff ("top", "perf.data");
  fd_assert_contains (without->err, "Most stacks lack their callers");
  g_assert_null (strstr (with->err, "lack their callers"));
}

int
main (int argc, char **argv)
{
  static const char *const recordings[][2] = {
    { "/perf-recordings/agrees/flat", CLOCK BUSY },
    { "/perf-recordings/agrees/frame-pointers", CLOCK "-g" BUSY },
    { "/perf-recordings/agrees/dwarf", DWARF WINDING },
    { "/perf-recordings/agrees/pipe", CLOCK "-g -o - >perf.data" BUSY },
    { "/perf-recordings/agrees/compressed", DWARF "-z" BUSY },
    { "/perf-recordings/agrees/two-events",
      "-e cpu-clock/period=1000000/u,page-faults/period=5/u -g --buildid-mmap" BUSY },
  };

  fd_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (recordings); i++)
    g_test_add_data_func (recordings[i][0], recordings[i][1], test_agrees_with_perf_script);
  g_test_add_func ("/perf-recordings/optimized-program", test_optimized_program);
  g_test_add_func ("/perf-recordings/deep-stack-gets-no-false-caller", test_deep_stack_gets_no_false_caller);
  g_test_add_func ("/perf-recordings/stripped-program", test_stripped_program);
  g_test_add_func ("/perf-recordings/missing-callers-are-told", test_missing_callers_are_told);
  g_test_add_func ("/perf-recordings/python", test_python);
  g_test_add_func ("/perf-recordings/kernel-has-names", test_kernel_has_names);
  g_test_add_func ("/perf-recordings/needs-no-perf-and-keeps-lines", test_needs_no_perf_and_keeps_lines);
  g_test_add_func ("/perf-recordings/cut-file-gives-its-start", test_cut_file_gives_its_start);
  if (g_getenv ("FLAMEDIFF_TEST_PERF"))
    g_test_add_func ("/perf-recordings/another-perf", test_another_perf);
  return g_test_run ();
}
