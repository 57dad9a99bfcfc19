#include "analysis/functions/fd-call-graph.h"
#include "analysis/functions/fd-excerpt.h"
#include "support/fd-test.h"

#define N_NAMES 6
#define N_ROUNDS 60

#define STACKS "main;a;util 10\nmain;a;util;leaf 5\nmain;b;util 3\nmain;b 7\nmain;b;util;b;util;leaf 2\n"

/* g's cost splits 30 to 10 between its callers, but its calls 3 to 7. */
#define COSTS                                                                                                \
  "events: Ir\nfn=a\n1 1\ncfn=g\ncalls=3 1\n1 30\nfn=b\n1 2\ncfn=g\ncalls=7 1\n1 10\n"                       \
  "fn=g\n1 8\ncfn=h\ncalls=4 1\n1 32\nfn=h\n1 32\n"

static FdId
function_of (const FdAnalysis *analysis, const char *name)
{
  return fd_test_row (analysis, name).function;
}

static const char *
name_of (const FdAnalysis *analysis, FdId node)
{
  return fd_tree_shape_function (analysis->tree->shape, node)->name;
}

static void
assert_totals (const FdAnalysis *excerpt, const char *path, double total, double self)
{
  g_assert_cmpfloat (fd_analysis_raw (excerpt, FD_BEFORE, FD_TOTAL, fd_test_node (excerpt, path)), ==, total);
  g_assert_cmpfloat (fd_analysis_raw (excerpt, FD_BEFORE, FD_SELF, fd_test_node (excerpt, path)), ==, self);
}

/* "a>g 30 3|": caller, callee, Before's cost and calls; "~" for an indirect edge. */
static char *
list_links (const FdCallGraph *graph)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < graph->links->len; i++) {
    const FdCallLink *link = fd_call_graph_get_link (graph, i);

    g_string_append_printf (text, "%s%c%s %g %g|", name_of (graph->excerpt, link->caller),
                            link->is_indirect ? '~' : '>', name_of (graph->excerpt, link->callee),
                            fd_analysis_raw (graph->excerpt, FD_BEFORE, FD_TOTAL, link->node),
                            link->calls[FD_BEFORE]);
  }
  return g_string_free (text, FALSE);
}

static char *
draw (const char *text, const char *flags, const char *center)
{
  g_autoptr (FdTrace) trace = fd_test_read (text);
  g_autoptr (FdAnalysis) shown = fd_test_analyse (trace, NULL, flags);
  g_autoptr (FdAnalysis) analysis = fd_analysis_ref_top_down (shown, NULL);
  g_autoptr (FdCallGraph) graph =
      fd_call_graph_new (analysis, center ? function_of (shown, center) : FD_NONE, FD_VIEW_BEFORE);

  return list_links (graph);
}

static void
assert_draws (const char *text, const char *flags, const char *center, const char *expected)
{
  g_autofree char *links = draw (text, flags, center);

  g_assert_cmpstr (links, ==, expected);
}

static void
test_callers_and_callees (void)
{
  g_autoptr (FdTrace) trace = fd_test_read (STACKS);
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (trace, NULL, NULL);
  g_autoptr (FdAnalysis) callers = fd_find_callers (analysis, function_of (analysis, "util"));
  g_autoptr (FdAnalysis) callees = fd_find_callees (analysis, function_of (analysis, "util"));
  g_autofree char *folded = fd_test_fold (callees, FD_BEFORE);

  assert_totals (callers, "util", 20, 13);
  assert_totals (callers, "util;a;main", 15, 10);
  assert_totals (callers, "util;b;main", 5, 3);
  g_assert_cmpuint (callers->tree->shape->n_nodes, ==, 6);
  g_assert_cmpstr (folded, ==, "util 13\nutil;b;util;leaf 2\nutil;leaf 5\n");
  g_assert_cmpfloat (fd_analysis_raw (callees, FD_BEFORE, FD_TOTAL, FD_ROOT), ==, 27);
}

static void
test_hidden_function_has_none (void)
{
  g_autoptr (FdTrace) trace = fd_test_read (STACKS);
  g_autoptr (FdAnalysis) whole = fd_test_analyse (trace, NULL, NULL);
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (trace, NULL, "--hide=util");

  g_assert_null (fd_find_callers (analysis, function_of (whole, "util")));
  g_assert_null (fd_call_graph_new (analysis, function_of (whole, "util"), FD_VIEW_BEFORE));
}

