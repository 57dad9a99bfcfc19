#include "base/fd-error.h"
#include "formats/readers/fd-calls-format.h"
#include "support/fd-test-record.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define NAP_NS 50e6

/* The program's own functions, and those without the ones that only choose a hazard. */
#define OWN_CALLS "--metric=calls --hide-library=libc.so|ld-linux"
#define TRACED_CALLS OWN_CALLS " --hide=^(main$|run_)"

static FdRun *
run_preloaded (const char *program, const char *const *arguments)
{
  g_autofree char *recorder = fd_test_recorder ();
  g_autofree char *file = fd_test_scratch ("run.calls");
  g_autofree char *preload = g_strconcat ("LD_PRELOAD=", recorder, NULL);
  g_autofree char *output = g_strconcat (FD_CALLS_VARIABLE "=", file, NULL);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  g_strv_builder_add_many (builder, "env", preload, output, program, NULL);
  g_strv_builder_addv (builder, (const char **) arguments);

  g_auto (GStrv) argv = g_strv_builder_end (builder);
  return fd_run_argv (NULL, (const char *const *) argv);
}

static FdRun *
run_hazard_argv (const char *const *arguments)
{
  g_autofree char *program = fd_test_recorded_program ("hazards");

  return run_preloaded (program, arguments);
}

#define run_hazard(...) run_hazard_argv ((const char *const[]){ __VA_ARGS__, NULL })

static FdTrace *
load_recording (void)
{
  g_autofree char *file = fd_test_scratch ("run.calls");

  return fd_test_load (file);
}

static FdTrace *
record (const char *hazard, const char *argument)
{
  g_autoptr (FdRun) run = run_hazard (hazard, argument);

  fd_assert_succeeded (run);
  return load_recording ();
}

static FdFunctionRow
row_of (FdTrace *trace, const char *function)
{
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (trace, NULL, NULL);

  return fd_test_row (analysis, function);
}

static void
test_counts_exactly (gconstpointer data)
{
  guint n = GPOINTER_TO_UINT (data);
  g_autofree char *argument = g_strdup_printf ("%u", n);
  g_autofree char *expected =
      g_strdup_printf ("work %u\nwork;branch %u\nwork;branch;leaf %u\n", n, n * 100000, n * 200000);
  g_autoptr (FdTrace) trace = record ("threads", argument);

  fd_assert_folds_to (trace, TRACED_CALLS, expected);
  g_assert_cmpuint (fd_trace_get_run (trace, 0)->n_threads, ==, n);

  /* A row for each path and one for the thread's caller, however many calls there were. */
  g_assert_cmpuint (fd_trace_get_run (trace, 0)->samples.n, ==, n * 4UL);
}

typedef struct {
  const char *hazard;
  const char *calls;
} Case;

static const Case cases[] = {
  { "outlive", "outlive 1\noutlive;branch 1\noutlive;branch;leaf 2\n" },
  { "fork", "leaf 1\nsplit 1\nsplit;branch 1\nsplit;branch;leaf 2\nsplit;leaf 2\n" },
  { "exec", "branch 1\nbranch;leaf 2\nleaf 1\nsplit 1\nsplit;branch 1\nsplit;branch;leaf 2\nsplit;leaf 2\n" },
  { "signal-stack", "interrupted 1\ninterrupted;handle 1\ninterrupted;handle;leaf 1\ninterrupted;leaf 1\n" },
  { "longjmp", "catch_jumps 1\n"
               "catch_jumps;dive 3\n"
               "catch_jumps;dive;jump 3\n"
               "catch_jumps;leaf 1\n"
               "catch_jumps;recurse_and_jump 1\n"
               "catch_jumps;recurse_and_jump;recurse_and_jump 1\n"
               "catch_jumps;recurse_and_jump;recurse_and_jump;recurse_and_jump 1\n"
               "catch_jumps;roomy 1\n" },
  { "callers", "call_in_all_ways 1\n"
               "call_in_all_ways;call_from_here;leaf 1\n"
               "call_in_all_ways;call_from_there;leaf 2\n"
               "call_in_all_ways;compare 1\n"
               "call_in_all_ways;inlined 3\n"
               "call_in_all_ways;inlined;leaf 3\n"
               "call_in_all_ways;leaf 2\n" },
  { "exit", "nap_and_exit 1\nnap_and_exit;branch 1\nnap_and_exit;branch;leaf 2\n" },
};

static void
test_case (gconstpointer data)
{
  const Case *c = data;
  g_autoptr (FdTrace) trace = record (c->hazard, NULL);

  fd_assert_folds_to (trace, TRACED_CALLS, c->calls);
}

