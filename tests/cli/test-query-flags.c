/* Every query flag, on every command that takes it. Each is judged by a total that only it gives. */

#include "library/fd-transform-sets.h"
#include "support/fd-test-run.h"
#include "support/fd-test-times.h"

#define MILLISECOND 1e6

typedef struct {
  const char *flags;
  double total;      /* Milliseconds. */
  const char *stack; /* The start of a line that the folded export must have, and one that it must not. */
  const char *absent;
} Case;

static const Case cases[] = {
  { "--from=65ms", 55, "draw 10000000", "load" },
  { "--to=0.02s", 40, "load;parse 10000000", "draw" },
  { "--from=20ms --to=75ms", 50, "draw;paint 5000000", "job;hash" },
  { "--thread=worker", 50, "job 40000000", "load" },
  { "--thread=^12$", 20, "job 15000000", "job;job" },
  { "--focus=pa", 45, "paint 25000000", "draw" },
  { "--hide=paint", 130, "draw 40000000", "draw;paint" },
  { "--drop=paint|job", 55, "draw 15000000", "job" },
  { "--collapse-recursion", 130, "job 45000000", "job;job" },
  { "--bottom-up", 130, "paint;draw 25000000", "draw;paint" },
  { "--group=thread", 130, "ui", "load" },
  { "--group=process", 130, "process", "load" },
  { "--chart --run=1", 130, "draw;paint 25000000", "paint" },
  { "--exact-names", 130, "draw;paint 25000000", "paint" },
  { "--metric=calls", 9 / MILLISECOND, "draw;paint 2", "draw;paint 25" },
};

static void
write_trace (void)
{
  g_autofree char *json = fd_test_write_calls (FD_TEST_PHASES);

  g_free (fd_test_write ("t.json", json, -1));
  g_free (fd_test_write ("untimed", "main;a 10\nmain;b 30\n", -1));
}

static FdRun *
run (const char *command, const char *flags)
{
  g_autofree char *line = g_strjoin (" ", "flamediff", command, *flags ? flags : NULL, NULL);
  g_auto (GStrv) argv = g_strsplit (line, " ", -1);

  g_free (argv[0]);
  argv[0] = g_strdup (fd_test_program ());
  return fd_run_argv (NULL, (const char *const *) argv);
}

static JsonObject *
run_for_json (const char *command, const char *flags)
{
  g_autoptr (FdRun) result = run (command, flags);

  fd_assert_succeeded (result);
  return fd_run_parse_json (result);
}

/* The file's text after a line end, so that every line follows one. */
static char *
run_for_file (const char *command, const char *name, const char *flags)
{
  g_autofree char *with_output = g_strjoin (" ", command, "-o", name, NULL);
  g_autoptr (FdRun) result = run (with_output, flags);

  fd_assert_succeeded (result);
  g_autofree char *text = fd_test_read_scratch (name);
  return g_strconcat ("\n", text, NULL);
}

/* `column` counts from the right, from 0. */
static double
sum_column (const char *folded, guint column)
{
  g_auto (GStrv) lines = g_strsplit (folded, "\n", -1);
  double sum = 0;

  for (GStrv line = lines; *line; line++) {
    g_auto (GStrv) words = g_strsplit (*line, " ", -1);

    sum += **line ? g_ascii_strtod (words[g_strv_length (words) - 1 - column], NULL) : 0;
  }
  return sum;
}

static void
assert_has_stacks (const char *folded, const Case *test)
{
  g_autofree char *present = g_strconcat ("\n", test->stack, NULL);
  g_autofree char *absent = g_strconcat ("\n", test->absent, NULL);

  fd_assert_contains (folded, present);
  g_assert_null (strstr (folded, absent));
}

static void
assert_compares (const char *flags, double before, double after)
{
  g_autoptr (JsonObject) report = run_for_json ("report t.json t.json --json", flags);
  g_autofree char *folded = run_for_file ("diff t.json t.json", "d.folded", flags);
  const double totals[] = { before * MILLISECOND, after * MILLISECOND };

  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    JsonObject *object = json_object_get_object_member (report, side == FD_BEFORE ? "before" : "after");

    g_assert_cmpfloat_with_epsilon (json_object_get_double_member (object, "total"), totals[side], 1e-3);
    g_assert_cmpfloat_with_epsilon (sum_column (folded, 1 - side), totals[side], 1e-3);
  }
}

