/* The folders that Gradle leaves after Android's Microbenchmark. Folded stacks stand in for the traces. */

#include "support/fd-test-binary.h"
#include "support/fd-test-library.h"

#define DEVICE "outputs/connected_android_test_additional_output/releaseAndroidTest/connected/Pixel 6 - 14"
#define TIME "2026-01-15-10-00-00"
#define SAMPLED(benchmark) benchmark "-stackSampling-" TIME ".trace"
#define METHODS(benchmark) benchmark "-methodTracing-" TIME ".trace"
#define PHASES "[{\"ph\": \"X\", \"name\": \"Warmup\", \"ts\": 0, \"dur\": 5, \"pid\": 1, \"tid\": 1}]"
#define FLAG "-Pandroid.testInstrumentationRunnerArguments.androidx.benchmark.profiling.mode=StackSampling"

static void
put (const char *folder, const char *name, const char *content)
{
  g_autofree char *path = g_build_filename (folder, DEVICE, name, NULL);

  fd_test_put (path, content, 0);
}

/* What is there in every mode. The result file names `trace`. */
static void
put_results (const char *folder, const char *metric, int median, const char *trace)
{
  g_autofree char *other = g_build_filename (folder, "intermediates/ids.txt", NULL);
  g_autofree char *results = g_strdup_printf (
      "{\"context\": {\"sustainedPerformanceModeEnabled\": false}, \"benchmarks\": [{\"metrics\": {\"%s\": "
      "{\"median\": %d}}, \"profilerOutputs\": [{\"filename\": \"%s\"}]}]}",
      metric, median, trace);

  put (folder, "app-benchmarkData.json", results);
  put (folder, "List_sort_" TIME ".perfetto-trace", PHASES);
  fd_test_put (other, "int id title 7\n", 0);
}

static void
put_sampled (const char *folder, int median)
{
  put_results (folder, "timeNs", median, SAMPLED ("List_sort"));
  put (folder, SAMPLED ("List_sort"), "main;sort 5000\n");
}

static void
assert_reports (const char *part, const char *before, const char *after)
{
  g_autoptr (FdRun) run = fd_run_flamediff ("report", before, after);

  fd_assert_succeeded (run);
  fd_assert_contains (run->out, part);
  g_assert_cmpstr (run->err, ==, "");
}

static void
test_two_folders (void)
{
  put_sampled ("old", 4000);
  put_sampled ("new", 3000);
  put ("new", METHODS ("List_sort"), "main;traced 1\n");

  assert_reports ("4.00 µs → 3.00 µs, −25%", "old", "new");
  assert_reports ("4.00 µs → 3.00 µs, −25%", "old/" DEVICE, "new/" DEVICE);
  fd_assert_shows ("new", "main;sort 5000\n");
  fd_must_refuse ("open the folder that it is in", "top", "old/" DEVICE "/app-benchmarkData.json");
}

static void
test_zip (void)
{
  put_sampled ("old", 4000);
  put_sampled ("new", 3000);
  put ("new", SAMPLED ("List_draw"), "main;draw 5000\n");

  g_autoptr (FdRun) zip = fd_run ("sh", "-c", "zip -qr old.zip old && zip -qr new.zip new");
  fd_assert_succeeded (zip);
  assert_reports ("4.00 µs → 3.00 µs, −25%", "old.zip", "new.zip");
}

static void
test_several_benchmarks (void)
{
  put_sampled ("old", 4000);
  fd_must_run ("save", "old", "--dst", "base");
  put_sampled ("new", 5000);
  put ("new", SAMPLED ("List_draw"), "main;draw 5000\n");

  fd_must_refuse ("several benchmarks", "top", "new");
  assert_reports ("4.00 µs → 5.00 µs, +25%", "base", "new");
  assert_reports ("5.00 µs → 4.00 µs, −20%", "new", "old");

  fd_test_save ("unrelated", "a 1\n");
  fd_must_refuse ("several benchmarks", "report", "unrelated", "new");
}

static void
test_no_trace (void)
{
  put_results ("build", "timeNs", 4000, "");
  fd_must_refuse (FLAG, "save", "build");
  fd_must_refuse (FLAG, "save", "--src-dir", "build");
  fd_must_refuse (FLAG, "top", "build/" DEVICE);

  fd_test_put ("bare/app-benchmarkData.json", "{\"benchmarks\": [{\"metrics\": {\"timeNs\": {}}}]}", 0);
  fd_must_refuse (FLAG, "save", "bare");

  put_results ("macro", "timeToInitialDisplayMs", 400, "");
  fd_must_run ("save", "macro");
}

static void
test_method_trace (void)
{
  put_results ("build", "timeNs", 4000, METHODS ("List_sort"));
  put ("build", METHODS ("List_sort"), "main;traced 1\n");

  g_autoptr (FdRun) traced = fd_run_flamediff ("save", "build", "--dst", "traced");
  fd_assert_contains (traced->err, FLAG);
  fd_assert_shows ("traced", "main;traced 1\n");
}

