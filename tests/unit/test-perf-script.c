#include "support/fd-test-reader.h"

static const FdProfile *
run_of (FdTrace *trace)
{
  return fd_trace_get_run (trace, 0);
}

static void
check (const char *text, const char *expected)
{
  g_autoptr (FdTrace) trace = fd_test_read (text);

  g_assert_cmpstr (run_of (trace)->format, ==, "perf-script");
  fd_assert_folds_to (trace, NULL, expected);
  for (guint i = 0; i < run_of (trace)->warnings->len; i++)
    g_assert_null (strstr (run_of (trace)->warnings->pdata[i], "Skipped"));
}

static void
test_headers (void)
{
  static const struct {
    const char *line, *comm;
    gint64 pid, tid;
    const char *metric;
    double weight;
  } headers[] = {
    { "java  3244 cpu-clock:", "java", 0, 3244, "cpu-clock", 1 },
    { "srv 27/28 [000] 441.133575: cpu-clock:", "srv", 27, 28, "cpu-clock", 1 },
    { "Pool Worker 1 200   521.756731:      3 page-faults/period=3/:", "Pool Worker 1", 0, 200, "page-faults",
      3 },
    { "io 2/3 [x] 200   523.060218:    2004008  task-clock:", "io 2/3 [x]", 0, 200, "task-clock", 2004008 },
    { "a: b 41 75.008865:     9 cycles:ppp: ", "a: b", 0, 41, "cycles", 9 },
    { ":-1 -1 [002] 75.008865: 9 cpu_core/cycles/P:", ":-1", 0, -1, "cpu_core/cycles", 9 },
    { "sh 7 [001] 1.000001: sched:sched_switch: prev_comm=sh ==> next_pid=0", "sh", 0, 7,
      "sched:sched_switch", 1 },
    { "sh 7 1.000001: 5", "sh", 0, 7, "samples", 5 },
    { "busy 17/18    3333333 cpu-clock:", "busy", 17, 18, "cpu-clock", 3333333 },
    { "kworker/0 7 cycles:", "kworker/0", 0, 7, "cycles", 1 },
    { "Worker 1 7 cycles:", "Worker 1", 0, 7, "cycles", 1 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (headers); i++) {
    g_autofree char *text =
        g_strconcat ("# cmdline : perf record\n", headers[i].line, "\n\t10 f (/a)\n", NULL);
    g_autoptr (FdTrace) trace = fd_test_read (text);
    const FdProfile *profile = run_of (trace);

    g_assert_cmpstr (profile->threads[0].name, ==, headers[i].comm);
    g_assert_cmpint (profile->threads[0].pid, ==, headers[i].pid);
    g_assert_cmpint (profile->threads[0].tid, ==, headers[i].tid);
    g_assert_cmpstr (profile->metrics[0].name, ==, headers[i].metric);
    g_assert_cmpfloat (profile->metrics[0].total, ==, headers[i].weight);
  }
}

static void
test_times_are_exact (void)
{
  g_autoptr (FdTrace) trace = fd_test_read ("a 1 1700000000.000000001: 1 cycles:\n\t10 f (/a)\n\n"
                                            "a 1 1700000000.000002: 1 cycles:\n\t10 f (/a)\n");

  g_assert_cmpint (run_of (trace)->samples.time[0], ==, 1700000000000000001);
  g_assert_cmpint (run_of (trace)->samples.time[1], ==, 1700000000000002000);
}

static void
test_each_event_is_a_metric (void)
{
  g_autoptr (FdTrace) trace = fd_test_read ("a 1 1.0: 3 page-faults:\n\t10 f (/a)\n\n"
                                            "a 1 1.1: 500 cpu-clock:uhH:\n\t20 g (/a)\n\n"
                                            "a 1 1.2: 7 cpu-clock:uhH:\n\t20 g (/a)\n");

  fd_assert_folds_to (trace, NULL, "g 507\n");
  fd_assert_folds_to (trace, "--metric=page-faults", "f 3\n");
  g_assert_cmpint (run_of (trace)->metrics[0].unit, ==, FD_UNIT_COUNT);
  g_assert_cmpint (run_of (trace)->metrics[1].unit, ==, FD_UNIT_NS);
}

static void
test_names_stay_whole (void)
{
  check ("a 1 1.0: 1 cycles:\n\t1 P::operator->() const+0x1f (/a (deleted))\n\t2 net/http.(*Client).Do (/a)\n"
         "\t3 (anonymous namespace)::f(int, char) (/a)\n",
         "(anonymous namespace)::f(int, char);net/http.(*Client).Do;P::operator->() const 1\n");
  check ("a 1 1.0: 1 cycles:\n\t1 f(int)\n\t2 main\n", "main;f(int) 1\n");
}

static void
test_unnamed_frames_stay (void)
{
  check ("a 1 1.0: 1 cycles:\n\t1 [unknown] ([unknown])\n\t2  (/lib/libz.so)\n\t3 [unknown] (/bin/a)\n",
         "[a];[libz.so];[unknown] 1\n");
}

static void
test_any_indentation (void)
{
  check ("a 1 1.0: 1 cycles: \r\n      10 f (/a) \r\n      20 main (/a)\r\n\r\n", "main;f 1\n");
  check ("a 1 1.0: 1 cycles:\n10 f (/a)\n20 main (/a)\na 1 1.1: 2 cycles:\n20 main (/a)",
         "main 2\nmain;f 1\n");
}

static void
test_inlined_frames (void)
{
  check ("a 1 1.0: 1 cycles:\n\t10 in+0x1 (inlined)\n\t10 f+0x1 (/a)\n", "f;in 1\n");
  check ("a 1 1.0: 1 cycles:\n\t10 La::f->Lb::g (/tmp/perf-1.map)\n", "La::f;Lb::g 1\n");
}

static void
test_source_lines (void)
{
  const char *text = "a 1 1.0: 1 cycles:\n\t10 in\n  a.h:3 (inlined)\n\t10 f (/a)\n  a.c:12\n"
                     "\t20 g (/a)\n  ??:0\n\t30 h (/lib.so)\n  lib.so[27b25]\n";
  g_autoptr (FdTrace) trace = fd_test_read (text);
  const FdProfile *profile = run_of (trace);
  const FdLocation *leaf = &profile->locations[profile->stacks.location[profile->samples.stack[0]]];

  check (text, "h;g;f;in 1\n");
  g_assert_cmpuint (leaf->line, ==, 3);
  g_assert_cmpstr (profile->functions[leaf->function].file, ==, "a.h");
  g_assert_true (leaf->inlined);
}

static void
test_kernel_frames (void)
{
  g_autoptr (FdTrace) trace = fd_test_read ("a 1 1.0: 1 cycles:\n\t1 k ([kernel.kallsyms])\n\t2 k ([ext4])\n"
                                            "\t3 k (/lib/x.ko)\n\t4 k (/boot/vmlinux-6)\n\t5 u ([vdso])\n");
  const FdProfile *profile = run_of (trace);

  g_assert_cmpuint (profile->n_functions, ==, 5);
  for (guint i = 0; i < profile->n_functions; i++)
    g_assert_cmpint (profile->functions[i].kind, ==,
                     *profile->functions[i].name == 'k' ? FD_FUNCTION_KERNEL : FD_FUNCTION_NATIVE);
}

static void
test_without_call_chains (void)
{
  check ("        abc 12   1.000001:   5 cpu-clock:      5594d0 f+0x3b (/a)\n"
         "        abc 12   1.000002:   6 cpu-clock:      5594e0 g+0x1 (/a)\n",
         "f 5\ng 6\n");
}

static void
test_empty_stack_keeps_weight (void)
{
  check ("a 1 1.0: 4 cycles:\n\na 1 1.1: 1 cycles:\n\t10 f (/a)\n", "[no stack] 4\nf 1\n");
}

static void
test_records_are_not_samples (void)
{
  g_autoptr (FdTrace) trace =
      fd_test_read ("sh 1 1.0: PERF_RECORD_COMM exec: a:1/1\n"
                    "a 1 1.1: PERF_RECORD_MMAP2 1/1: [0x1000(0x1000) @ 0]: r-xp /a\n"
                    "a 1 1.2: 1 cycles:\n\t10 f (/a)\n\na 1 1.3: PERF_RECORD_LOST lost 12\n");

  fd_assert_folds_to (trace, NULL, "f 1\n");
  g_assert_cmpuint (run_of (trace)->warnings->len, ==, 1);
  g_assert_cmpstr (run_of (trace)->warnings->pdata[0], ==, "12 samples were lost.");
}

static void
test_threads_go_by_id (void)
{
  g_autoptr (FdTrace) trace =
      fd_test_read ("sh 1 1.0: 1 cycles:\n\t10 f (/a)\n\napp 1 1.1: 1 cycles:\n\t10 f (/a)\n");

  g_assert_cmpuint (run_of (trace)->n_threads, ==, 1);
  g_assert_cmpstr (run_of (trace)->threads[0].name, ==, "app");
}

static void
test_cut_stack_is_left_out (void)
{
  g_autoptr (FdTrace) trace = fd_test_read (
      "a 1 1.0: 1 cycles:\n\t10 f (/a)\n\t20 main (/a)\n\na 1 1.1: 1 cycles:\n\t10 f (/a)\n\t20 ma");

  fd_assert_folds_to (trace, NULL, "main;f 1\n");
  fd_assert_contains ((const char *) run_of (trace)->warnings->pdata[0], "cut short");
}

static void
test_skipped_line_has_its_number (void)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < 25; i++)
    g_string_append_printf (text, "%sapp 7 1.%02u: 1000 cpu-clock:\n\t10 main (/bin/app)\n\n",
                            i == 14 ? "nonsense\n" : "", i);

  g_autoptr (FdTrace) trace = fd_test_read (text->str);
  fd_assert_contains (run_of (trace)->warnings->pdata[0], "(line 43)");
}