static void
test_stragglers (void)
{
  gint64 start = g_get_monotonic_time ();
  g_autoptr (FdTrace) trace = record ("stragglers", NULL);
  double elapsed = (double) (g_get_monotonic_time () - start) * 1000;
  double lingered = row_of (trace, "linger").self[FD_BEFORE];

  fd_assert_folds_to (trace, TRACED_CALLS, "end_early 1\nend_early;leaf 1\nlinger 1\n");
  g_assert_cmpfloat (lingered, >, NAP_NS * 0.99);

  /* One thread ended before the other began. */
  g_assert_cmpfloat (lingered + row_of (trace, "end_early").total[FD_BEFORE], <, elapsed);
}

static void
test_plugins (void)
{
  g_autofree char *first = fd_test_recorded_program ("libfirst-plugin.so");
  g_autofree char *other = fd_test_recorded_program ("libother-plugin.so");
  g_autoptr (FdRun) run = run_hazard ("plugins", first, other, first);
  g_autoptr (FdTrace) trace = load_recording ();

  fd_assert_folds_to (trace, TRACED_CALLS, "plugin_run 3\nplugin_run;first 2\nplugin_run;other 1\n");
}

static void
test_signals (void)
{
  g_autoptr (FdRun) run = run_hazard ("signals");
  g_autoptr (FdTrace) trace = load_recording ();
  char *rest = NULL;
  double n_branches = g_ascii_strtod (run->out, &rest);
  double n_signals = g_ascii_strtod (rest, NULL);

  g_assert_cmpfloat (n_signals, >=, 200);
  g_assert_cmpfloat (row_of (trace, "handle").calls[FD_BEFORE], ==, n_signals);
  g_assert_cmpfloat (row_of (trace, "branch").calls[FD_BEFORE], ==, n_branches);
  g_assert_cmpfloat (row_of (trace, "leaf").calls[FD_BEFORE], ==, 2 * n_branches + n_signals);
}

static void
test_jumps_out_of_handlers (void)
{
  g_autoptr (FdTrace) trace = record ("signal-jumps", NULL);
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (trace, NULL, TRACED_CALLS);

  g_assert_cmpfloat (fd_test_row (analysis, "handle_by_jumping").calls[FD_BEFORE], ==, 200);
  g_assert_cmpfloat (fd_analysis_raw (analysis, FD_BEFORE, FD_SELF, fd_test_node (analysis, "split")), ==, 1);
}

static void
test_exceptions (gconstpointer compiler)
{
  if (!fd_test_needs_program (compiler))
    return;

  g_autofree char *source = fd_test_recorded_source ("exceptions.cpp");
  g_autofree char *program = fd_test_scratch ("exceptions");
  g_autoptr (FdRun) build = fd_run (compiler, "-O2", "-finstrument-functions", source, "-o", program);
  fd_assert_succeeded (build);

  g_autoptr (FdRun) run = run_preloaded (program, (const char *const[]){ NULL });
  g_autoptr (FdTrace) trace = load_recording ();
  fd_assert_folds_to (trace, OWN_CALLS,
                      "main 1\nmain;shop::order() 3\nmain;shop::order();shop::refuse() 3\n"
                      "main;shop::recover() 4\n");
}

static void
test_survives_being_killed (void)
{
  g_autoptr (FdRun) run = run_hazard ("crash");
  g_autoptr (FdTrace) trace = load_recording ();

  g_assert_cmpint (run->status, ==, 128 + SIGKILL);
  fd_assert_folds_to (trace, TRACED_CALLS, "branch 1\nbranch;leaf 2\n");
}

static void
test_deep_recursion (void)
{
  g_autoptr (FdTrace) trace = record ("deep", NULL);

  g_assert_cmpfloat (row_of (trace, "descend").calls[FD_BEFORE], ==, 20000);
}

/* The program removes the name by which the file is grown; a second name keeps it for the test. */
static void
test_says_when_out_of_room (void)
{
  g_autofree char *file = fd_test_write ("run.calls", "", 0);
  g_autofree char *kept = fd_test_scratch ("kept.calls");

  g_assert_no_errno (link (file, kept));

  g_autoptr (FdRun) run = run_hazard ("without-room", file);
  g_autoptr (FdTrace) trace = fd_test_load (kept);

  fd_assert_succeeded (run);
  fd_assert_contains (g_ptr_array_index (fd_trace_get_run (trace, 0)->warnings, 0),
                      "later calls are missing");
}

static void
test_spares_other_files (void)
{
  g_autofree char *file = fd_test_write ("run.calls", "my notes", -1);
  g_autoptr (FdRun) run = run_hazard ("fork");
  g_autofree char *content = NULL;

  g_assert_cmpint (run->status, ==, 0);
  fd_assert_contains (run->err, "run.calls: File exists");
  g_assert_true (g_file_get_contents (file, &content, NULL, NULL));
  g_assert_cmpstr (content, ==, "my notes");
}

