#include "analysis/fd-pattern.h"
#include "analysis/fd-search.h"
#include "analysis/functions/fd-function-table.h"
#include "base/fd-error.h"
#include "support/fd-test.h"

static FdAnalysis *
compare (void)
{
  g_autoptr (FdTrace) before =
      fd_test_read ("main;walk;walk 10\nmain;walk 20\nmain;Walker 5\nmain;rest 65\n");
  g_autoptr (FdTrace) after = fd_test_read ("main;walk;walk 10\nmain;walk 90\nmain;rest 100\n");

  return fd_test_analyse (before, after, "--exact-names --scale=none");
}

static void
test_counts_each_stack_once (void)
{
  g_autoptr (FdAnalysis) analysis = compare ();
  g_autoptr (FdSearch) search = fd_search_new (analysis, "^walk$", NULL);

  g_assert_cmpuint (search->n_frames, ==, 2);
  g_assert_cmpfloat_with_epsilon (search->share[FD_BEFORE], 0.3, 1e-9);
  g_assert_cmpfloat_with_epsilon (search->share[FD_AFTER], 0.5, 1e-9);
}

static void
test_case_matters_with_a_capital (void)
{
  g_autoptr (FdAnalysis) analysis = compare ();
  g_autoptr (FdSearch) small = fd_search_new (analysis, "wal\\S", NULL);
  g_autoptr (FdSearch) capital = fd_search_new (analysis, "Walk", NULL);

  g_assert_cmpuint (small->n_frames, ==, 3);
  g_assert_cmpuint (capital->n_frames, ==, 1);
}

static void
test_steps_by_size_and_round_again (void)
{
  const char *const order[] = { "main;walk", "main;walk;walk", "main;Walker", "main;walk" };
  g_autoptr (FdAnalysis) analysis = compare ();
  g_autoptr (FdSearch) search = fd_search_new (analysis, "walk", NULL);
  FdId node = FD_NONE;

  for (guint i = 0; i < G_N_ELEMENTS (order); i++) {
    FdId next = fd_search_step (search, node, FALSE);

    g_assert_cmpuint (next, ==, fd_test_node (analysis, order[i]));
    g_assert_cmpuint (fd_search_position (search, next), ==, i % 3 + 1);
    if (node != FD_NONE)
      g_assert_cmpuint (fd_search_step (search, next, TRUE), ==, node);
    node = next;
  }
}

static void
test_no_match_and_bad_pattern (void)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FdAnalysis) analysis = compare ();
  g_autoptr (FdSearch) search = fd_search_new (analysis, "absent", NULL);

  g_assert_cmpuint (fd_search_step (search, FD_NONE, FALSE), ==, FD_NONE);
  g_assert_null (fd_search_new (analysis, "walk(", &error));
  fd_assert_contains (error->message, "walk(");
}

static void
test_finds_plain_text_libraries_and_files (void)
{
  const FdFunction functions[] = {
    { "Row::operator[]", "", "/opt/grid", "/src/row.cc", FD_FUNCTION_NATIVE },
    { "Row::operator()", "", "/opt/grid", "/src/grid.cc", FD_FUNCTION_NATIVE },
    { "inflate", "", "/usr/lib/libz.so", "", FD_FUNCTION_NATIVE },
    { "lib::grid", "", "", "", FD_FUNCTION_NATIVE },
  };
  const char *const cases[][2] = {
    { "operator[]", "1000" }, { "operator()", "0100" }, { "(inf|row)", "1110" }, { "grid", "0001" },
    { "lib:grid", "1100" },   { "file:grid", "0100" },  { "libz", "0010" },      { "row.cc", "1000" },
    { "lib::", "0001" },      { "src", "0000" },
  };
  FdFunctionIndex *index = fd_function_index_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (functions); i++)
    fd_function_index_add (index, &functions[i]);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree guint8 *matches = fd_search_functions (index, cases[i][0], NULL);
    g_autofree char *found = g_strdup_printf ("%u%u%u%u", matches[0], matches[1], matches[2], matches[3]);

    g_assert_cmpstr (found, ==, cases[i][1]);
  }
  fd_function_index_unref (index);
}

