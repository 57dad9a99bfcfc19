#include "support/fd-test-findings.h"
#include "support/fd-test-run.h"

#define BEFORE FD_STEADY_STACKS "main;lex.isra.0 499\n"
#define SLOWER FD_STEADY_STACKS "main;lex.isra.1 1499\n" /* By 20% of the run. */

static void
write_sides (const char *before, const char *after)
{
  g_free (fd_test_write ("before", before, -1));
  g_free (fd_test_write ("after", after, -1));
}

static void
assert_status (FdRun *run, int status)
{
  g_assert_cmpint (run->status, ==, status);
  fd_run_free (run);
}

#define report(...) fd_run_flamediff ("report", __VA_ARGS__, "before", "after")

static FdRun *
report_three_runs (void)
{
  static const char script[] = "for i in 1 2 3; do cp before before$i; cp after after$i; done;"
                               "exec \"$0\" report --json --fail-over=5 before? --vs after?";

  return fd_run ("sh", "-c", script, fd_test_program ());
}

static void
test_text (void)
{
  write_sides (BEFORE, SLOWER);
  g_autoptr (FdRun) run = fd_run_flamediff ("report", "before", "after");

  fd_assert_succeeded (run);
  g_assert_true (g_str_has_prefix (run->out, "lex is slower\n"));
  fd_assert_contains (run->out, "+20.0% of the total");
  fd_assert_contains (run->out, "Record five a side, taking turns.");
  fd_assert_contains (run->out, "lex.isra.0 → lex.isra.1");
}

static JsonObject *
first_of (JsonObject *report, const char *list)
{
  return json_array_get_object_element (json_object_get_array_member (report, list), 0);
}

static void
test_json (void)
{
  write_sides (BEFORE, SLOWER);
  g_autoptr (FdRun) run = report_three_runs ();
  g_autoptr (JsonNode) root = json_from_string (run->out, NULL);
  JsonObject *report = json_node_get_object (root);
  JsonObject *before = json_object_get_object_member (report, "before");
  JsonObject *finding = first_of (report, "findings");

  g_assert_cmpstr (json_object_get_string_member (report, "unit"), ==, "count");
  g_assert_cmpfloat_with_epsilon (json_object_get_double_member (report, "scale"), 1, 1e-9);
  g_assert_false (json_object_get_boolean_member (report, "provisional"));
  g_assert_cmpint (json_object_get_int_member (before, "runs"), ==, 3);
  g_assert_cmpint (json_object_get_int_member (before, "total"), ==, 5000);
  g_assert_cmpstr (json_object_get_string_member (finding, "function"), ==, "lex");
  g_assert_cmpstr (json_object_get_string_member (finding, "verdict"), ==, "slower");
  g_assert_cmpfloat_with_epsilon (json_object_get_double_member (finding, "after"), 1499, 1e-6);
  g_assert_cmpstr (json_object_get_string_member (first_of (report, "matches"), "after"), ==, "lex.isra.1");
}

static void
test_json_of_new_code_has_no_ratio (void)
{
  write_sides (FD_STEADY_STACKS, SLOWER);
  g_autoptr (FdRun) run = report ("--json");
  g_autoptr (JsonObject) report = fd_run_parse_json (run);

  g_assert_true (json_object_get_null_member (first_of (report, "findings"), "ratio"));
}

static void
test_gate_on_a_finding (void)
{
  write_sides (BEFORE, SLOWER);
  g_autoptr (FdRun) run = report ("--markdown", "--fail-over=19.5%");

  g_assert_cmpint (run->status, ==, 1);
  fd_assert_contains (run->out, "**The findings add 20.0% to the total, which is over the limit of 19.5%.**");
  g_assert_cmpstr (run->err, ==,
                   "flamediff: The findings add 20.0% to the total, which is over the limit of 19.5%.\n");
  assert_status (report ("--fail-over=21"), 0);
  assert_status (report ("--fail-over=5", "--scale=total"), 1);
  assert_status (fd_run_flamediff ("report", "--fail-over=0", "after", "before"), 0);
  assert_status (fd_run_flamediff ("report", "--fail-over=0", "after", "after"), 0);
}

static void
test_gate_on_the_total (void)
{
  write_sides (BEFORE, BEFORE BEFORE "main;s1 1\n");
  assert_status (report ("--fail-over=5"), 1);
  assert_status (report ("--fail-over=5", "--scale=none"), 1);
  assert_status (report ("--fail-over=110"), 0);
  assert_status (report ("--fail-over=5", "--scale=total"), 0);
  assert_status (report ("--fail-over=5", "--scale=2"), 0);
}