static void
test_needs_only_libc (void)
{
  if (!fd_test_needs_program ("readelf"))
    return;

  g_autofree char *recorder = fd_test_recorder ();
  g_autoptr (FdRun) run = fd_run ("readelf", "--dynamic", recorder);

  fd_assert_contains (run->out, "[libc.so");
  g_assert_false (g_regex_match_simple ("NEEDED.*\\[(?!libc\\.so|ld-)", run->out, 0, 0));
}

static GBytes *
record_bytes (void)
{
  g_autoptr (FdRun) run = run_hazard ("exec");
  g_autofree char *file = fd_test_scratch ("run.calls");
  FdCallsRecord *records = NULL;

  g_assert_true (g_file_get_contents (file, (char **) &records, NULL, NULL));
  return g_bytes_new_take (records, (records->header.n_records + 1) * sizeof *records);
}

static void
test_reads_cut_files (void)
{
  g_autoptr (GBytes) whole = record_bytes ();

  for (gsize length = 1; length < g_bytes_get_size (whole); length += 61) {
    g_autoptr (GError) error = NULL;
    g_autoptr (FdTrace) trace = fd_test_try_read (g_bytes_get_data (whole, NULL), (gssize) length, &error);

    if (trace)
      fd_assert_contains (g_ptr_array_index (fd_trace_get_run (trace, 0)->warnings, 0), "cut short");
    else
      g_assert_cmpuint (error->domain, ==, FD_ERROR);
  }
}

static void
test_refuses_forward_links (void)
{
  const FdCallsRecord records[] = {
    { .header = { FD_CALLS_MAGIC, FD_CALLS_VERSION, .ns_per_tick = 1, .n_records = 2 } },
    { .thread = { .kind = FD_CALLS_THREAD } },
    { .path = { FD_CALLS_PATH, .parent = 2, .calls = 1 } },
  };
  g_autoptr (GError) error = NULL;

  g_assert_null (fd_test_try_read (records, sizeof records, &error));
  fd_assert_contains (error->message, "record 2 is damaged");
}

static void
test_survives_damage (void)
{
  g_autoptr (GBytes) whole = record_bytes ();
  g_autoptr (GRand) random = g_rand_new_with_seed (7);
  gsize size = g_bytes_get_size (whole);

  for (int i = 0; i < 100; i++) {
    g_autofree guint8 *copy = g_memdup2 (g_bytes_get_data (whole, NULL), size);
    g_autoptr (GError) error = NULL;

    for (int j = 0; j < 4; j++)
      copy[g_rand_int_range (random, 0, (gint32) size)] = (guint8) g_rand_int (random);

    g_autoptr (FdTrace) trace = fd_test_try_read (copy, (gssize) size, &error);
    g_assert_true ((trace == NULL) == (error != NULL));
  }
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_data_func ("/call-recorder/one-thread", GUINT_TO_POINTER (1), test_counts_exactly);
  g_test_add_data_func ("/call-recorder/six-threads", GUINT_TO_POINTER (6), test_counts_exactly);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *name = g_strconcat ("/call-recorder/", cases[i].hazard, NULL);

    g_test_add_data_func (name, &cases[i], test_case);
  }
  g_test_add_func ("/call-recorder/stragglers", test_stragglers);
  g_test_add_func ("/call-recorder/plugins", test_plugins);
  g_test_add_func ("/call-recorder/signals", test_signals);
  g_test_add_func ("/call-recorder/jumps-out-of-handlers", test_jumps_out_of_handlers);
  g_test_add_data_func ("/call-recorder/exceptions-gcc", "g++", test_exceptions);
  g_test_add_data_func ("/call-recorder/exceptions-clang", "clang++", test_exceptions);
  g_test_add_func ("/call-recorder/survives-being-killed", test_survives_being_killed);
  g_test_add_func ("/call-recorder/deep-recursion", test_deep_recursion);
  g_test_add_func ("/call-recorder/says-when-out-of-room", test_says_when_out_of_room);
  g_test_add_func ("/call-recorder/spares-other-files", test_spares_other_files);
  g_test_add_func ("/call-recorder/needs-only-libc", test_needs_only_libc);
  g_test_add_func ("/call-recorder/reads-cut-files", test_reads_cut_files);
  g_test_add_func ("/call-recorder/refuses-forward-links", test_refuses_forward_links);
  g_test_add_func ("/call-recorder/survives-damage", test_survives_damage);
  return g_test_run ();
}
