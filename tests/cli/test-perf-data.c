#include "support/fd-test-record.h"

#include <glib/gstdio.h>
#include <sched.h>
#include <unistd.h>

/* The file "perf.data", with a sample for each millisecond; or NULL, with the test skipped. */
static char *
record (const char *flags)
{
  if (!fd_test_needs_perf ())
    return NULL;

  g_autofree char *program = g_test_build_filename (G_TEST_BUILT, "programs", "busy", NULL);
  g_autofree char *script =
      g_strconcat ("perf record -q -N -e cpu-clock:u -c 1000000 -o perf.data ", flags, " \"$0\"", NULL);
  g_autoptr (FdRun) run = fd_run ("sh", "-c", script, program);

  fd_assert_succeeded (run);
  return fd_test_scratch ("perf.data");
}

static double
inclusive_share (FdTrace *trace, const char *function)
{
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (trace, NULL, NULL);

  return fd_test_row (analysis, function).total[FD_BEFORE] / fd_trace_get_run (trace, 0)->metrics[0].total;
}

static void
assert_is_busy_program (FdTrace *trace)
{
  const FdProfile *profile = fd_trace_get_run (trace, 0);

  g_assert_cmpstr (profile->format, ==, "perf-data");
  g_assert_cmpstr (profile->metrics[0].name, ==, "cpu-clock");
  g_assert_cmpint (profile->metrics[0].unit, ==, FD_UNIT_NS);
  g_assert_cmpfloat (profile->metrics[0].total, ==, 1e6 * profile->samples.n);
  g_assert_cmpuint (profile->n_threads, ==, 2);
  g_assert_cmpint (profile->threads[0].pid, >, 0);
  g_assert_cmpint (profile->threads[0].pid, ==, profile->threads[1].pid);
  g_assert_nonnull (profile->samples.time);
  g_assert_cmpfloat (inclusive_share (trace, "spin"), >, 0.5);
}

static void
test_call_chains (gconstpointer flags)
{
  g_autofree char *path = record (flags);
  g_autoptr (FdTrace) trace = path ? fd_test_load (path) : NULL;

  if (trace) {
    assert_is_busy_program (trace);
    g_assert_cmpfloat (inclusive_share (trace, "run"), >, 0.5);
    g_assert_cmpfloat (inclusive_share (trace, "heavy"), >, 0.25);
  }
}

static void
test_source_lines (gconstpointer flags)
{
  g_autofree char *path = record (flags);
  g_autoptr (FdRun) run = path ? fd_run_flamediff ("top", path, "--csv", "--lines", "^heavy$") : NULL;

  if (run)
    fd_assert_contains (run->out, "busy.c\",19,");
}

/* Only root can give a file away, so for others this is a plain file without call chains. */
static void
test_flat_file_of_another_user (void)
{
  const uid_t nobody = 65534;
  g_autofree char *path = record ("");

  if (path) {
    g_assert_no_errno (geteuid () == 0 ? chown (path, nobody, nobody) : 0);

    g_autoptr (FdTrace) trace = fd_test_load (path);
    assert_is_busy_program (trace);
  }
}

/* With DWARF call chains, nearly all of the file is samples. perf writes one processor's records after
 * another's, so the program stays on one: if it moved, the maps that name its code could be in the half that
 * is cut off. */
static void
test_cut_file_gives_its_start (void)
{
  g_autofree char *flags = g_strdup_printf ("--call-graph dwarf,1024 taskset -c %d", sched_getcpu ());
  g_autofree char *path = record (flags);
  g_autoptr (FdTrace) whole = path ? fd_test_load (path) : NULL;
  GStatBuf file;

  if (whole == NULL)
    return;
  g_assert_no_errno (g_stat (path, &file));
  g_assert_no_errno (truncate (path, file.st_size / 2 + 1));

  g_autoptr (FdTrace) cut = fd_test_load (path);
  const FdProfile *profile = fd_trace_get_run (cut, 0);

  g_assert_cmpuint (profile->samples.n, <, fd_trace_get_run (whole, 0)->samples.n);
  g_assert_cmpfloat (profile->metrics[0].total, ==, 1e6 * profile->samples.n);
  g_assert_cmpfloat (inclusive_share (cut, "spin"), >, 0.5);
  fd_assert_contains ((const char *) profile->warnings->pdata[profile->warnings->len - 1], "cut short");
}