static void
test_gate_allows_for_noise (void)
{
  write_sides (BEFORE, BEFORE "main;s1 100\nmain;s2 90\nmain;s3 80\nmain;s4 70\nmain;s5 60\nmain;s6 50\n");
  assert_status (report ("--fail-over=5"), 3);
  assert_status (report ("--fail-over=10"), 0);
}

static void
assert_answer (FdRun *run, int status, const char *answer, const char *doubt)
{
  g_autoptr (JsonNode) root = json_from_string (run->out, NULL);
  JsonObject *report = json_node_get_object (root);

  g_assert_cmpstr (json_object_get_string_member (report, "answer"), ==, answer);
  g_assert_cmpstr (json_object_get_string_member (report, "doubt"), ==, doubt);
  g_assert_cmpint (json_object_get_null_member (report, "advice"), ==, doubt == NULL);
  assert_status (run, status);
}

static void
test_three_answers (void)
{
  write_sides (BEFORE, SLOWER);
  assert_answer (report_three_runs (), 1, "changed", NULL);
  write_sides (BEFORE, BEFORE "main;s1 7\n");
  assert_answer (report_three_runs (), 0, "unchanged", NULL);
  assert_answer (report ("--json", "--fail-over=5"), 0, "cannot-tell", "too-few-runs");
  write_sides (BEFORE, "start;work 4001\nstart;rest 300\n");
  assert_answer (report_three_runs (), 3, "cannot-tell", "programs-differ");
}

static void
test_bad_options (void)
{
  write_sides (BEFORE, SLOWER);
  g_autoptr (FdRun) word = report ("--fail-over=lots");
  g_autoptr (FdRun) negative = report ("--fail-over=-1");
  g_autoptr (FdRun) both = report ("--json", "--markdown");

  fd_assert_refused (word, "takes a percentage");
  fd_assert_refused (negative, "takes a percentage");
  fd_assert_refused (both, "either --json or --markdown");
}

#define ODD_NAME "main;<b>|`x`*[a](b)_\033[2J@team"

static void
test_names_stay_text (void)
{
  write_sides (FD_STEADY_STACKS ODD_NAME ".cold 500\n", FD_STEADY_STACKS ODD_NAME " 1500\n");
  g_autoptr (FdRun) markdown = report ("--markdown", "--fail-over=1");
  g_autoptr (FdRun) text = report ("--fail-over=1");

  fd_assert_contains (markdown->out, "| ▲ &lt;b&gt;\\|\\`x\\`\\*\\[a\\](b)\\_");
  g_assert_false (g_regex_match_simple ("[<\033]|(?<!\\\\)[`[@]", markdown->out, 0, 0));
  fd_assert_contains (text->out, "▲ <b>|`x`*[a](b)_");
  g_assert_null (strchr (text->out, '\033'));
}

#define STRING "std::basic_string<char, std::char_traits<char>, std::allocator<char> >"
#define LONG_NAME "json::Writer<" STRING ", " STRING ">::escape"

static void
test_long_name (void)
{
  write_sides (FD_STEADY_STACKS "main;" LONG_NAME " 500\n", FD_STEADY_STACKS "main;" LONG_NAME " 1500\n");
  g_autoptr (FdRun) text = fd_run_flamediff ("report", "before", "after");
  g_autoptr (FdRun) markdown = report ("--markdown");
  g_autoptr (FdRun) json = report ("--json");

  fd_assert_contains (text->out, "▲ json::Writer::escape: ");
  fd_assert_contains (markdown->out, "| ▲ json::Writer::escape |");
  fd_assert_contains (json->out, LONG_NAME);
}

static void
test_shared_check (gconstpointer name)
{
  g_autofree char *tool = fd_test_shared (name);

  if (tool == NULL)
    return;

  g_autoptr (FdRun) run = fd_run (tool, fd_test_program ());
  g_test_message ("%s", run->out);
  fd_assert_succeeded (run);
}