static void
test_knows_a_cut (void)
{
  const struct {
    const char *end;
    gboolean is_cut_short;
  } cases[] = {
    { "a 1 1.", TRUE },
    { "a 1 1.2: 1 cycles:\n", TRUE },
    { "a 1 1.2: 1 cycles:\n\t10 f (/a)\n", TRUE },
    { "a 1 1.2: 1 cycles:\n\t10 f (/a)\n\t20 main (/", TRUE },
    { "a 1 1.2: 1 cycles:\n\t10 f (/a)\n\t20 main (/a)", FALSE },
    { "a 1 1.2: 1 cycles:\n\t10 f (/a)\n\t30 start_thread (/a)\n", FALSE },
    { "# the end", FALSE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *text =
        g_strconcat ("a 1 1.1: 1 cycles:\n\t10 f (/a)\n\t20 main (/a)\n\n", cases[i].end, NULL);
    g_autoptr (FdTrace) trace = fd_test_read (text);

    g_assert_cmpint (run_of (trace)->is_cut_short, ==, cases[i].is_cut_short);
  }
}

static void
test_offsets_in_libraries (void)
{
  g_autoptr (FdTrace) trace = fd_test_read (
      "a 1 1.0: 5 task-clock:X:\n\t55501010 f+0x1 (/a (deleted)+0x1010)\n\t55502000 [unknown] (/b+0x2000)\n\n"
      "a 1 1.1: 5 task-clock:X:\n\t55501020 f+0x11 (/a (deleted)+0x1020)\n\t55502000 [unknown] (/b+0x2000)\n\n");

  fd_assert_folds_to (trace, NULL, "[b];f 10\n");
  g_assert_cmpint (run_of (trace)->metrics[0].unit, ==, FD_UNIT_NS);
  g_assert_cmpstr (fd_test_find_function (trace, "f")->library, ==, "/a (deleted)");
  g_assert_cmphex (run_of (trace)->mappings[fd_test_find_location (trace, "[b]")->mapping].start, ==,
                   0x55500000);
}

static void
test_frames_without_indent (void)
{
  check ("java 19 cycles:\nff10 leaf ([kernel.kallsyms])\n20 main (/a)\n\n", "main;leaf 1\n");
}

static void
test_too_few_fields (void)
{
  static const char *const texts[] = {
    "w \n\t            1149 leaf\n\n", "\n\t            1149 leaf\n\n",
    "    250000 \n\t            1149 leaf (/a)\n\t            1200 main (/a)\n\n"
  };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++) {
    g_autoptr (GError) error = NULL;

    g_assert_null (fd_test_try_read (texts[i], -1, &error));
    fd_assert_contains (error->message, "add the fields comm, tid and time");
  }
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/perf-script/headers", test_headers);
  g_test_add_func ("/perf-script/times-are-exact", test_times_are_exact);
  g_test_add_func ("/perf-script/each-event-is-a-metric", test_each_event_is_a_metric);
  g_test_add_func ("/perf-script/names-stay-whole", test_names_stay_whole);
  g_test_add_func ("/perf-script/unnamed-frames-stay", test_unnamed_frames_stay);
  g_test_add_func ("/perf-script/any-indentation", test_any_indentation);
  g_test_add_func ("/perf-script/inlined-frames", test_inlined_frames);
  g_test_add_func ("/perf-script/source-lines", test_source_lines);
  g_test_add_func ("/perf-script/kernel-frames", test_kernel_frames);
  g_test_add_func ("/perf-script/without-call-chains", test_without_call_chains);
  g_test_add_func ("/perf-script/empty-stack-keeps-weight", test_empty_stack_keeps_weight);
  g_test_add_func ("/perf-script/records-are-not-samples", test_records_are_not_samples);
  g_test_add_func ("/perf-script/threads-go-by-id", test_threads_go_by_id);
  g_test_add_func ("/perf-script/cut-stack-is-left-out", test_cut_stack_is_left_out);
  g_test_add_func ("/perf-script/skipped-line-has-its-number", test_skipped_line_has_its_number);
  g_test_add_func ("/perf-script/knows-a-cut", test_knows_a_cut);
  g_test_add_func ("/perf-script/offsets-in-libraries", test_offsets_in_libraries);
  g_test_add_func ("/perf-script/frames-without-indent", test_frames_without_indent);
  g_test_add_func ("/perf-script/too-few-fields", test_too_few_fields);
  return g_test_run ();
}
