#include "base/fd-error.h"
#include "support/fd-test-reader.h"
#include "support/fd-test-run.h"

static const FdProfile *
run_of (FdTrace *trace)
{
  return fd_trace_get_run (trace, 0);
}

static void
assert_row (FdTrace *trace, const char *flags, const char *function, double self, double inclusive)
{
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (trace, NULL, flags);
  FdFunctionRow row = fd_test_row (analysis, function);

  g_assert_cmpfloat (row.self[FD_BEFORE], ==, self);
  g_assert_cmpfloat (row.total[FD_BEFORE], ==, inclusive);
}

static double
cost_of_line (const FdProfile *profile, const char *file, guint32 line)
{
  double cost = 0;

  for (guint i = 0; i < profile->n_costs; i++) {
    const FdLocation *location = &profile->locations[profile->costs[i].location];

    if (location->line == line && g_str_equal (profile->functions[location->function].file, file))
      cost += profile->metrics[0].costs[i];
  }
  return cost;
}

static void
test_divides_shared_callee (void)
{
  g_autoptr (FdTrace) trace = fd_test_read ("events: Ir\n"
                                            "fn=a\n1 1\ncfn=g\ncalls=3 1\n1 30\n"
                                            "fn=b\ncfn=g\ncalls=1 1\n1 6\ncalls=0 1\n2 4\n"
                                            "fn=g\n1 8\ncfn=h\ncalls=4 1\n1 32\nfn=h\n1 32\n");
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (trace, NULL, NULL);

  fd_assert_folds_to (trace, NULL, "a 1\na;g 6\na;g;h 24\nb;g 2\nb;g;h 8\n");
  assert_row (trace, NULL, "g", 8, 40);
  g_assert_cmpfloat (fd_test_row (analysis, "g").calls[FD_BEFORE], ==, 4);
  g_assert_true (run_of (trace)->is_estimated);
}

static void
test_compressed_names (void)
{
  g_autoptr (FdTrace) trace = fd_test_read (
      "events: Ir\nob=(1) app\nfl=(1) a.c\nfn=(1) (below main)\njfi=(2) b.c\njfn=(4000000000) late\njump=1 5\n1\n"
      "cob=(2) lib\ncfi=(2)\ncfn=(4000000000)\ncalls=1 1\n1 2\ncfn=(anonymous namespace)::f\ncalls=1 1\n1 3\n"
      "fn=(anonymous namespace)::f\n1 3\nob=(2)\nfl=(2)\nfn=(4000000000)\n1 2\n");

  fd_assert_folds_to (trace, NULL, "(below main);(anonymous namespace)::f 3\n(below main);late 2\n");
  g_assert_cmpuint (run_of (trace)->warnings->len, ==, 0);
}

static void
test_source_lines (void)
{
  g_autoptr (FdTrace) trace =
      fd_test_read ("positions: instr line\nevents: Ir Dr\nfl=a.c\nfn=f\n0x10 20 1\n+4 +2 0x10 7\n"
                    "jcnd=1/2 +9 +50\n* *\n+1 -2 4\nfi=a.h\n+1 5 100\nfe=a.c\n+1 22 2\n");

  g_assert_cmpfloat (cost_of_line (run_of (trace), "a.c", 20), ==, 5);
  g_assert_cmpfloat (cost_of_line (run_of (trace), "a.c", 22), ==, 18);
  g_assert_cmpfloat (cost_of_line (run_of (trace), "a.h", 5), ==, 100);
  assert_row (trace, NULL, "f", 123, 123);
  assert_row (trace, "--metric=Dr", "f", 7, 7);
}

static void
test_recursion_levels (void)
{
  g_autoptr (FdTrace) trace = fd_test_read ("events: Ir\nfn=f\n1 1\ncfn=f'2\ncalls=1 1\n1 9\n"
                                            "fn=f'2\n1 9\ncfn=f'2\ncalls=8 1\n1 36\n");

  fd_assert_folds_to (trace, NULL, "f 1\nf;f 9\n");
  assert_row (trace, NULL, "f", 10, 10);
}

