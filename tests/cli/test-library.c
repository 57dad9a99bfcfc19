/* The library's commands, without a terminal. */

#include "library/fd-library.h"
#include "support/fd-test-library.h"

#include <glib/gstdio.h>

#define RESULTS(file, median)                                                                                 \
  "{\"context\": {}, \"benchmarks\": [{\"metrics\": {\"timeNs\": {\"median\": 1}}, \"profilerOutputs\": []}," \
  "{\"metrics\": {\"timeNs\": {\"minimum\": 900, \"median\": " median ", \"maximum\": 9000}},"                \
  "\"profilerOutputs\": [{\"filename\": \"" file "\"}]}]}"

static void
delete_file (const char *name)
{
  g_autofree char *path = fd_test_scratch (name);

  g_assert_no_errno (g_unlink (path));
}

/* `diff` goes on to open a window, which fails here for want of a display. */
#define assert_saves_comparison(part, ...)                                                                   \
  G_STMT_START                                                                                               \
  {                                                                                                          \
    g_autoptr (FdRun) run = fd_run_flamediff ("diff", __VA_ARGS__);                                          \
    fd_assert_contains (run->out, part);                                                                     \
  }                                                                                                          \
  G_STMT_END

static void
test_outlives_source (void)
{
  fd_test_put ("one.txt", "a;b 2\r\n", 0);
  fd_test_put ("other/one.txt", "a;b 4\n", 0);
  fd_must_run ("save", "one.txt", "other/one.txt", "--dst", "main");
  delete_file ("one.txt");
  delete_file ("other/one.txt");

  fd_assert_shows ("main", "a;b 3\n");
  fd_must_run ("extract", "main", "back");
  fd_assert_file_holds ("back/one.txt", "a;b 2\r\n");
  fd_assert_file_holds ("back/one-2.txt", "a;b 4\n");
}

static void
test_originals_of_pipes_and_folders (void)
{
  fd_test_save ("piped", "a 1\n");
  fd_must_run ("extract", "piped");
  fd_assert_file_holds ("stdin", "a 1\n");

  fd_test_put ("runs/1.folded", "a;b 1\n", 0);
  fd_test_put ("runs/2.folded", "a;b 3\n", 0);
  fd_must_run ("save", "runs");
  fd_must_run ("export", "runs", "--originals", "-o", "moved.flametrace");
  fd_must_run ("extract", "moved.flametrace", "back");
  fd_assert_shows ("back", "a;b 2\n");
}

static void
test_file_or_name (void)
{
  fd_test_save ("main", "saved 1\n");
  fd_test_put ("main", "\177ELF\2\1\1", 0);
  fd_assert_shows ("main", "saved 1\n");
  fd_test_put ("main", "file 1\n", 0);
  fd_assert_shows ("main", "file 1\n");
  fd_must_refuse ("nothing is saved under that name", "top", "mian");
}

static void
test_failed_recording_is_not_the_saved_one (void)
{
  g_autofree char *path = fd_test_write ("new.perf", "saved 1\n", -1);

  fd_must_run ("save", "new.perf");
  fd_test_put ("new.perf", "", 0);
  fd_must_refuse ("the file is empty", "top", "new.perf");

  g_unlink (path);
  g_autoptr (FdRun) run = fd_run_flamediff ("top", "new.perf");
  fd_assert_contains (run->out, "saved");
  fd_assert_contains (run->err, "There is no such file here");
}

static void
test_one_recording_is_one_run (void)
{
  fd_test_put ("first", "a 1\n", 0);
  fd_test_put ("second", "a 4\n", 0);
  fd_must_run ("save", "first", "second", "first", "--files=runs", "--dst", "both");
  fd_assert_shows ("both", "a 2.5\n");

  g_autoptr (GString) stacks = g_string_new (NULL);
  for (guint i = 1; i <= 30; i++)
    g_string_append_printf (stacks, "main;f%u %u\n", i, i * i);
  fd_test_put ("untimed", stacks->str, 0);
  fd_test_put ("timed", "app 7/8 1.0: 1000 cycles:\n\t56 main (/app)\n\n", 0);
  for (const char *const *name = (const char *const[]){ "untimed", "timed", NULL }; *name; name++) {
    fd_must_run ("save", *name, "--dst", "runs", "--force");

    g_autoptr (FdRun) again = fd_run_flamediff ("save", *name, "--dst", "runs", "--add");
    fd_assert_succeeded (again);
    fd_assert_contains (again->err, "has this recording already");
    fd_must_refuse ("there is no run 2", "top", "runs", "--run=2");
  }
}