static void
assert_gave_up (GError *error)
{
  g_assert_error (error, FD_ERROR, FD_ERROR_LIMIT);
  fd_assert_contains (error->message, "takes too long");
}

/* The pattern tries every way to split the name, and the library's limit stops it on the first. */
static void
test_endless_pattern_gives_up (void)
{
  const char *const flags[] = { "focus", "hide", "drop", "thread" };
  const char *endless = "^(a+)+$";
  g_autoptr (FdTrace) trace =
      fd_test_read ("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa! 1 1.0: 1 cycles:\n"
                    "\t1 aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa! (x)\n"
                    "\t2 a (x)\n\n");
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (trace, NULL, NULL);
  g_autoptr (FdSearch) search = fd_search_attempt (analysis, endless);
  g_autoptr (GError) list_error = NULL;

  assert_gave_up (search->error);
  g_assert_cmpuint (fd_search_step (search, FD_NONE, FALSE), ==, FD_NONE);
  g_assert_null (fd_function_list_new (analysis, endless, (FdFunctionSorting){ 0 }, NULL, &list_error));
  assert_gave_up (list_error);
  for (gsize i = 0; i < G_N_ELEMENTS (flags); i++) {
    g_autoptr (FdQuery) query = fd_query_new ();
    g_autoptr (GError) error = NULL;

    g_assert_true (fd_query_set (query, flags[i], endless, NULL));
    g_assert_null (fd_analysis_new (trace, NULL, query, NULL, NULL, &error));
    assert_gave_up (error);
  }
}

/* No attempt reaches the library's limit, but there is one from each letter, and together they take minutes.
 */
static void
test_pattern_gives_up_within_a_name (void)
{
  g_autofree char *name = g_strnfill (4000, 'a');
  g_autoptr (FdPattern) pattern = fd_pattern_new ("a.*.*[xy]", 0, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_false (fd_pattern_matches (pattern, name));
  g_assert_false (fd_pattern_check (pattern, &error));
  assert_gave_up (error);

  g_autoptr (FdPattern) rule = fd_pattern_new_replacing ("^a|a.*.*[xy]=b", NULL);
  g_assert_null (fd_pattern_replace (rule, name));
  g_assert_false (fd_pattern_check (rule, NULL));
}

static void
test_sound_patterns_take_a_long_name (void)
{
  const struct {
    const char *text;
    gboolean matches;
  } cases[] = {
    { ".*[xy]", FALSE }, { "a[xy]|é$", TRUE }, { "^a+\\w$", TRUE }, { "(*UCP)aé", TRUE }, { "É", FALSE }
  };
  g_autofree char *letters = g_strnfill (100000, 'a');
  g_autofree char *name = g_strconcat (letters, "é", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (FdPattern) pattern = fd_pattern_new (cases[i].text, 0, NULL);

    g_assert_cmpint (fd_pattern_matches (pattern, name), ==, cases[i].matches);
    g_assert_true (fd_pattern_check (pattern, NULL));
  }
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/search/counts-each-stack-once", test_counts_each_stack_once);
  g_test_add_func ("/search/case-matters-with-a-capital", test_case_matters_with_a_capital);
  g_test_add_func ("/search/steps-by-size-and-round-again", test_steps_by_size_and_round_again);
  g_test_add_func ("/search/no-match-and-bad-pattern", test_no_match_and_bad_pattern);
  g_test_add_func ("/search/finds-plain-text-libraries-and-files", test_finds_plain_text_libraries_and_files);
  g_test_add_func ("/search/endless-pattern-gives-up", test_endless_pattern_gives_up);
  g_test_add_func ("/search/pattern-gives-up-within-a-name", test_pattern_gives_up_within_a_name);
  g_test_add_func ("/search/sound-patterns-take-a-long-name", test_sound_patterns_take_a_long_name);
  return g_test_run ();
}