static void
test_raw_cycle (void)
{
  g_autoptr (FdTrace) trace = fd_test_read ("events: Ir\nfn=main\n1 1\ncfn=even\ncalls=1 1\n1 10\n"
                                            "fn=even\n1 5\ncfn=odd\ncalls=5 1\n1 25\n"
                                            "fn=odd\n1 5\ncfn=even\ncalls=4 1\n1 20\n");

  fd_assert_folds_to (trace, NULL, "main 1\nmain;even 5\nmain;even;odd 5\n");
  assert_row (trace, NULL, "even", 5, 10);
}

static void
test_namesakes_count_once (void)
{
  g_autoptr (FdTrace) trace =
      fd_test_read ("events: Ir\nob=app\nfn=start\n1 1\ncob=libc\ncfn=go\ncalls=1 1\n1 6\n"
                    "ob=libc\nfn=go\n1 2\ncfn=start\ncalls=1 1\n1 4\nfn=start\n1 4\n");

  fd_assert_folds_to (trace, NULL, "start 1\nstart;go 2\nstart;go;start 4\n");
  assert_row (trace, NULL, "start", 5, 7);
}

static void
test_thread_is_a_root (void)
{
  g_autoptr (FdTrace) trace = fd_test_read ("events: Ir\nfn=main\n1 50\ncfn=clone\ncalls=1 1\n1 1\n"
                                            "fn=clone\ncfn=work\ncalls=1 1\n1 100\nfn=work\n1 100\n");

  fd_assert_folds_to (trace, NULL, "clone;work 99\nmain 50\nmain;clone;work 1\n");
}

static void
test_separate_callers (void)
{
  g_autoptr (FdTrace) trace = fd_test_read (
      "events: Ir\nfn=a\ncfn=g<'x, &'y T>'a\ncalls=1 1\n1 3\nfn=b\ncfn=g<'x, &'y T>'b\ncalls=1 1\n1 5\n"
      "fn=g<'x, &'y T>'a\n1 3\nfn=g<'x, &'y T>'b\ncfn=h'g<'x, &'y T>'b\ncalls=1 1\n1 5\n"
      "fn=h'g<'x, &'y T>'b\n1 5\n");

  fd_assert_folds_to (trace, NULL, "a;g<'x, &'y T> 3\nb;g<'x, &'y T>;h 5\n");
  g_assert_false (run_of (trace)->is_estimated);
}

/* As with --separate-recs=1. The circle of f and g is also entered at g, which f must not pay for. */
static void
test_callers_tell_of_recursion (void)
{
  g_autoptr (FdTrace) trace =
      fd_test_read ("events: Ir\nfn=m\ncfn=f'm\ncalls=1 1\n1 7\ncfn=g'm\ncalls=1 1\n1 50\nfn=g'm\n1 50\n"
                    "fn=f'm\n1 1\ncfn=g'f'm\ncalls=1 1\n1 6\nfn=g'f'm\n1 2\ncfn=f'g'f'm\ncalls=1 1\n1 4\n"
                    "fn=f'g'f'm\n1 4\n");

  assert_row (trace, NULL, "f", 5, 7);
  assert_row (trace, NULL, "g", 52, 56);
  g_assert_false (run_of (trace)->is_estimated);
}

static void
test_parts_add_up (void)
{
  g_autoptr (FdTrace) trace = fd_test_read ("events: A B\nsummary: 99\nfn=(1) f\n1 1 2\ntotals: 1 2\n"
                                            "part: 2\nevents: B A\nfn=(1)\n1 20 10\ntotals: 20 10\n");

  assert_row (trace, "--metric=A", "f", 11, 11);
  assert_row (trace, "--metric=B", "f", 22, 22);
  g_assert_cmpuint (run_of (trace)->warnings->len, ==, 0);
}