static void
test_overwrite_and_add (void)
{
  fd_test_save ("main", "a 1\n");
  fd_test_put ("new", "a 3\n", 0);
  fd_must_refuse ("--force", "save", "new", "--dst", "main");
  fd_assert_shows ("main", "a 1\n");

  fd_must_run ("save", "new", "--dst", "main", "--add");
  fd_assert_shows ("main", "a 2\n");
  fd_must_run ("save", "new", "--dst", "main", "--force");
  fd_assert_shows ("main", "a 3\n");
  fd_must_run ("remove", "--undo", "main");
  fd_assert_shows ("main_001", "a 2\n");

  fd_test_put ("perf", "app 7/8 1.0: 1000 cpu-clock:\n\t56 main (/app)\n\n", 0);
  fd_must_refuse ("no metric in common", "save", "perf", "--dst", "main", "--add");
}

static void
test_search (void)
{
  fd_test_put ("out/a/B_x-stackSampling-1.trace", "old 1\n", 1000);
  fd_test_put ("out/Pixel 6/deep/B_x-stackSampling-0.trace", "new 1\n", 2000);
  fd_test_put ("out/B_x-stackSampling-2.trace.bak", "backup 1\n", 3000);

  g_autoptr (FdRun) run = fd_run_flamediff ("save", "--src-dir", "out", "--dst", "found");
  fd_assert_contains (run->out, "newest of 2 matching files: out/Pixel 6/deep/B_x-stackSampling-0.trace");
  fd_assert_shows ("found", "new 1\n");

  fd_must_run ("save", "out", "--pattern", "nothing|.*-1\\.trace");
  fd_assert_shows ("B_x-stackSampling-1.trace", "old 1\n");
  fd_must_refuse ("no file beneath it", "save", "--src-dir", "out", "--pattern", "stackSampling");
  fd_must_refuse ("give a trace to save", "save");

  fd_test_put ("copied/before/B_x-stackSampling-1.trace", "old 1\n", 1000);
  fd_test_put ("copied/after/B_x-stackSampling-2.trace", "new 1\n", 1000);
  fd_must_run ("save", "copied", "--dst", "later");
  fd_assert_shows ("later", "new 1\n");
}

static void
test_list_and_ids (void)
{
  fd_test_save ("first", "a 1\n");
  fd_test_save ("second", "a 2\n");
  fd_test_put ("file", "a 3\n", 0);
  fd_assert_listed ("traces", "second|first");

  g_autoptr (FdRun) run = fd_run_flamediff ("list");
  g_assert_true (
      g_regex_match_simple ("^Id +Name +Last Modified.*\n 1  second +\\d{4}-.*\n 2  first ", run->out, 0, 0));

  fd_must_run ("diff", "--before-id", "2", "--after-file", "file", "-o", "d.folded");
  fd_assert_file_holds ("d.folded", "a 1 3\n");
  fd_must_run ("diff", "--before-file", "file", "second", "-o", "d.folded");
  fd_assert_file_holds ("d.folded", "a 3 2\n");
  fd_must_refuse ("no saved trace has the id 3", "diff", "--before-id", "3", "--after-id", "1");
  fd_must_refuse ("give two traces", "diff", "--before-id", "1");
  fd_must_refuse ("give two traces", "diff", "first");
  fd_assert_listed ("comparisons", "");
}

static void
test_comparison_survives (void)
{
  fd_test_save ("old", "a;x 1\n");
  fd_test_put ("new", "a;x 2\n", 0);
  assert_saves_comparison ("“diff_old_new”", "old", "new", "--hide", "x");
  assert_saves_comparison ("“diff_old_new_001”", "old", "new");
  fd_assert_listed ("traces", "new|old");
  delete_file ("new");

  fd_must_run ("rename", "old", "older");
  fd_test_save ("older", "a 7\n");
  fd_test_save ("older", "a 8\n");
  fd_must_run ("remove", "new", "diff_old_new");
  fd_assert_listed ("traces", "older");
  fd_assert_shows ("diff_old_new_001", "a;x 1 2\n");

  fd_must_run ("remove", "diff_old_new_001");
  fd_must_run ("remove", "--undo", "diff_old_new");
  fd_assert_shows ("diff_old_new", "a 1 2\n");
}

