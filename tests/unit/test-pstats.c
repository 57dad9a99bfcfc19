/* cProfile's call graph, written by Python's own marshal module in each of its versions. */

#include "support/fd-test-reader.h"
#include "support/fd-test-record.h"

/* main calls even, which calls odd, which calls even again. Both call leaf. */
#define KEYS                                                                                                 \
  "m, e, o, l = [('a.py', n, f) for n, f in enumerate(['main', 'even', 'odd'])] + [('~', 0, '<leaf>')]\n"
#define GRAPH(edge)                                                                                               \
  KEYS                                                                                                            \
      "edge = lambda calls, time: " edge "\n"                                                                     \
      "stats = {m: (1, 1, 1, 16, {}), e: (1, 3, 2.0, 15.0, {m: edge(1, 15.0), o: edge(2, 9.0)}),"                 \
      " o: (1, 2, 3.0, 11.0, {e: edge(2, 11.0)}), l: (2**70, 5, 10.0, 10.0, {e: edge(3, 6.0), o: edge(2, 4.0)})," \
      " ('__sampled__',): True}\n"

static GBytes *
dump (const char *code, const char *version)
{
  g_autofree char *script =
      g_strconcat (code, "import marshal\nmarshal.dump(stats, open('out', 'wb'), ", version, ")", NULL);
  g_autoptr (FdRun) run = fd_run ("python3", "-c", script);
  g_autofree char *path = fd_test_scratch ("out");
  g_autoptr (GFile) file = g_file_new_for_path (path);

  fd_assert_succeeded (run);
  return g_file_load_bytes (file, NULL, NULL, NULL);
}

static void
assert_figures (const char *code, const char *version)
{
  static const struct {
    const char *name;
    double self, total;
  } rows[] = { { "main", 1, 16 }, { "even", 2, 15 }, { "odd", 3, 11 }, { "<leaf>", 10, 10 } };
  g_autoptr (GBytes) bytes = dump (code, version);
  g_autoptr (FdTrace) trace = fd_test_read_bytes ("pstats", bytes);
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (trace, NULL, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++) {
    g_assert_cmpfloat (fd_test_row (analysis, rows[i].name).self[FD_BEFORE], ==, rows[i].self * FD_NS_PER_S);
    g_assert_cmpfloat (fd_test_row (analysis, rows[i].name).total[FD_BEFORE], ==,
                       rows[i].total * FD_NS_PER_S);
  }
  fd_assert_cuts_are_noticed (bytes);
}

static void
test_totals_on_a_circle (void)
{
  for (const char *const *version = (const char *const[]){ "1", "2", "4", NULL }; *version; version++)
    assert_figures (GRAPH ("(calls, calls, 0, time)"), *version);
}

static void
test_bare_counts (void)
{
  assert_figures (GRAPH ("calls"), "4");
}

static void
test_refusals (void)
{
  g_autoptr (GBytes) code = dump ("stats = {('a', 0, compile('1', 'a', 'eval')): 1}\n", "4");
  g_autoptr (GBytes) circle = dump ("stats = {}\nstats['a', 0, 'f'] = (1, 1, 1, 1, stats)\n", "4");

  fd_assert_bytes_refused (code, "python -m cProfile");
  fd_assert_bytes_refused (circle, "damaged");
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/pstats/totals-on-a-circle", test_totals_on_a_circle);
  g_test_add_func ("/pstats/bare-counts", test_bare_counts);
  g_test_add_func ("/pstats/refusals", test_refusals);
  return g_test_run ();
}