/* Every stack starts in main and few names follow, so there is recursion of all kinds. */
static FdTrace *
make_random_trace (GRand *rand)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int i = g_rand_int_range (rand, 5, 40); i > 0; i--) {
    g_string_append (text, "main");
    for (int depth = g_rand_int_range (rand, 1, 9); depth > 0; depth--)
      g_string_append_printf (text, ";f%d", g_rand_int_range (rand, 0, N_NAMES));
    g_string_append_printf (text, " %d\n", g_rand_int_range (rand, 1, 1000));
  }
  return fd_test_read (text->str);
}

static double
sum_children (const FdAnalysis *excerpt, FdSide side, FdId node)
{
  const FdTreeShape *shape = excerpt->tree->shape;
  double sum = 0;

  for (FdId child = node + 1; child < shape->end[node]; child = shape->end[child])
    sum += fd_analysis_raw (excerpt, side, FD_TOTAL, child);
  return sum;
}

static void
assert_adds_up (FdAnalysis *analysis, const FdFunctionRow *row, FdSide side)
{
  g_autoptr (FdAnalysis) callers = fd_find_callers (analysis, row->function);
  g_autoptr (FdAnalysis) callees = fd_find_callees (analysis, row->function);

  g_assert_cmpfloat (fd_analysis_raw (callers, side, FD_TOTAL, FD_CALLERS_CENTER), ==, row->total[side]);
  g_assert_cmpfloat (fd_analysis_raw (callers, side, FD_SELF, FD_CALLERS_CENTER), ==, row->self[side]);
  g_assert_cmpfloat (fd_analysis_raw (callees, side, FD_TOTAL, FD_CALLERS_CENTER), ==, row->total[side]);
  for (FdId node = 1; node < callers->tree->shape->n_nodes; node++)
    if (!g_str_equal (name_of (callers, node), "main"))
      g_assert_cmpfloat (sum_children (callers, side, node), ==,
                         fd_analysis_raw (callers, side, FD_TOTAL, node));
  for (FdId node = 1; node < callees->tree->shape->n_nodes; node++)
    g_assert_cmpfloat (sum_children (callees, side, node) + fd_analysis_raw (callees, side, FD_SELF, node),
                       ==, fd_analysis_raw (callees, side, FD_TOTAL, node));
}

static void
test_callers_add_up (void)
{
  const char *const flags[] = { "--exact-names", "--exact-names --bottom-up", "--exact-names --group=thread",
                                "--exact-names --hide=f0", "--exact-names --collapse-recursion" };

  for (guint32 seed = 0; seed < N_ROUNDS; seed++) {
    g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
    g_autoptr (FdTrace) before = make_random_trace (rand);
    g_autoptr (FdTrace) after = seed % 2 ? make_random_trace (rand) : NULL;
    g_autoptr (FdAnalysis) shown = fd_test_analyse (before, after, flags[seed % G_N_ELEMENTS (flags)]);
    g_autoptr (FdAnalysis) analysis = fd_analysis_ref_top_down (shown, NULL);
    g_autoptr (FdFunctionTable) table = fd_function_table_new (shown);

    for (guint i = 0; i < table->rows->len; i++)
      for (FdSide side = 0; side < shown->tree->n_sides; side++)
        assert_adds_up (analysis, fd_function_table_get (table, i), side);
  }
}

static double
weigh_stacks_with (const FdAnalysis *analysis, const FdCallEdge *edge)
{
  const FdTreeShape *shape = analysis->tree->shape;
  double weight = 0;

  for (FdId end = 1; end < shape->n_nodes; end++) {
    FdId node = end;

    while (node != FD_ROOT &&
           (shape->function[node] != edge->callee || shape->function[shape->parent[node]] != edge->caller))
      node = shape->parent[node];
    weight += node != FD_ROOT ? fd_analysis_raw (analysis, FD_BEFORE, FD_SELF, end) : 0;
  }
  return weight;
}

static void
test_edges_count_a_stack_once (void)
{
  for (guint32 seed = 0; seed < N_ROUNDS; seed++) {
    g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
    g_autoptr (FdTrace) trace = make_random_trace (rand);
    g_autoptr (FdAnalysis) analysis = fd_test_analyse (trace, NULL, NULL);
    g_autoptr (GArray) edges = fd_list_call_edges (analysis);

    g_assert_cmpuint (edges->len, >, 0);
    for (guint i = 0; i < edges->len; i++)
      g_assert_cmpfloat (fd_call_edges_get (edges, i)->values.of[FD_TOTAL][FD_BEFORE], ==,
                         weigh_stacks_with (analysis, fd_call_edges_get (edges, i)));
  }
}

static void
test_direction_and_groups_change_nothing (void)
{
  const char *const flags[] = { NULL, "--bottom-up", "--group=thread" };

  for (gsize i = 0; i < G_N_ELEMENTS (flags); i++)
    assert_draws (STACKS, flags[i], "a",
                  "main>a 15 0|a>util 15 0|main>b 12 0|util>leaf 7 0|b>util 5 0|util>b 2 0|");
}