static guint
count_kept (void)
{
  g_autofree char *library = fd_library_get_folder ();
  g_autofree char *kept = g_build_filename (library, "kept", NULL);
  g_autoptr (GDir) files = g_dir_open (kept, 0, NULL);
  guint count = 0;

  while (g_dir_read_name (files))
    count++;
  return count;
}

static void
test_unused_data_is_freed (void)
{
  fd_test_save ("a", "a 1\n");
  fd_test_save ("b", "a 2\n");
  assert_saves_comparison ("Saved", "a", "b");
  g_assert_cmpuint (count_kept (), ==, 2);

  g_autofree char *comparison = fd_library_find (FD_STORED_COMPARISON, "diff_a_b");
  g_assert_no_errno (g_unlink (comparison));
  fd_test_save ("c", "a 3\n");
  g_assert_cmpuint (count_kept (), ==, 0);
}

static void
test_shared_comparison (void)
{
  fd_test_save ("a", "f 1\n");
  fd_test_save ("b", "f 2\n");
  assert_saves_comparison ("Saved", "a", "b");
  fd_must_run ("export", "diff_a_b", "-o", "whole.flamediff");

  g_autofree char *linked = fd_library_find (FD_STORED_COMPARISON, "diff_a_b");
  g_autofree char *elsewhere = fd_test_scratch ("another-library");
  g_setenv ("FLAMEDIFF_LIBRARY", elsewhere, TRUE);
  fd_must_refuse ("is not in this library", "report", linked);
  fd_assert_shows ("whole.flamediff", "f 1 2\n");
  fd_must_run ("save", "whole.flamediff");
  fd_assert_listed ("comparisons", "whole");
  fd_assert_listed ("traces", "b|a");
  g_unsetenv ("FLAMEDIFF_LIBRARY");
}

static void
test_names_of_received_comparisons (void)
{
  fd_test_save ("a", "f 1\n");
  fd_test_save ("b", "f 2\n");
  fd_must_run ("diff", "a", "b", "-o", "a.flamediff");
  fd_must_run ("save", "a.flamediff", "--notes", "from Kim");
  fd_must_refuse ("comparison named “a” already exists; --force", "save", "a.flamediff");
  fd_must_refuse ("this is a comparison", "save", "a.flamediff", "--add");
  fd_assert_listed ("comparisons", "a");

  g_autoptr (FdRun) run = fd_run_flamediff ("list");
  fd_assert_contains (run->out, "from Kim");
}

static void
test_comparison_that_cannot_open_is_not_saved (void)
{
  fd_test_save ("a", "f 1\n");
  fd_must_refuse ("no stack is left", "diff", "a", "a", "--focus=typo");
  fd_must_refuse ("has no times", "diff", "a", "a", "--to=1s");
  fd_assert_listed ("comparisons", "");
}

static void
test_import (void)
{
  fd_test_put ("data/saved-traces/z old", "a 1\n", 1600000000);
  fd_test_put ("data/saved-traces/new.trace", "a 2\n", 1700000000);
  fd_test_put ("data/saved-traces/meta.json", "{}", 0);
  fd_must_run ("import", "data/saved-traces");
  fd_test_put ("data/saved-traces/broken", "no trace", 1800000000);
  fd_test_put ("data/saved-traces/oldest", "a 3\n", 1500000000);
  fd_must_refuse ("1 file could not be imported", "import", "data");
  fd_assert_listed ("traces", "new.trace|z old|oldest");

  g_autoptr (FdRun) run = fd_run_flamediff ("list", "--json");
  fd_assert_contains (run->out, "2020-09-13T12:26:40Z");
}

static void
test_init (void)
{
  g_autofree char *library = fd_library_get_folder ();
  g_autoptr (FdRun) run = fd_run_flamediff ("init", "--verify-only");

  fd_assert_succeeded (run);
  fd_assert_contains (run->out, library);
  fd_assert_contains (run->out, "valgrind");
  g_assert_false (g_file_test (library, G_FILE_TEST_EXISTS));
  fd_must_run ("init");
  g_assert_true (g_file_test (library, G_FILE_TEST_IS_DIR));
}