static void
test_flags_on_every_command (void)
{
  write_trace ();
  for (const Case *test = cases; test < cases + G_N_ELEMENTS (cases); test++) {
    g_test_message ("%s", test->flags);

    g_autoptr (JsonObject) top = run_for_json ("top t.json --json", test->flags);
    g_autofree char *exported = run_for_file ("export t.json", "e.folded", test->flags);
    g_autofree char *compared = run_for_file ("diff t.json t.json", "d.folded", test->flags);

    g_assert_cmpfloat_with_epsilon (json_object_get_double_member (top, "total"), test->total * MILLISECOND,
                                    1e-3);
    g_assert_cmpfloat_with_epsilon (sum_column (exported, 0), test->total * MILLISECOND, 1e-3);
    assert_has_stacks (exported, test);
    assert_has_stacks (compared, test);
    assert_compares (test->flags, test->total, test->total);
  }
}

static void
test_flags_of_one_side (void)
{
  write_trace ();
  assert_compares ("--before-from=65ms", 55, 130);
  assert_compares ("--after-from=65ms", 130, 55);
  assert_compares ("--before-to=20ms", 40, 130);
  assert_compares ("--after-to=20ms", 130, 40);
  assert_compares ("--before-thread=worker-1 --after-thread=worker-2", 30, 20);
  assert_compares ("--to=20ms --after-to=40ms --thread=ui", 20, 40);
}

static void
test_saved_comparison_keeps_them (void)
{
  write_trace ();
  g_free (
      run_for_file ("diff t.json t.json", "c.flamediff", "--before-to=20ms --after-thread=worker --chart"));

  g_autofree char *folded = run_for_file ("export c.flamediff", "e.folded", "");
  g_autofree char *changed = run_for_file ("export c.flamediff", "e.folded", "--after-from=65ms");
  g_autofree char *svg = run_for_file ("export c.flamediff", "e.svg", "");
  g_assert_cmpfloat (sum_column (folded, 1), ==, 40 * MILLISECOND);
  g_assert_cmpfloat (sum_column (folded, 0), ==, 50 * MILLISECOND);
  g_assert_cmpfloat (sum_column (changed, 0), ==, 20 * MILLISECOND);
  fd_assert_contains (svg, "id=\"rulers\"");
  fd_assert_contains (svg, ">Before: 0 – 20 ms<");
  fd_assert_contains (svg, ">After: whole run · threads matching “worker”<");
}

static void
test_scale (void)
{
  const char *const scales[] = { "--scale=none", "--scale=total", "--scale=4" };
  const double factors[] = { 1, 50.0 / 130, 4 };

  write_trace ();
  for (gsize i = 0; i < G_N_ELEMENTS (scales); i++) {
    g_autoptr (JsonObject) report =
        run_for_json ("report t.json t.json --json --after-thread=worker", scales[i]);
    g_autofree char *folded =
        run_for_file ("diff t.json t.json --after-thread=worker", "d.folded", scales[i]);

    g_assert_cmpfloat_with_epsilon (json_object_get_double_member (report, "scale"), factors[i], 1e-9);
    g_assert_cmpfloat_with_epsilon (sum_column (folded, 0), 50 * MILLISECOND / factors[i], 1);
  }
}

static void
test_no_fade_and_exact_names (void)
{
  g_free (fd_test_write (
      "a", "main;f 5000\nmain;g 5000\nmain;h 5000\nmain;k 4999\nmain;work.constprop.0 701\n", -1));
  g_free (fd_test_write (
      "b", "main;f 5010\nmain;g 5000\nmain;h 5000\nmain;k 4999\nmain;work.constprop.1 701\n", -1));

  g_autofree char *faded = run_for_file ("diff a b --scale=none", "d.svg", "");
  g_autofree char *vivid = run_for_file ("diff a b --scale=none", "d.svg", "--no-fade");
  g_autofree char *matched = run_for_file ("diff a b", "d.folded", "");
  g_autofree char *exact = run_for_file ("diff a b", "d.folded", "--exact-names");
  fd_assert_contains (faded, "f (slower, may be noise)");
  fd_assert_contains (vivid, "f (slower)");
  fd_assert_contains (matched, " 701 701\n");
  fd_assert_contains (exact, "work.constprop.0 701 0\n");
}