/* Runs `top` with a shell script in the place of perf, or with no perf if `script` is NULL. */
static FdRun *
run_with_stand_in (const char *script)
{
  static const char pipe_header[16] = "PERFILE2\x10";
  g_autofree char *path = fd_test_write ("perf.data", pipe_header, sizeof pipe_header);
  g_autofree char *text = g_strconcat ("#!/bin/sh\n", script, NULL);
  g_autofree char *program = fd_test_write (script ? "bin/perf" : "bin/other", text, -1);
  g_autofree char *folder = g_path_get_dirname (program);
  g_autofree char *search_path = g_strconcat ("PATH=", folder, NULL);

  g_assert_no_errno (g_chmod (program, 0700));
  return fd_run ("env", search_path, "DEBUGINFOD_URLS=file:///symbols", fd_test_program (), "top", path);
}

static void
test_says_what_to_install (void)
{
  g_autoptr (FdRun) run = run_with_stand_in (NULL);

  fd_assert_refused (run, "linux-perf");
}

static void
test_quotes_perf_and_keeps_it_offline (void)
{
  g_autoptr (FdRun) run = run_with_stand_in ("echo \"no servers: [$DEBUGINFOD_URLS]\" >&2; exit 1");

  fd_assert_refused (run, "perf.data: perf cannot read it: no servers: []");
}

static void
test_keeps_what_came_before_a_failure (void)
{
  g_autoptr (FdRun) run = run_with_stand_in ("echo 'a 1/1 1.0: 5 cycles: 10 work (/a)'\n"
                                             "echo 'a 1/1 1.1: PERF_RECORD_LOST lost 3'; exit 1");

  fd_assert_succeeded (run);
  fd_assert_contains (run->out, "work");
  fd_assert_contains (run->err, "perf stopped early");
  fd_assert_contains (run->err, "3 samples were lost");
}

static void
test_stripped_program_takes_symbols (void)
{
  if (!fd_test_needs_perf ())
    return;

  g_autofree char *program = g_test_build_filename (G_TEST_BUILT, "programs", "busy", NULL);
  g_autoptr (FdRun) recording = fd_run (
      "sh", "-c", "strip -o bare \"$0\" && perf record -qNBg -e cpu-clock:u -o perf.data ./bare", program);

  fd_assert_succeeded (recording);

  g_autoptr (FdRun) run = fd_run_flamediff ("top", "perf.data", "--symbols", program);
  fd_assert_contains (run->out, "spin");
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

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_data_func ("/perf-data/frame-pointers", "-g", test_call_chains);
  g_test_add_data_func ("/perf-data/dwarf", "--call-graph dwarf", test_call_chains);
  g_test_add_data_func ("/perf-data/pipe-mode", "-g -o - >perf.data", test_call_chains);
  g_test_add_data_func ("/perf-data/lines/frame-pointers", "-g", test_source_lines);
  g_test_add_data_func ("/perf-data/lines/dwarf", "--call-graph dwarf", test_source_lines);
  g_test_add_func ("/perf-data/flat-file-of-another-user", test_flat_file_of_another_user);
  g_test_add_func ("/perf-data/cut-file-gives-its-start", test_cut_file_gives_its_start);
  g_test_add_func ("/perf-data/says-what-to-install", test_says_what_to_install);
  g_test_add_func ("/perf-data/quotes-perf-and-keeps-it-offline", test_quotes_perf_and_keeps_it_offline);
  g_test_add_func ("/perf-data/keeps-what-came-before-a-failure", test_keeps_what_came_before_a_failure);
  g_test_add_func ("/perf-data/stripped-program-takes-symbols", test_stripped_program_takes_symbols);
  if (g_getenv ("FLAMEDIFF_TEST_PERF"))
    g_test_add_func ("/perf-data/another-perf", test_another_perf);
  return g_test_run ();
}