static void
test_cachegrind (void)
{
  g_autoptr (FdTrace) trace = fd_test_read ("desc: I1 cache: 32768 B\ncmd: ./app\nevents: Ir Dr\n"
                                            "fl=a.c\nfn=f\n1 2 .\nfl=a.h\nfn=f\n9 3 1\nsummary: 5 1");

  assert_row (trace, NULL, "f", 5, 5);
  g_assert_false (run_of (trace)->is_estimated);
  g_assert_cmpuint (run_of (trace)->warnings->len, ==, 0);
}

static void
test_old_xdebug (void)
{
  g_autoptr (FdTrace) trace = fd_test_read (
      "version: 0.9.6\ncreator: xdebug 2.6.0\nevents: Time Memory\n\nfl=php:internal\nfn=php::md5\n"
      "2 3 -8\n\nfl=o'x.php\nfn={main}\n\nsummary: 9\n\n1 4 24\ncfn=php::md5\ncalls=1 0 0\n2 3 -8\n");

  fd_assert_folds_to (trace, NULL, "{main} 4000\n{main};php::md5 3000\n");
  assert_row (trace, "--metric=Memory", "{main}", 24, 24);
  assert_row (trace, "--metric=Memory:shrunk", "{main}", 0, 8);
  g_assert_cmpint (run_of (trace)->metrics[1].unit, ==, FD_UNIT_BYTES);
}

static void
test_system_time (void)
{
  g_autoptr (FdTrace) trace =
      fd_test_read ("event: sysTime : sysTime (elapsed us)\nevents: Ir sysTime\nfn=f\n1 5 7\n");

  assert_row (trace, "--metric=sysTime", "f", 7000, 7000);
  g_assert_cmpint (run_of (trace)->metrics[1].measure, ==, FD_MEASURE_TIMED);
}

static void
test_damage_is_told (void)
{
  g_autoptr (FdTrace) cut = fd_test_read ("creator: callgrind-3.19\nevents: Ir\nsummary: 9\nfn=f\n1 5\n2 12");
  g_autoptr (FdTrace) short_of_total = fd_test_read ("events: Ir\nfn=f\n1 5\ntotals: 9\n");
  g_autoptr (FdTrace) bad_call = fd_test_read ("events: Ir\nfn=f\n1 5\ncfn=g\ncalls=x\n1 70\n");
  g_autoptr (GError) error = NULL;

  fd_assert_warns (cut, "cut short");
  assert_row (cut, NULL, "f", 5, 5);
  fd_assert_warns (short_of_total, "do not add up");
  fd_assert_warns (bad_call, "Skipped 2 lines");
  assert_row (bad_call, NULL, "f", 5, 5);
  g_assert_null (fd_test_try_read ("events: A\nfn=f\n1 5\nevents: B\n1 5\n", -1, &error));
  g_assert_error (error, FD_ERROR, FD_ERROR_DAMAGED);
}

/* Whatever the calls say, even if they are circular or do not add up. */
static void
test_tree_keeps_self_costs (void)
{
  enum {
    N_FUNCTIONS = 40,
    N_GRAPHS = 30
  };

  for (guint32 seed = 0; seed < N_GRAPHS; seed++) {
    g_autoptr (GRand) random = g_rand_new_with_seed (seed);
    g_autoptr (GString) text = g_string_new ("events: Ir\n");
    double missing[N_FUNCTIONS];

    for (int f = 0; f < N_FUNCTIONS; f++) {
      missing[f] = g_rand_int_range (random, 1, 100000);
      g_string_append_printf (text, "fn=%d\n1 %.0f\n", f, missing[f]);
      for (int calls = g_rand_int_range (random, 0, 4); calls > 0; calls--)
        g_string_append_printf (text, "cfn=%d\ncalls=1 1\n1 %d\n",
                                g_rand_int_range (random, MAX (f - 3, 0), N_FUNCTIONS),
                                g_rand_int_range (random, 0, 100000));
    }

    g_autoptr (FdTrace) trace = fd_test_read (text->str);
    const FdProfile *profile = run_of (trace);
    for (guint i = 0; i < profile->samples.n; i++) {
      const char *name =
          profile->functions[fd_profile_function_of_stack (profile, profile->samples.stack[i])].name;

      g_assert_cmpfloat (profile->metrics[0].weights[i], >, 0);
      missing[g_ascii_strtoull (name, NULL, 10)] -= profile->metrics[0].weights[i];
    }
    for (int f = 0; f < N_FUNCTIONS; f++)
      g_assert_cmpfloat (missing[f], ==, 0);
  }
}