static void
test_symbols (void)
{
  g_free (fd_test_write ("bare", "app 7 1.000000: 1000 cpu-clock:\n\t401010 [unknown] (/opt/app)\n\n", -1));
  g_free (fd_test_write ("one.nm", "0000000000401000 T first\n0000000000401100 T end\n", -1));
  g_free (fd_test_write ("two.nm", "0000000000401000 T second\n0000000000401100 T end\n", -1));

  g_autoptr (FdRun) top = run ("top bare", "--symbols=one.nm");
  g_autofree char *exported = run_for_file ("export bare", "e.folded", "--symbols=one.nm");
  g_autofree char *both = run_for_file ("diff bare bare", "d.folded", "--symbols=one.nm");
  g_autofree char *each = run_for_file ("diff bare bare --exact-names", "d.folded",
                                        "--before-symbols=one.nm --after-symbols=two.nm");
  g_autoptr (FdRun) report = run ("report bare bare", "--after-symbols=missing.nm");
  fd_assert_contains (top->out, "first");
  g_assert_cmpstr (exported, ==, "\nfirst 1000\n");
  g_assert_cmpstr (both, ==, "\nfirst 1000 1000\n");
  g_assert_cmpstr (each, ==, "\nfirst 1000 0\nsecond 0 1000\n");
  fd_assert_refused (report, "missing.nm");
}

static void
test_chart_pictures (void)
{
  write_trace ();

  g_autofree char *svg = run_for_file ("export t.json", "c.svg", "--chart");
  g_autofree char *zoomed = run_for_file ("export t.json", "c.svg", "--chart --zoom=paint");
  g_autofree char *png = run_for_file ("diff t.json t.json", "c.png", "--chart --view=side-by-side");
  g_autofree char *pdf = run_for_file ("diff t.json t.json", "c.pdf", "--chart --root=bottom");
  fd_assert_contains (svg, ">worker-2 (12)</text>");
  fd_assert_contains (svg, ">50 ms</text>");
  fd_assert_contains (svg, "10.0 ms from 70 ms in ui (1)");
  fd_assert_contains (svg, "15.0 ms from 80 ms in ui (1)");
  fd_assert_contains (zoomed, ">82 ms</text>");
  g_assert_null (strstr (zoomed, "data-name=\"load\""));
  g_assert_true (g_str_has_prefix (png, "\n\x89PNG"));
  g_assert_true (g_str_has_prefix (pdf, "\n%PDF"));
}

static void
test_refusals (void)
{
  static const char *const commands[] = { "top %s", "export %s -o x.svg", "diff %1$s %1$s -o x.svg",
                                          "report %1$s %1$s" };
  static const char *const refusals[][3] = {
    { "t.json", "--from=41ms --to=59ms", "no samples in the chosen time range" },
    { "t.json", "--from=30ms --to=10ms", "no samples in the chosen time range" },
    { "t.json", "--from=1s", "no samples in the chosen time range" },
    { "t.json", "--from=12", "not a time" },
    { "t.json", "--thread=nobody", "no thread with samples matches “nobody”" },
    { "t.json", "--thread=(", "(" },
    { "t.json", "--focus=[", "[" },
    { "t.json", "--group=core", "cannot group by “core”" },
    { "t.json", "--metric=joules", "joules" },
    { "t.json", "--run=0", "the first is 1" },
    { "t.json", "--run=2", "there is no run 2" },
    { "untimed", "--to=1s", "has no times" },
    { "untimed", "--chart", "has no times" },
  };
  g_autofree char *output = fd_test_scratch ("x.svg");

  write_trace ();
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++) {
    for (gsize j = 0; j < G_N_ELEMENTS (refusals); j++) {
      g_autofree char *command = g_strdup_printf (commands[i], refusals[j][0]);
      g_autoptr (FdRun) result = run (command, refusals[j][1]);

      fd_assert_refused (result, refusals[j][2]);
      g_assert_false (g_file_test (output, G_FILE_TEST_EXISTS));
    }
  }
}

static void
test_one_set_for_all_commands (void)
{
  const char *flags = "--scale=none --no-fade --before-from=65ms --after-to=20ms";

  write_trace ();
  assert_compares (flags, 55, 40);

  g_autoptr (JsonObject) top = run_for_json ("top t.json --json", flags);
  g_autofree char *alone = run_for_file ("export t.json", "e.folded", flags);
  g_autofree char *both = run_for_file ("export t.json --vs t.json", "e.folded", flags);
  g_assert_cmpfloat (json_object_get_double_member (top, "total"), ==, 55 * MILLISECOND);
  g_assert_cmpfloat (sum_column (alone, 0), ==, 55 * MILLISECOND);
  g_assert_cmpfloat (sum_column (both, 1), ==, 55 * MILLISECOND);
  g_assert_cmpfloat (sum_column (both, 0), ==, 40 * MILLISECOND);
}