/* It has off-CPU time, as Microbenchmark's traces do, and enough samples for a verdict. */
static char *
write_fixed_time_trace (const char *name)
{
  g_autoptr (GString) text = g_string_new ("'SIMPLEPERF' u16:1 u32{5{1'cpu-clock' 1'sched:sched_switch'}} ");

  for (guint time = 1; time <= 100; time++)
    g_string_append_printf (text, "u32{1{1:%u 2:7 3{1:16} 4:20}} ", time);

  g_autoptr (GBytes) bytes = fd_test_assemble (g_string_append (text, "u32{3{2'app' 3'sort'}} u32:0")->str);
  return fd_test_write (name, g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes));
}

/* However much slower everything became, the two traces would be as long as each other. */
static void
test_traces_without_results (void)
{
  g_autofree char *path = write_fixed_time_trace (SAMPLED ("List_sort"));
  g_autoptr (FdRun) save = fd_run_flamediff ("save", path, "--dst", "saved");

  fd_assert_succeeded (save);
  fd_assert_contains (save->err, "benchmarkData.json");
  fd_must_run ("save", path, "--dst", "later");

  g_autoptr (FdRun) run = fd_run_flamediff ("report", "--json", "--fail-over", "5", "saved", "later");
  g_autoptr (JsonObject) report = fd_run_parse_json (run);
  g_assert_cmpint (run->status, ==, 3);
  g_assert_cmpstr (json_object_get_string_member (report, "doubt"), ==, "fixed-time");
}

static void
test_history_is_of_iterations (void)
{
  for (int point = 0; point < 8; point++) {
    g_autofree char *folder = g_strdup_printf ("build-%d", point);
    const char *trace = point < 4 ? SAMPLED ("List_sort") : SAMPLED ("List_renamed");

    put_results (folder, "timeNs", (point < 4 ? 4000 : 8000) + 10 * (point % 3), trace);
    put (folder, trace, "main;sort 5001\nmain;rest 700\n");
    fd_must_run ("save", folder, "--benchmark", "sort", "--dst", folder);
  }

  g_autoptr (FdRun) run = fd_run_flamediff ("history", "sort", "--json");
  g_autoptr (JsonObject) history = fd_run_parse_json (run);
  JsonObject *first = json_array_get_object_element (json_object_get_array_member (history, "points"), 0);

  g_assert_cmpfloat (json_object_get_double_member (first, "total"), ==, 4000);
  fd_assert_contains (run->out, "An iteration takes 2.0× as long");
}

static void
put_benchmark (const char *folder, const char *trace, int median)
{
  put_results (folder, "timeNs", median, trace);
  put (folder, trace, "main;sort 5000\n");
}

static void
test_different_benchmarks (void)
{
  put_sampled ("old", 4000);
  fd_must_run ("save", "old", "--dst", "base");
  for (int median = 2000; median <= 8000; median *= 2) {
    put_benchmark ("new", SAMPLED ("List_draw"), median);

    g_autoptr (FdRun) run = fd_run_flamediff ("report", "--json", "--fail-over=5", "base", "new");
    g_autoptr (JsonObject) report = fd_run_parse_json (run);
    g_assert_cmpint (run->status, ==, 3);
    g_assert_cmpstr (json_object_get_string_member (report, "doubt"), ==, "benchmarks-differ");
    g_assert_cmpstr (json_object_get_string_member (report, "headline"), ==,
                     "Cannot tell: the sides are different benchmarks, List_sort and List_draw");
    fd_assert_contains (json_object_get_string_member (report, "advice"), "--rename");
    g_assert_cmpuint (json_array_get_length (json_object_get_array_member (report, "warnings")), ==, 0);
  }
}

static void
test_renamed_benchmark (void)
{
  put_sampled ("old", 4000);
  put_benchmark ("new", SAMPLED ("List_order"), 8000);

  g_autoptr (FdRun) run =
      fd_run_flamediff ("report", "--fail-over=5", "--rename=List_sort=List_order", "old", "new");
  g_assert_cmpint (run->status, ==, 1);

  fd_must_run ("save", "old", "--benchmark", "sort", "--dst", "first");
  fd_must_run ("save", "new", "--benchmark", "sort", "--dst", "second");
  assert_reports ("An iteration takes 2.0× as long", "first", "second");
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/microbenchmark/two-folders", test_two_folders);
  g_test_add_func ("/microbenchmark/zip", test_zip);
  g_test_add_func ("/microbenchmark/several-benchmarks", test_several_benchmarks);
  g_test_add_func ("/microbenchmark/no-trace", test_no_trace);
  g_test_add_func ("/microbenchmark/method-trace", test_method_trace);
  g_test_add_func ("/microbenchmark/traces-without-results", test_traces_without_results);
  g_test_add_func ("/microbenchmark/history-is-of-iterations", test_history_is_of_iterations);
  g_test_add_func ("/microbenchmark/different-benchmarks", test_different_benchmarks);
  g_test_add_func ("/microbenchmark/renamed-benchmark", test_renamed_benchmark);
  return g_test_run ();
}
