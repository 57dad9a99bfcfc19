#include "analysis/lines/fd-line-costs.h"
#include "code/fd-code-file.h"
#include "code/fd-function-diff.h"
#include "support/fd-test.h"

/* The function ran in those lines; 0 is for a side on which it did not. Lines end with "|". */
static char *
diff (const char *name, const char *before, guint32 before_line, const char *after, guint32 after_line)
{
  g_autoptr (GBytes) old = g_bytes_new (before, strlen (before));
  g_autoptr (GBytes) new = g_bytes_new (after, strlen (after));
  g_autoptr (GPtrArray) old_lines = fd_code_split_lines (old);
  g_autoptr (GPtrArray) new_lines = fd_code_split_lines (new);
  g_autoptr (GArray) costs = g_array_new (FALSE, FALSE, sizeof (FdLineCost));

  g_array_append_vals (costs, &(FdLineCost){ before_line, .total = { before_line, 0 } }, 1);
  g_array_append_vals (costs, &(FdLineCost){ after_line, .total = { 0, after_line } }, 1);

  g_autoptr (FdFunctionDiff) found =
      fd_function_diff_new_for_texts ((GPtrArray *[]){ old_lines, new_lines }, name, costs);
  GString *text = found ? g_string_new (NULL) : NULL;
  for (guint i = 0; found && i < found->lines->len; i++)
    g_string_append_printf (text, "%s|", (char *) found->lines->pdata[i]);
  return found ? g_string_free (text, FALSE) : NULL;
}

#define assert_diff(expected, ...)                                                                           \
  G_STMT_START                                                                                               \
  {                                                                                                          \
    g_autofree char *actual = diff (__VA_ARGS__);                                                            \
    g_assert_cmpstr (actual, ==, expected);                                                                  \
  }                                                                                                          \
  G_STMT_END

#define C_FILE(above, body, below)                                                                           \
  above "int sum (int n);\n/* sum adds. */\nint\nsum (int n)\n{\n" body                                      \
        "out:\n\treturn sum (n - 1);\n}\n\nint main () {\n" below "}\n"

static void
test_braces (void)
{
  assert_diff ("  sum (int n)|  {|-   a ();|+   b ();|+   c ();|  out:|    return sum (n - 1);|", "sum",
               C_FILE ("", "\ta ();\n", "  sum (1);\n"), 8,
               C_FILE ("\n\n", "\tb ();\n\tc ();\n", "  sum (2);\n"), 8);
}

static void
test_edits_elsewhere_do_not_count (void)
{
  assert_diff ("", "sum", C_FILE ("", "\ta ();\n", "  sum (1);\n"), 6,
               C_FILE ("#include <x>\r\n", "\ta ();\n", "  sum (2);\n"), 7);
}

/* Two methods have the name, and the second ran. */
static void
test_indentation (void)
{
  assert_diff (
      "  def run(self):|      a()|+     b()|", "run",
      "class A:\n    def run(self):\n        x()\nclass B:\n    def run(self):\n        a()\n\n    def z(self): pass\n",
      6,
      "class A:\n    def run(self):\n        y()\nclass B:\n    def run(self):\n        a()\n        b()\n\n    def z(self): 1\n",
      6);
}

static void
test_one_side_never_ran (void)
{
  assert_diff ("+ void f () {|+   g ();|+ }|", "f", "void g () {\n  if (f ()) {\n  }\n}\n", 0,
               "void f () {\n  g ();\n}\n", 2);
  assert_diff ("", "f", "void f () {\n  g ();\n}\n", 0, "void f () {\n  g ();\n}\n", 2);
}

#define SORTING(test)                                                                                        \
  "def get(x):\n  x.sort()\n  if x:\n    pass\nclass A:\n  def sort(x):\n    other()\n"                      \
  "class B:\n  def sort(x):\n    if " test ":\n      work()\n"

/* It was too quick to be seen, and neither a call of it nor its namesake is what it used to be. */
static void
test_one_side_was_too_quick (void)
{
  assert_diff ("  def sort(x):|-   if dirty:|+   if True:|      work()|", "sort", SORTING ("dirty"), 0,
               SORTING ("True"), 11);
  assert_diff ("+ def f():|+   g()|", "f", "f()\nif x:\n  g()\n", 0, "def f():\n  g()\n", 2);
}

static void
test_misread_file_gives_nothing (void)
{
  assert_diff (NULL, "f", "DEFINE (f)\nx ();\ny ();\n", 3, "void f () {\n  g ();\n}\n", 2);
}

/* Only After runs `feed`, and each side runs `other` in its parser.c. */
static gboolean
shows_feed_as_new (const char *old_other, const char *new_other)
{
  g_autofree char *old_file = fd_test_write ("a/parser.c", "void other () {\n}\n", -1);
  g_autofree char *new_file = fd_test_write ("b/parser.c", "void other () {\n}\nvoid feed () {\n}\n", -1);
  g_autofree char *old_text = g_strdup_printf ("events: Ir\nfl=%s\nfn=%s\n1 10\n", old_file, old_other);
  g_autofree char *new_text =
      g_strdup_printf ("events: Ir\nfl=%s\nfn=%s\n1 10\nfn=feed\n3 10\n", new_file, new_other);
  g_autoptr (FdTrace) before = fd_test_read (old_text);
  g_autoptr (FdTrace) after = fd_test_read (new_text);
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (before, after, "--exact-names");
  g_autoptr (FdFunctionDiff) found =
      fd_function_diff_new (analysis, fd_test_row (analysis, "feed").function, NULL);

  return found && found->lines->len > 0;
}

static void
test_file_of_the_same_name_is_another (void)
{
  g_assert_true (shows_feed_as_new ("other", "other"));
  g_assert_false (shows_feed_as_new ("other", "unrelated"));
}

/* Whatever the edit, its lines account for the change in length, and only equal texts have none. */
static void
test_any_edit_adds_up (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (int round = 0; round < 300; round++) {
    g_autoptr (GString) before = g_string_new ("f () {\n");
    g_autoptr (GString) after = g_string_new ("f () {\n");
    int growth = 0;

    for (int i = g_rand_int_range (rand, 0, 12); i > 0; i--, growth--)
      g_string_append_printf (before, " %d;\n", g_rand_int_range (rand, 0, 3));
    for (int i = g_rand_int_range (rand, 0, 12); i > 0; i--, growth++)
      g_string_append_printf (after, " %d;\n", g_rand_int_range (rand, 0, 3));

    g_autofree char *text =
        diff ("f", g_string_append (before, "}\n")->str, 1, g_string_append (after, "}\n")->str, 1);
    for (const char *c = text; *c; c++)
      growth -= (*c == '+') - (*c == '-');
    g_assert_cmpint (growth, ==, 0);
    g_assert_cmpint (*text == '\0', ==, g_string_equal (before, after));
  }
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/function-diff/braces", test_braces);
  g_test_add_func ("/function-diff/edits-elsewhere-do-not-count", test_edits_elsewhere_do_not_count);
  g_test_add_func ("/function-diff/indentation", test_indentation);
  g_test_add_func ("/function-diff/one-side-never-ran", test_one_side_never_ran);
  g_test_add_func ("/function-diff/one-side-was-too-quick", test_one_side_was_too_quick);
  g_test_add_func ("/function-diff/misread-file-gives-nothing", test_misread_file_gives_nothing);
  g_test_add_func ("/function-diff/file-of-the-same-name-is-another", test_file_of_the_same_name_is_another);
  g_test_add_func ("/function-diff/any-edit-adds-up", test_any_edit_adds_up);
  return g_test_run ();
}