static void
test_mistakes_are_explained (void)
{
  static const char *const mistakes[][2] = {
    { "reprot t.json t.json", "no command, file or saved trace named “reprot”" },
    { "top t.json --bogus", "flamediff top --help" },
    { "diff t.json t.json --zoom=paint", "say with -o" },
    { "top", "- for standard input" },
    { "report t.json", "SIDES is BEFORE AFTER" },
    { "save t.json main", "put --dst before it" },
    { "import t.json", "use “flamediff save”" },
    { "top t.json --view=diff", "--view" },
  };

  write_trace ();
  for (gsize i = 0; i < G_N_ELEMENTS (mistakes); i++) {
    g_autoptr (FdRun) result = run (mistakes[i][0], "");

    fd_assert_refused (result, mistakes[i][1]);
  }

  g_autoptr (FdRun) averaged = run ("export t.json t.json -o e.folded", "");
  fd_assert_succeeded (averaged);
  fd_assert_contains (averaged->err, "put --vs between them");

  g_autoptr (FdRun) forgotten = run ("export t.json e.svg", "");
  g_assert_true (g_str_has_prefix (forgotten->err, "flamediff: say with -o"));
}

static void
test_help_shows_what_is_of_use (void)
{
  g_autoptr (FdRun) top = fd_run_flamediff ("top", "--help");
  g_autoptr (FdRun) report = fd_run_flamediff ("help", "report");
  g_autoptr (FdRun) diff = fd_run_flamediff ("diff", "-h");
  g_autoptr (FdRun) all = fd_run_flamediff ("help");

  fd_assert_succeeded (top);
  fd_assert_contains (top->out, "Query options:\n  --metric");
  g_assert_null (strstr (top->out, "--scale"));
  fd_assert_contains (report->out, "Comparison options:\n  --scale");
  g_assert_null (strstr (report->out, "--chart"));
  fd_assert_contains (diff->out, "View options:\n  --view");
  fd_assert_contains (diff->out, "Example:\n  flamediff diff old.data");
  fd_assert_contains (all->out, "Commands:");
}

static void
test_named_transforms (void)
{
  const char *const set[] = { "drop", "^(no such|job)$", "hide", "paint", "collapse-recursion", "", NULL };

  write_trace ();
  g_assert_true (fd_transform_set_save ("tidy", set, NULL));
  g_assert_false (fd_transform_set_save ("a]\n[b", set, NULL));

  g_auto (GStrv) loaded = fd_transform_set_load ("tidy", NULL);
  g_autofree char *named = run_for_file ("export t.json", "a.folded", "--transforms=tidy");
  g_autofree char *spelled = run_for_file ("export t.json", "b.folded", "--drop=job --hide=paint");
  g_autoptr (FdRun) unknown = run ("top t.json", "--transforms=other");
  g_assert_cmpstrv (loaded, set);
  g_assert_cmpstr (named, ==, spelled);
  fd_assert_contains (unknown->err, "no set of transforms named");
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/query-flags/on-every-command", test_flags_on_every_command);
  g_test_add_func ("/query-flags/of-one-side", test_flags_of_one_side);
  g_test_add_func ("/query-flags/saved-comparison-keeps-them", test_saved_comparison_keeps_them);
  g_test_add_func ("/query-flags/scale", test_scale);
  g_test_add_func ("/query-flags/no-fade-and-exact-names", test_no_fade_and_exact_names);
  g_test_add_func ("/query-flags/symbols", test_symbols);
  g_test_add_func ("/query-flags/chart-pictures", test_chart_pictures);
  g_test_add_func ("/query-flags/named-transforms", test_named_transforms);
  g_test_add_func ("/query-flags/refusals", test_refusals);
  g_test_add_func ("/query-flags/one-set-for-all-commands", test_one_set_for_all_commands);
  g_test_add_func ("/query-flags/mistakes-are-explained", test_mistakes_are_explained);
  g_test_add_func ("/query-flags/help-shows-what-is-of-use", test_help_shows_what_is_of_use);
  return g_test_run ();
}