static void
test_exact_costs (void)
{
  assert_draws (COSTS, NULL, NULL, "g>h 32 4|a>g 30 3|b>g 10 7|");
  assert_draws (COSTS, "--hide=g", NULL, "a>h 24 0|b>h 8 0|");
}

static void
test_recursive_call_is_capped (void)
{
  assert_draws ("events: Ir\nfn=main\ncfn=f\ncalls=1 1\n1 30\nfn=f\n1 30\ncfn=f\ncalls=9 1\n1 135\n", NULL,
                "f", "main>f 30 1|f>f 30 9|");
}

static void
test_counted_calls (void)
{
  const char *events = "[{\"ph\":\"X\",\"name\":\"main\",\"ts\":0,\"dur\":100,\"pid\":1,\"tid\":1},"
                       "{\"ph\":\"X\",\"name\":\"a\",\"ts\":10,\"dur\":20,\"pid\":1,\"tid\":1},"
                       "{\"ph\":\"X\",\"name\":\"b\",\"ts\":12,\"dur\":5,\"pid\":1,\"tid\":1},"
                       "{\"ph\":\"X\",\"name\":\"a\",\"ts\":50,\"dur\":10,\"pid\":1,\"tid\":1}]";

  assert_draws (events, NULL, NULL, "main>a 30000 2|a>b 5000 1|");
  assert_draws (events, "--hide=^b", NULL, "main>a 30000 2|");
  assert_draws (events, "--from=40us", NULL, "main>a 10000 1|");
}

static void
test_hottest_skips_a_long_chain (void)
{
  g_autoptr (GString) chain = g_string_new ("main");
  g_autoptr (GString) text = g_string_new ("main 500\n");

  for (int i = 0; i < 100; i++)
    g_string_append_printf (chain, ";pass%d", i);
  for (int i = 0; i < 22; i++)
    g_string_append_printf (text, "%s;loop;work%d 100\n", chain->str, i);

  g_autofree char *links = draw (text->str, NULL, NULL);
  fd_assert_contains (links, "main~loop 2200 0|");
  fd_assert_contains (links, "loop>work21 100 0|");
  g_assert_null (strstr (links, "pass"));
}

static void
test_neighbors_are_the_heaviest (void)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int i = 1; i <= 200; i++)
    g_string_append_printf (text, "up%d;center;down%d %d\n", i, i, i);

  g_autofree char *links = draw (text->str, NULL, "center");
  fd_assert_contains (links, "up200>center 200 0|");
  fd_assert_contains (links, "center>down189 189 0|");
  g_assert_null (strstr (links, "down188"));
}

static void
test_view_of_one_side (void)
{
  g_autoptr (FdTrace) before = fd_test_read ("main;old 5\nmain;same 5\n");
  g_autoptr (FdTrace) after = fd_test_read ("main;fresh 9\nmain;same 5\n");
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (before, after, "--exact-names --scale=none");
  g_autoptr (FdCallGraph) both = fd_call_graph_new (analysis, FD_NONE, FD_VIEW_DIFF);
  g_autoptr (FdCallGraph) one = fd_call_graph_new (analysis, FD_NONE, FD_VIEW_AFTER);
  g_autofree char *links = list_links (one);

  g_assert_cmpuint (both->functions->len, ==, 4);
  g_assert_cmpfloat (fd_analysis_change (both->excerpt, FD_TOTAL, fd_test_node (both->excerpt, "main;old")),
                     ==, -5);
  g_assert_cmpstr (links, ==, "main>fresh 0 0|main>same 5 0|");
  g_assert_null (fd_call_graph_new (analysis, function_of (analysis, "old"), FD_VIEW_AFTER));
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/callers/both-ways", test_callers_and_callees);
  g_test_add_func ("/callers/hidden-function", test_hidden_function_has_none);
  g_test_add_func ("/callers/add-up", test_callers_add_up);
  g_test_add_func ("/call-graph/stack-counts-once", test_edges_count_a_stack_once);
  g_test_add_func ("/call-graph/direction-and-groups", test_direction_and_groups_change_nothing);
  g_test_add_func ("/call-graph/exact-costs", test_exact_costs);
  g_test_add_func ("/call-graph/recursive-call", test_recursive_call_is_capped);
  g_test_add_func ("/call-graph/counted-calls", test_counted_calls);
  g_test_add_func ("/call-graph/long-chain", test_hottest_skips_a_long_chain);
  g_test_add_func ("/call-graph/neighbors", test_neighbors_are_the_heaviest);
  g_test_add_func ("/call-graph/one-side", test_view_of_one_side);
  return g_test_run ();
}