static void
test_few_samples_show_differences (void)
{
  write_sides ("main;a 10\nmain;b 20\nmain;c 5\n", "main;a 8\nmain;b 30\nmain;c 5\n");
  g_autoptr (FdRun) text = report ("--fail-over=5");
  g_autoptr (FdRun) markdown = report ("--markdown");

  g_assert_cmpint (text->status, ==, 3);
  fd_assert_contains (text->out, "may be noise:\n  b: 20 → 30\n  a: 10 → 8\n\n");
  fd_assert_contains (text->out, "The limit cannot be checked: there are too few samples.");
  fd_assert_contains (markdown->out, "may be noise\n\n- b: 20 → 30\n");

  write_sides (BEFORE, SLOWER);
  g_autoptr (FdRun) judged = report ("--fail-over=50");
  g_assert_null (strstr (judged->out, "Largest differences"));
  g_assert_cmpstr (judged->err, ==, "");
}

static void
test_sides_of_one_name (void)
{
  g_free (fd_test_write ("old/cpu", BEFORE, -1));
  g_free (fd_test_write ("new/cpu", SLOWER, -1));

  g_autoptr (FdRun) direct = fd_run_flamediff ("report", "old/cpu", "new/cpu");
  g_autoptr (FdRun) exported = fd_run_flamediff ("diff", "old/cpu", "new/cpu", "-o", "sent.flamediff");
  g_autoptr (FdRun) received = fd_run_flamediff ("report", "sent.flamediff");
  fd_assert_contains (direct->out, "Before  old/cpu");
  fd_assert_contains (direct->out, "After   new/cpu");
  fd_assert_succeeded (exported);
  fd_assert_contains (received->out, "Before  cpu  5000 samples");
  fd_assert_contains (received->out, "After   cpu  6000 samples");
}

static void
test_column_as_metric (void)
{
  g_autofree char *path = fd_test_write ("two.folded", "a;b 1000 3000\na;c 1000 1000\n", -1);
  g_autoptr (FdRun) plain = fd_run_flamediff ("report", path);
  g_autoptr (FdRun) named = fd_run_flamediff ("report", path, "--metric=before");

  fd_assert_succeeded (named);
  g_assert_cmpstr (named->out, ==, plain->out);
}

static void
test_markdown_shows_no_folders (void)
{
  g_autofree char *path = fd_test_write ("two.folded", "a;/home/kim/b.py 1000 3000\na;c 1000 1000\n", -1);
  g_autoptr (FdRun) run = fd_run_flamediff ("report", path, "--markdown");

  fd_assert_contains (run->out, "b.py");
  g_assert_null (strstr (run->out, "kim"));
}

static void
test_names_the_chosen_part (void)
{
  write_sides (BEFORE, SLOWER);
  g_autoptr (FdRun) text = report ("--focus=^s1$");
  g_autoptr (FdRun) markdown = report ("--focus=^s1$", "--markdown");

  g_assert_true (g_str_has_prefix (text->out, "The chosen part is the same on both sides\n"));
  fd_assert_contains (text->out, "\nFocus on s1\n");
  fd_assert_contains (markdown->out, "\n- Focus on s1\n");
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/report/text", test_text);
  g_test_add_func ("/report/json", test_json);
  g_test_add_func ("/report/long-name", test_long_name);
  g_test_add_func ("/report/json-of-new-code-has-no-ratio", test_json_of_new_code_has_no_ratio);
  g_test_add_func ("/report/gate-on-a-finding", test_gate_on_a_finding);
  g_test_add_func ("/report/gate-on-the-total", test_gate_on_the_total);
  g_test_add_func ("/report/gate-allows-for-noise", test_gate_allows_for_noise);
  g_test_add_func ("/report/bad-options", test_bad_options);
  g_test_add_func ("/report/names-stay-text", test_names_stay_text);
  g_test_add_data_func ("/report/known-changes", "tools/check-verdicts", test_shared_check);
  g_test_add_data_func ("/report/awkward-comparisons", "tools/check-gate", test_shared_check);
  g_test_add_data_func ("/report/real-programs", "tools/check-real", test_shared_check);
  g_test_add_func ("/report/three-answers", test_three_answers);
  g_test_add_func ("/report/few-samples-show-differences", test_few_samples_show_differences);
  g_test_add_func ("/report/sides-of-one-name", test_sides_of_one_name);
  g_test_add_func ("/report/column-as-metric", test_column_as_metric);
  g_test_add_func ("/report/markdown-shows-no-folders", test_markdown_shows_no_folders);
  g_test_add_func ("/report/names-the-chosen-part", test_names_the_chosen_part);
  return g_test_run ();
}