/* From a name without its level to the sum of its rows, which are like "1,234  FILE:NAME'2 [OBJECT]".
 * Inclusive rows with a level, and those of inlined files, which have no object, are within another row. */
static GHashTable *
annotate (const char *path, gboolean inclusive)
{
  g_autoptr (FdRun) run = fd_run ("callgrind_annotate", "--threshold=100", "--auto=no", "--show-percs=no",
                                  inclusive ? "--inclusive=yes" : "--inclusive=no", path);
  g_autoptr (GRegex) row =
      g_regex_new ("^ *([\\d,]+)  [^:\\n]*:(.+?)('\\d+)?( \\[.*\\])?$", G_REGEX_MULTILINE, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  GHashTable *sums = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  fd_assert_succeeded (run);
  for (g_regex_match (row, run->out, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL)) {
    g_auto (GStrv) parts = g_match_info_fetch_all (match);
    g_autoptr (GString) digits = g_string_new (parts[1]);
    gsize sum = GPOINTER_TO_SIZE (g_hash_table_lookup (sums, parts[2]));

    g_string_replace (digits, ",", "", 0);
    sum += g_ascii_strtoull (digits->str, NULL, 10);
    if (!inclusive || (g_strv_length (parts) > 4 && *parts[3] == '\0'))
      g_hash_table_insert (sums, g_strdup (parts[2]), GSIZE_TO_POINTER (sum));
  }
  return sums;
}

/* callgrind_annotate merges stripped functions that have the same address in different objects, and leaves
 * the work of other threads out of clone(). */
static gboolean
is_comparable (const FdFunction *function, gboolean inclusive)
{
  return function->kind != FD_FUNCTION_UNNAMED && !(inclusive && g_str_equal (function->name, "clone"));
}

static guint
count_disagreements (const FdAnalysis *analysis, GHashTable *sums, gboolean inclusive)
{
  g_autoptr (FdFunctionTable) table = fd_function_table_new (analysis);
  guint count = 0;

  g_assert_cmpuint (table->rows->len, >, 2000);
  for (guint i = 0; i < table->rows->len; i++) {
    const FdFunctionRow *row = fd_function_table_get (table, i);
    const FdFunction *function = fd_function_index_get (analysis->tree->shape->index, row->function);
    double ours = inclusive ? row->total[FD_BEFORE] : row->self[FD_BEFORE];
    double theirs = (double) GPOINTER_TO_SIZE (g_hash_table_lookup (sums, function->name));

    if (is_comparable (function, inclusive) && ours != theirs) {
      g_test_message ("%s is %.0f, not %.0f", function->name, ours, theirs);
      count++;
    }
  }
  return count;
}

static void
test_agrees_with_annotate (gconstpointer file)
{
  g_autofree char *program = g_find_program_in_path ("callgrind_annotate");
  g_autofree char *path = program ? fd_test_shared (file) : NULL;

  if (program == NULL)
    g_test_skip ("callgrind_annotate is not installed");
  if (path == NULL)
    return;

  g_autoptr (FdTrace) trace = fd_test_load (path);
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (trace, NULL, NULL);
  g_autoptr (GHashTable) self = annotate (path, FALSE);
  g_autoptr (GHashTable) inclusive = annotate (path, TRUE);

  g_assert_cmpuint (count_disagreements (analysis, self, FALSE), ==, 0);
  g_assert_cmpuint (count_disagreements (analysis, inclusive, TRUE), ==, 0);
}

/* Each function calls the next three, which makes more paths than could ever be listed. */
static void
test_tree_is_in_proportion (void)
{
  const guint n_functions = 100;
  g_autoptr (GString) text = g_string_new ("events: Ir\n");

  for (guint i = 0; i < n_functions; i++) {
    g_string_append_printf (text, "fn=f%u\n1 300\n", i);
    for (guint callee = i + 1; callee < MIN (i + 4, n_functions); callee++)
      g_string_append_printf (text, "cfn=f%u\ncalls=1 1\n1 %u\n", callee, 100 * (n_functions - callee));
  }

  g_autoptr (FdTrace) trace = fd_test_read (text->str);
  g_assert_cmpuint (run_of (trace)->stacks.n, <, 100000);
  g_assert_cmpfloat (run_of (trace)->metrics[0].total, ==, 300 * n_functions);
}

static void
test_lines_above (void)
{
  g_autoptr (FdTrace) trace = fd_test_read ("$ cat c.out\n2026 12\n\nevents: Ir\nfn=a\n1 30\n2 40\n");

  assert_row (trace, NULL, "a", 70, 70);
  fd_assert_warns (trace, "Skipped 2 lines");

  g_autoptr (GError) error = NULL;
  g_assert_null (fd_test_try_read ("Notes\nevents: cycles, instructions\n", -1, &error));
  g_assert_error (error, FD_ERROR, FD_ERROR_FORMAT);
}

static void
test_no_calls_are_not_zero_calls (void)
{
  g_autoptr (FdTrace) trace = fd_test_read ("events: Ir\nfn=a\n1 30\n");
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (trace, NULL, NULL);
  g_autoptr (FdFunctionTable) table = fd_function_table_new (analysis);

  g_assert_false (table->has_calls);
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/callgrind/divides-shared-callee", test_divides_shared_callee);
  g_test_add_func ("/callgrind/compressed-names", test_compressed_names);
  g_test_add_func ("/callgrind/source-lines", test_source_lines);
  g_test_add_func ("/callgrind/recursion-levels", test_recursion_levels);
  g_test_add_func ("/callgrind/raw-cycle", test_raw_cycle);
  g_test_add_func ("/callgrind/namesakes-count-once", test_namesakes_count_once);
  g_test_add_func ("/callgrind/thread-is-a-root", test_thread_is_a_root);
  g_test_add_func ("/callgrind/separate-callers", test_separate_callers);
  g_test_add_func ("/callgrind/callers-tell-of-recursion", test_callers_tell_of_recursion);
  g_test_add_func ("/callgrind/parts-add-up", test_parts_add_up);
  g_test_add_func ("/callgrind/cachegrind", test_cachegrind);
  g_test_add_func ("/callgrind/old-xdebug", test_old_xdebug);
  g_test_add_func ("/callgrind/system-time", test_system_time);
  g_test_add_func ("/callgrind/damage-is-told", test_damage_is_told);
  g_test_add_func ("/callgrind/tree-keeps-self-costs", test_tree_keeps_self_costs);
  g_test_add_data_func ("/callgrind/agrees-with-annotate/before", "corpus/callgrind/callgrind.out.dot-before",
                        test_agrees_with_annotate);
  g_test_add_data_func ("/callgrind/agrees-with-annotate/after", "corpus/callgrind/callgrind.out.dot-after",
                        test_agrees_with_annotate);
  g_test_add_func ("/callgrind/tree-is-in-proportion", test_tree_is_in_proportion);
  g_test_add_func ("/callgrind/lines-above", test_lines_above);
  g_test_add_func ("/callgrind/no-calls-are-not-zero-calls", test_no_calls_are_not_zero_calls);
  return g_test_run ();
}