static void
test_microbenchmark (void)
{
  fd_test_put ("1/x.trace", "a 1\n", 0);
  fd_test_put ("1/app-benchmarkData.json", RESULTS ("x.trace", "4000"), 0);
  fd_test_put ("2/y.trace", "a 1\n", 0);
  fd_test_put ("2/app-benchmarkData.json", RESULTS ("y.trace", "3000.0"), 0);
  fd_must_run ("save", "1/x.trace", "--dst", "base");
  delete_file ("1/app-benchmarkData.json");

  g_autoptr (FdRun) run = fd_run_flamediff ("diff", "base", "2/y.trace", "-o", "d.svg");
  fd_assert_contains (run->out, "4.00 µs (900 ns to 9.00 µs) → 3.00 µs (900 ns to 9.00 µs), −25%");

  g_autoptr (FdRun) text = fd_run_flamediff ("report", "base", "2/y.trace");
  g_autoptr (FdRun) markdown = fd_run_flamediff ("report", "base", "2/y.trace", "--markdown");
  fd_assert_contains (text->out, run->out);
  fd_assert_contains (markdown->out, run->out);
}

static void
test_commit (void)
{
  g_autofree char *git = g_find_program_in_path ("git");

  if (git == NULL) {
    g_test_skip ("git is not installed");
    return;
  }

  g_autoptr (FdRun) init = fd_run (git, "init");
  g_autoptr (FdRun) commit =
      fd_run (git, "-c", "user.name=T", "-c", "user.email=t@example.org", "commit", "--allow-empty", "-m.");
  g_autoptr (FdRun) head = fd_run (git, "rev-parse", "HEAD");

  fd_test_put ("fresh", "a 1\n", time (NULL) + 1);
  fd_must_run ("save", "fresh");

  /* A file that lies in a repository may still be of any program. */
  g_autoptr (FdRun) list = fd_run_flamediff ("list", "--json");
  fd_assert_succeeded (head);
  fd_assert_contains (list->out, "fresh");
  g_assert_null (strstr (list->out, "commit\""));
}

static void
test_diff_opens_a_saved_comparison (void)
{
  fd_test_save ("a", "f 1\n");
  fd_test_save ("b", "f 2\n");
  assert_saves_comparison ("Saved", "a", "b");

  g_autoptr (FdRun) opened = fd_run_flamediff ("open", "diff_a_b");
  g_autoptr (FdRun) diffed = fd_run_flamediff ("diff", "diff_a_b");
  g_assert_cmpstr (diffed->out, ==, "");
  g_assert_cmpstr (diffed->err, ==, opened->err);
  fd_must_refuse ("no stack is left", "diff", "diff_a_b", "--focus=typo");
  fd_assert_listed ("comparisons", "diff_a_b");
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/library/outlives-source", test_outlives_source);
  g_test_add_func ("/library/originals-of-pipes-and-folders", test_originals_of_pipes_and_folders);
  g_test_add_func ("/library/file-or-name", test_file_or_name);
  g_test_add_func ("/library/failed-recording-is-not-the-saved-one",
                   test_failed_recording_is_not_the_saved_one);
  g_test_add_func ("/library/one-recording-is-one-run", test_one_recording_is_one_run);
  g_test_add_func ("/library/overwrite-and-add", test_overwrite_and_add);
  g_test_add_func ("/library/search", test_search);
  g_test_add_func ("/library/list-and-ids", test_list_and_ids);
  g_test_add_func ("/library/comparison-survives", test_comparison_survives);
  g_test_add_func ("/library/unused-data-is-freed", test_unused_data_is_freed);
  g_test_add_func ("/library/shared-comparison", test_shared_comparison);
  g_test_add_func ("/library/names-of-received-comparisons", test_names_of_received_comparisons);
  g_test_add_func ("/library/comparison-that-cannot-open-is-not-saved",
                   test_comparison_that_cannot_open_is_not_saved);
  g_test_add_func ("/library/import", test_import);
  g_test_add_func ("/library/init", test_init);
  g_test_add_func ("/library/microbenchmark", test_microbenchmark);
  g_test_add_func ("/library/commit", test_commit);
  g_test_add_func ("/library/diff-opens-a-saved-comparison", test_diff_opens_a_saved_comparison);
  return g_test_run ();
}
