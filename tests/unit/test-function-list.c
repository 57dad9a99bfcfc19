#include "export/fd-csv.h"
#include "support/fd-test-findings.h"

#define BEFORE "main;Parse;lex 20\nmain;Parse 10\nmain;draw 30\nmain;old 40\n"
#define AFTER "main;Parse;lex 100\nmain;Parse 20\nmain;draw 60\nmain;fresh 20\n"

static FdAnalysis *
compare (void)
{
  g_autoptr (FdTrace) before = fd_test_read (BEFORE);
  g_autoptr (FdTrace) after = fd_test_read (AFTER);

  return fd_test_analyse (before, after, "--scale=2 --exact-names");
}

static void
assert_lists (const char *filter, FdFunctionSorting sorting, const char *expected)
{
  g_autoptr (FdAnalysis) analysis = compare ();
  g_autoptr (FdFunctionList) list = fd_function_list_new (analysis, filter, sorting, NULL, NULL);
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; i < list->order->len; i++) {
    g_string_append_printf (names, "%s%s", i > 0 ? " " : "", fd_function_list_get_function (list, i)->name);
    g_assert_cmpuint (fd_function_list_find (list, fd_function_list_get_row (list, i)->function), ==, i);
  }
  g_assert_cmpstr (names->str, ==, expected);
}

static void
test_sorting (void)
{
  FdValueColumn self_change = { FD_QUANTITY_SELF, FD_READING_CHANGE };

  assert_lists (NULL, (FdFunctionSorting){ 0 }, "old draw lex Parse fresh main");
  assert_lists (NULL, (FdFunctionSorting){ .column = self_change }, "lex fresh draw Parse main old");
  assert_lists (NULL, (FdFunctionSorting){ .column = self_change, .ascending = TRUE },
                "old draw Parse main fresh lex");
  assert_lists (NULL, (FdFunctionSorting){ .column = { FD_QUANTITY_TOTAL, FD_READING_AFTER } },
                "main Parse lex draw fresh old");
  assert_lists (NULL, (FdFunctionSorting){ .key = FD_SORT_BY_NAME, .ascending = TRUE },
                "draw fresh lex main old Parse");
}

static void
test_filter (void)
{
  g_autoptr (FdAnalysis) analysis = compare ();
  g_autoptr (GError) error = NULL;

  assert_lists ("^p|x$", (FdFunctionSorting){ 0 }, "lex Parse");
  assert_lists ("^P|X$", (FdFunctionSorting){ 0 }, "Parse");
  assert_lists ("absent", (FdFunctionSorting){ 0 }, "");
  g_assert_null (fd_function_list_new (analysis, "(", (FdFunctionSorting){ 0 }, NULL, &error));
  g_assert_nonnull (error);
}

static void
test_calls_are_not_scaled (void)
{
  g_autoptr (FdAnalysis) analysis = compare ();
  const double values[] = { 10, 30 };

  g_assert_cmpfloat (
      fd_value_column_read ((FdValueColumn){ FD_QUANTITY_SELF, FD_READING_CHANGE }, analysis, values), ==, 5);
  g_assert_cmpfloat (
      fd_value_column_read ((FdValueColumn){ FD_QUANTITY_CALLS, FD_READING_CHANGE }, analysis, values), ==,
      20);
}

static void
test_noise_is_told_apart (void)
{
  static const struct {
    const char *function;
    FdQuantity quantity;
    gboolean is_noise;
  } cases[] = {
    { "lex", FD_QUANTITY_SELF, FALSE },  { "parse", FD_QUANTITY_TOTAL, FALSE },
    { "parse", FD_QUANTITY_SELF, TRUE }, { "draw", FD_QUANTITY_SELF, TRUE },
    { "draw", FD_QUANTITY_TOTAL, TRUE },
  };
  g_autoptr (FdAnalysis) analysis =
      fd_test_compare (FD_STEADY_STACKS "main;parse;lex 500\nmain;parse 300\nmain;draw 300\n",
                       FD_STEADY_STACKS "main;parse;lex 1500\nmain;parse 305\nmain;draw 310\n", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (FdFunctionList) list =
        fd_function_list_new (analysis, cases[i].function, (FdFunctionSorting){ 0 }, NULL, NULL);

    g_assert_cmpint (fd_function_list_is_noise (list, 0, cases[i].quantity), ==, cases[i].is_noise);
  }
}

static void
test_csv_of_comparison (void)
{
  g_autoptr (FdAnalysis) analysis = compare ();
  g_autoptr (FdFunctionList) list =
      fd_function_list_new (analysis, "lex|old", fd_function_sorting_default (analysis), NULL, NULL);
  g_autofree char *csv = fd_function_list_to_csv (list, G_MAXUINT, NULL);

  g_assert_cmpstr (
      csv, ==,
      "function,library,file,self_before,self_after,self_change,total_before,total_after,total_change\n"
      "\"lex\",\"\",\"\",20,100,30,20,100,30\n"
      "\"old\",\"\",\"\",40,0,-40,40,0,-40\n");
}

static void
test_names_stay_text (void)
{
  static const char *const cases[][2] = {
    { "=1+1", "\"'=1+1\"" },
    { "-[View draw]", "\"'-[View draw]\"" },
    { "+[View load]", "\"'+[View load]\"" },
    { "@sum", "\"'@sum\"" },
    { "\t =1", "\"'  =1\"" },
    { "＝1", "\"'＝1\"" },
    { "1e5", "\"'1e5\"" },
    { "'a", "\"''a\"" },
    { "f(a, \"b\");=1", "\"f(a, \"\"b\"\");=1\"" },
    { "a\r\n=1", "\"a  =1\"" },
    { "", "\"\"" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GString) csv = g_string_new (NULL);

    fd_csv_add_text (csv, cases[i][0]);
    fd_csv_end_record (csv);
    g_assert_cmpstr (g_strchomp (csv->str), ==, cases[i][1]);
  }
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/function-list/sorting", test_sorting);
  g_test_add_func ("/function-list/filter", test_filter);
  g_test_add_func ("/function-list/calls-are-not-scaled", test_calls_are_not_scaled);
  g_test_add_func ("/function-list/csv-of-comparison", test_csv_of_comparison);
  g_test_add_func ("/function-list/names-stay-text", test_names_stay_text);
  g_test_add_func ("/function-list/noise-is-told-apart", test_noise_is_told_apart);
  return g_test_run ();
}
