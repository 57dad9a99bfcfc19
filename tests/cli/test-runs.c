/* Which files are runs, which are parts of one, and which are two sides: as a folder and as a list alike. */

#include "support/fd-test-library.h"

#include <glib/gstdio.h>
#include <utime.h>

#define STACKS "main;work 10\n"

static void
write_file (GPtrArray *names, const char *name, const char *text)
{
  g_ptr_array_add (names, g_build_filename ("in", name, NULL));
  g_free (fd_test_write (g_ptr_array_index (names, names->len - 1), text, -1));
}

static GPtrArray *
names_new (void)
{
  return g_ptr_array_new_with_free_func (g_free);
}

/* One thread of Node that spends `length` seconds in `function`, from `start` seconds after 10:00. */
static void
write_node (GPtrArray *names, int pid, int thread, int start, int length, const char *function)
{
  g_autofree char *name =
      g_strdup_printf ("CPU.20260115.1000%02d.%d.%d.00%d.cpuprofile", start, pid, thread, thread + 1);
  g_autofree char *text = g_strdup_printf (
      "{\"nodes\": [{\"id\": 1, \"callFrame\": {\"functionName\": \"(root)\"}, \"children\": [2]},"
      " {\"id\": 2, \"callFrame\": {\"functionName\": \"%s\", \"url\": \"node:child_process\"}}],"
      " \"startTime\": %d000000, \"samples\": [2, 2], \"timeDeltas\": [0, %d]}",
      function, 500 + start, length * 1000000);

  write_file (names, name, text);
}

static void
write_callgrind (GPtrArray *names, int pid, int thread, const char *program, const char *function)
{
  g_autofree char *name = g_strdup_printf ("callgrind.out.%d-0%d", pid, thread);
  g_autofree char *text =
      g_strdup_printf ("# callgrind format\npid: %d\ncmd: %s\nthread: %d\nevents: Ir\nfn=%s\n1 10\n", pid,
                       program, thread, function);

  write_file (names, name, text);
}

/* Compares the files, last first, or else their folder, with themselves. */
static FdRun *
report (const GPtrArray *names, const char *flag)
{
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();

  g_strv_builder_add_many (words, fd_test_program (), "report", "--json", flag, NULL);
  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    if (side == FD_AFTER)
      g_strv_builder_add (words, "--vs");
    if (names == NULL)
      g_strv_builder_add (words, "in");
    for (guint i = names ? names->len : 0; i > 0; i--)
      g_strv_builder_add (words, g_ptr_array_index (names, i - 1));
  }

  g_auto (GStrv) argv = g_strv_builder_end (words);
  return fd_run_argv (NULL, (const char *const *) argv);
}

static void
assert_runs (const GPtrArray *names, const char *flag, int n_runs, double total)
{
  for (int is_list = 0; is_list < 2; is_list++) {
    g_autoptr (FdRun) run = report (is_list ? names : NULL, flag);

    fd_assert_succeeded (run);

    g_autoptr (JsonObject) json = fd_run_parse_json (run);
    JsonObject *side = json_object_get_object_member (json, "after");
    g_assert_cmpint (json_object_get_int_member (side, "runs"), ==, n_runs);
    g_assert_cmpfloat (json_object_get_double_member (side, "total"), ==, total);
  }
}

static void
assert_asks (const GPtrArray *names)
{
  for (int is_list = 0; is_list < 2; is_list++) {
    g_autoptr (FdRun) run = report (is_list ? names : NULL, NULL);

    g_assert_cmpint (run->status, ==, 2);
    fd_assert_contains (run->err, "--files=parts to add them up, or --files=runs");
  }
}

static void
test_node_executions (void)
{
  g_autoptr (GPtrArray) names = names_new ();

  /* In a container every execution has the same ids. */
  for (int start = 0; start < 30; start += 10) {
    write_node (names, 7, 0, start, 8, "spawn");
    write_node (names, 7, 1, start + 1, 2, "work");
    write_node (names, 9, 0, start + 2, 4, "work");
    write_node (names, 9, 1, start + 2, 1, "work");
    write_node (names, 7, 2, start + 3, 2, "work");
  }
  assert_runs (names, NULL, 3, 17e9);
}

static void
test_node_side_by_side (void)
{
  g_autoptr (GPtrArray) names = names_new ();

  write_node (names, 7, 0, 0, 4, "work");
  write_node (names, 8, 0, 1, 4, "work");
  assert_asks (names);
  assert_runs (names, "--files=parts", 1, 8e9);
  assert_runs (names, "--files=runs", 2, 4e9);
}

static void
test_callgrind (void)
{
  static const char *const programs[] = { "sh", "cc", "as", "sh", "as", "cc" };
  g_autoptr (GPtrArray) names = names_new ();

  for (int i = 0; i < 6; i++) {
    write_callgrind (names, 98 + i, 1, programs[i], "work");
    write_callgrind (names, 98 + i, 2, programs[i], "work");
    if (i == 0 || i == 5)
      assert_runs (names, NULL, i == 0 ? 1 : 2, i == 0 ? 20 : 60);
    else
      assert_asks (names);
  }
}

static void
test_callgrind_forks (void)
{
  g_autoptr (GPtrArray) names = names_new ();

  write_callgrind (names, 7, 1, "app", "fork");
  write_callgrind (names, 8, 1, "app", "work");
  assert_asks (names);
}

static void
test_any_format (void)
{
  g_autoptr (GPtrArray) names = names_new ();

  for (const char *const *name = (const char *const[]){ "1/a", "1/b", "1/c", "2/a", "2/b", "2/c", NULL };
       *name; name++)
    write_file (names, *name, STACKS);
  assert_runs (names, "--files=parts", 2, 30);
}

static void
test_switched_perf_output (void)
{
  g_autoptr (GPtrArray) names = names_new ();

  write_file (names, "perf.data.2026011510000012", "app 7/7 1.5: 1000 cpu-clock:\n\t10 main (/app)\n\n");
  write_file (names, "perf.data.2026011510000512", "app 7/7 6.5: 1000 cpu-clock:\n\t10 main (/app)\n\n");
  assert_asks (names);
}

static void
test_originals_are_kept (void)
{
  g_autoptr (GPtrArray) names = names_new ();
  g_autofree char *out = fd_test_scratch ("out");

  for (int i = 0; i < 4; i++)
    write_node (names, 7 + i / 2, i % 2, i / 2 * 10, 2, "work");
  g_assert_no_errno (g_mkdir_with_parents (out, 0700));

  g_autoptr (FdRun) save = fd_run_flamediff ("save", "in", "--dst", "workers");
  g_autoptr (FdRun) extract = fd_run_flamediff ("extract", "workers", "out");
  g_autoptr (FdRun) top = fd_run_flamediff ("top", "--json", "out/execution", "out/execution-2");
  fd_assert_succeeded (save);
  fd_assert_succeeded (extract);

  g_autoptr (JsonObject) json = fd_run_parse_json (top);
  g_assert_cmpfloat (json_object_get_double_member (json, "total"), ==, 4e9);
}

static void
test_families (void)
{
  static const char *const cases[][2] = {
    { "current-1.txt current-2.txt base-1.txt base-2.txt", "base-*.txt --vs current-*.txt" },
    { "1.after 2.after 1.before 2.before", "*.before --vs *.after" },
    { "branch1 branch2 main1 main2", "main* --vs branch*" },
    { "v1.9-run1 v1.9-run2 v1.10-run1 v1.10-run2", "v1.9-run* --vs v1.10-run*" },
    { "gcc-a1f gcc-9bc llvm-77e llvm-d02", "gcc-* --vs llvm-*" },
    { "41/a 41/b 42/a 42/b", "41/* --vs 42/*" },
    { "1/before 1/after 2/before 2/after", "*/before --vs */after" },
    { "new.txt old.txt", "old.txt --vs new.txt" },
    { "run-1 run-2 run-3 run-4", NULL },
    { "a b c d", NULL },
    { "t-10-59-20 t-10-59-50 t-11-00-20 t-11-00-50", NULL },
    { "1.txt 2.txt 3.txt.gz 4.txt.gz", NULL },
    { "perf.data perf.data.old", NULL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *folder = g_strdup_printf ("case%u", (guint) i);
    g_auto (GStrv) names = g_strsplit (cases[i][0], " ", -1);
    g_autoptr (GStrvBuilder) words = g_strv_builder_new ();

    g_strv_builder_add_many (words, fd_test_program (), "top", NULL);
    for (GStrv name = names; *name; name++) {
      g_autofree char *relative = g_build_filename (folder, *name, NULL);
      g_autofree char *path = fd_test_write (relative, STACKS, -1);

      g_assert_no_errno (g_utime (path, &(struct utimbuf){ 1, 1 }));
      g_strv_builder_add (words, relative);
    }

    g_auto (GStrv) argv = g_strv_builder_end (words);
    g_autoptr (FdRun) list = fd_run_argv (NULL, (const char *const *) argv);
    g_autoptr (FdRun) whole = fd_run_flamediff ("top", folder);
    g_autoptr (FdRun) told = fd_run_flamediff ("top", folder, "--files=runs");

    g_assert_cmpint (list->status, ==, cases[i][1] ? 2 : 0);
    g_assert_cmpint (whole->status, ==, list->status);
    fd_assert_contains (list->err, cases[i][1] ? cases[i][1] : "");
    fd_assert_contains (whole->err, cases[i][1] ? cases[i][1] : "");
    fd_assert_succeeded (told);
  }
}

static void
test_an_odd_run_is_in_no_total (void)
{
  static const char *const counts[] = { "m 9000\n", "m 4000\n", "m 4010\n", "m 3990\n", "m 4000\n" };
  g_autofree char *folder = fd_test_scratch ("r");

  for (gsize i = 0; i < G_N_ELEMENTS (counts); i++)
    g_free (fd_test_write ((const char *[]){ "r/1", "r/2", "r/3", "r/4", "r/5" }[i], counts[i], -1));
  fd_must_run ("save", folder, "--dst=cold");

  g_autoptr (FdRun) list = fd_run_flamediff ("list", "--json");
  g_autoptr (FdRun) top = fd_run_flamediff ("top", "cold", "--json");
  g_autoptr (FdRun) report = fd_run_flamediff ("report", "cold", "cold");
  fd_assert_contains (list->out, "\"total\" : 4000");
  fd_assert_contains (top->out, "\"total\" : 4000");
  fd_assert_contains (top->out, "Run 1 (9000) is far from the others");
  fd_assert_contains (report->out, "4000 samples, mean of 4 runs");
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/runs/node-executions", test_node_executions);
  g_test_add_func ("/runs/node-side-by-side", test_node_side_by_side);
  g_test_add_func ("/runs/callgrind", test_callgrind);
  g_test_add_func ("/runs/callgrind-forks", test_callgrind_forks);
  g_test_add_func ("/runs/any-format", test_any_format);
  g_test_add_func ("/runs/switched-perf-output", test_switched_perf_output);
  g_test_add_func ("/runs/families", test_families);
  g_test_add_func ("/runs/originals-are-kept", test_originals_are_kept);
  g_test_add_func ("/runs/an-odd-run-is-in-no-total", test_an_odd_run_is_in_no_total);
  return g_test_run ();
}
