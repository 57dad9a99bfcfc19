/* Time ranges, threads and grouping, and the activity that they are chosen from. */

#include "analysis/time/fd-activity.h"
#include "analysis/tree/fd-threads.h"
#include "support/fd-test-times.h"

#define N_SEEDS 30
#define N_RANGES 10
#define EPSILON 1e-6

/* Odd seeds give timed calls and even ones instants. */
static FdTrace *
make_trace (GRand *random, guint32 seed, GArray *calls)
{
  g_rand_set_seed (random, seed);
  return seed % 2 ? fd_test_random_calls (random, calls) : fd_test_random_samples (random);
}

static gint64
pick_time (GRand *random, const FdTrace *trace)
{
  const FdProfile *run = fd_trace_get_run (trace, 0);

  return g_rand_int_range (random, 0, (gint32) (run->end_time - run->start_time) + 500);
}

/* NULL for an empty range. */
static FdAnalysis *
analyse_range (const FdAnalysis *whole, gint64 from, gint64 to)
{
  g_autoptr (FdQuery) query = fd_query_copy (whole->query);

  query->sides[FD_BEFORE].from = from;
  query->sides[FD_BEFORE].to = to;
  return fd_analysis_new (whole->traces[FD_BEFORE], NULL, query, whole, NULL, NULL);
}

static double
value_of (const FdAnalysis *analysis, FdValueKind kind, FdId node)
{
  return analysis ? fd_analysis_raw (analysis, FD_BEFORE, kind, node) : 0;
}

/* From the calls that were made, and not from the profile's samples. */
static double *
sum_calls (const FdTreeShape *shape, const GArray *calls, gint64 from, gint64 to)
{
  double *totals = g_new0 (double, shape->n_nodes);
  const char *path[16];

  for (guint i = 0; i < calls->len; i++) {
    const FdTestCall *call = &g_array_index (calls, FdTestCall, i);
    double inside = (double) MAX (0, MIN (call->end, to) - MAX (call->start, from));

    path[call->depth] = call->function;
    path[call->depth + 1] = NULL;
    totals[fd_tree_shape_follow_path (shape, path)] += inside;
    totals[FD_ROOT] += call->depth == 0 ? inside : 0;
  }
  return totals;
}

static double *
sum_instants (const FdTreeShape *shape, gint64 from, gint64 to)
{
  const FdTreeRun *run = fd_tree_shape_get_run (shape, 0);
  double *totals = g_new0 (double, shape->n_nodes);

  for (FdId i = 0; i < run->profile->samples.n; i++) {
    gint64 time = run->profile->samples.time[i] - run->profile->start_time;

    for (FdId node = run->nodes[i]; time >= from && time < to && node != FD_NONE; node = shape->parent[node])
      totals[node] += run->profile->metrics[0].weights[i];
  }
  return totals;
}

static void
test_range_is_a_plain_sum (void)
{
  g_autoptr (GRand) random = g_rand_new ();

  for (guint32 seed = 0; seed < N_SEEDS; seed++) {
    g_autoptr (GArray) calls = g_array_new (FALSE, FALSE, sizeof (FdTestCall));
    g_autoptr (FdTrace) trace = make_trace (random, seed, calls);
    g_autoptr (FdAnalysis) whole = fd_test_analyse (trace, NULL, NULL);
    const FdTreeShape *shape = whole->tree->shape;

    for (guint i = 0; i < N_RANGES; i++) {
      gint64 from = pick_time (random, trace) / 100 * 100;
      gint64 to = from + pick_time (random, trace) / 200 * 100;
      g_autoptr (FdAnalysis) part = analyse_range (whole, from, to);
      g_autofree double *sums =
          calls->len > 0 ? sum_calls (shape, calls, from, to) : sum_instants (shape, from, to);

      for (FdId node = 0; node < shape->n_nodes; node++)
        g_assert_cmpfloat_with_epsilon (value_of (part, FD_TOTAL, node), sums[node], EPSILON);
    }
  }
}

static void
test_adjacent_ranges_add_up (void)
{
  static const char *const flags[] = { NULL, "--metric=calls", "--thread=odd", "--bottom-up",
                                       "--group=thread" };
  g_autoptr (GRand) random = g_rand_new ();

  for (guint32 seed = 0; seed < N_SEEDS; seed++) {
    g_autoptr (GArray) calls = g_array_new (FALSE, FALSE, sizeof (FdTestCall));
    g_autoptr (FdTrace) trace = make_trace (random, seed, calls);
    guint choice = seed % G_N_ELEMENTS (flags);
    g_autoptr (FdAnalysis) whole =
        fd_test_analyse (trace, NULL, choice != 1 || calls->len > 0 ? flags[choice] : NULL);
    gint64 first_cut = pick_time (random, trace) / 2;
    gint64 second_cut = first_cut + pick_time (random, trace) / 2;
    g_autoptr (FdAnalysis) early = analyse_range (whole, 0, first_cut);
    g_autoptr (FdAnalysis) middle = analyse_range (whole, first_cut, second_cut);
    g_autoptr (FdAnalysis) late = analyse_range (whole, second_cut, FD_TO_THE_END);

    for (FdId node = 0; node < whole->tree->shape->n_nodes; node++)
      for (FdValueKind kind = 0; kind < FD_N_VALUE_KINDS; kind++)
        g_assert_cmpfloat_with_epsilon (value_of (early, kind, node) + value_of (middle, kind, node) +
                                            value_of (late, kind, node),
                                        value_of (whole, kind, node), EPSILON);
  }
}

static void
assert_keeps_total (FdTrace *trace, const char *flags, double total)
{
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (trace, NULL, flags);
  double own = 0;

  for (FdId node = 0; node < analysis->tree->shape->n_nodes; node++)
    own += value_of (analysis, FD_SELF, node);
  g_assert_cmpfloat_with_epsilon (value_of (analysis, FD_TOTAL, FD_ROOT), total, EPSILON);
  g_assert_cmpfloat_with_epsilon (own, total, EPSILON);
}

static void
test_reshaping_keeps_the_total (void)
{
  static const char *const shapes[] = { "--group=thread",
                                        "--group=process",
                                        "--bottom-up",
                                        "--hide=[ab]",
                                        "--chart",
                                        "--collapse-recursion",
                                        "--hide=c --collapse-recursion --bottom-up --group=thread" };
  g_autoptr (GRand) random = g_rand_new ();

  for (guint32 seed = 0; seed < N_SEEDS; seed++) {
    g_autoptr (GArray) calls = g_array_new (FALSE, FALSE, sizeof (FdTestCall));
    g_autoptr (FdTrace) trace = make_trace (random, seed, calls);
    g_autofree char *range = g_strdup_printf ("--from=%dns", (int) pick_time (random, trace) / 3);
    g_autoptr (FdAnalysis) plain = fd_test_analyse (trace, NULL, range);

    for (gsize i = 0; i < G_N_ELEMENTS (shapes); i++) {
      g_autofree char *flags = g_strjoin (" ", range, shapes[i], NULL);

      assert_keeps_total (trace, flags, value_of (plain, FD_TOTAL, FD_ROOT));
    }
  }
}

static void
test_group_is_its_thread_alone (void)
{
  g_autoptr (GRand) random = g_rand_new ();

  for (guint32 seed = 0; seed < N_SEEDS; seed++) {
    g_autoptr (GArray) calls = g_array_new (FALSE, FALSE, sizeof (FdTestCall));
    g_autoptr (FdTrace) trace = make_trace (random, seed, calls);
    g_autoptr (FdAnalysis) threads = fd_test_analyse (trace, NULL, "--group=thread");
    g_autoptr (FdAnalysis) processes = fd_test_analyse (trace, NULL, "--group=process");
    g_autoptr (FdAnalysis) third = fd_test_analyse (trace, NULL, "--thread=^3$");
    g_autoptr (FdAnalysis) last_two = fd_test_analyse (trace, NULL, "--thread=^[34]$");

    g_assert_cmpfloat (value_of (threads, FD_TOTAL, fd_test_node (threads, "even (3)")), ==,
                       value_of (third, FD_TOTAL, FD_ROOT));
    g_assert_cmpfloat (value_of (processes, FD_TOTAL, fd_test_node (processes, "process (2)")), ==,
                       value_of (last_two, FD_TOTAL, FD_ROOT));
  }
}

static void
test_pools_match_across_sides (void)
{
  g_autoptr (FdTrace) before = fd_test_read_calls ("pool-1-thread-2 5 job 0 1\npool-1-thread-10 6 job 0 2");
  g_autoptr (FdTrace) after = fd_test_read_calls ("pool-3-thread-7 8 job 0 4");
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (before, after, "--group=thread");
  FdId node = fd_test_node (analysis, "pool-#-thread-#;job");

  g_assert_cmpfloat (fd_analysis_raw (analysis, FD_BEFORE, FD_TOTAL, node), ==, 3e6);
  g_assert_cmpfloat (fd_analysis_raw (analysis, FD_AFTER, FD_TOTAL, node), ==, 4e6);
}

static void
assert_choice (FdTrace *trace, const char *pattern, gint64 tid, FdThreadChoice choice, gboolean by_name,
               const char *expected)
{
  const FdThread *thread = fd_trace_get_run (trace, 0)->threads;

  while (thread->tid != tid)
    thread++;

  g_autofree char *chosen = fd_threads_choose (trace, pattern, thread, choice, by_name);
  g_assert_cmpstr (chosen, ==, expected);
}

static void
test_choosing_threads (void)
{
  g_autoptr (FdTrace) trace = fd_test_read_calls (FD_TEST_PHASES);

  assert_choice (trace, NULL, 11, FD_THREAD_ONLY, FALSE, "^(worker-1 \\(11\\))$");
  assert_choice (trace, NULL, 11, FD_THREAD_ONLY, TRUE, "^(worker-#)$");
  assert_choice (trace, NULL, 11, FD_THREAD_REMOVE, FALSE, "^(ui \\(1\\)|worker-2 \\(12\\))$");
  assert_choice (trace, NULL, 11, FD_THREAD_REMOVE, TRUE, "^(ui)$");
  assert_choice (trace, "ui", 12, FD_THREAD_ADD, FALSE, "^(ui \\(1\\)|worker-2 \\(12\\))$");
  assert_choice (trace, "work", 1, FD_THREAD_ADD, FALSE, NULL);
  assert_choice (trace, "ui", 1, FD_THREAD_REMOVE, FALSE, NULL);

  /* Ids differ from run to run. */
  fd_trace_add_run (trace, fd_trace_get_run (trace, 0));
  assert_choice (trace, NULL, 11, FD_THREAD_ONLY, FALSE, "^(worker-#)$");
}

static double
sum_layer (const FdLane *lane, FdLayer layer)
{
  double sum = 0;

  for (guint i = 0; i < FD_N_MOMENTS; i++)
    sum += lane->moments[i][layer];
  return sum;
}

static void
test_activity (void)
{
  g_autoptr (FdTrace) trace = fd_test_read_calls (FD_TEST_PHASES);
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (trace, NULL, "--thread=ui|-2 --drop=hash");
  FdId selection = fd_test_node (analysis, "draw");
  g_autoptr (FdActivity) activity = fd_activity_new (analysis, FD_BEFORE, selection);
  g_autoptr (FdAnalysis) part = analyse_range (analysis, 0, 1000000);

  g_assert_cmpuint (activity->n_threads, ==, 3);
  g_assert_cmpuint (activity->n_chosen, ==, 2);
  g_assert_cmpfloat (activity->lanes[1].total, ==, 80e6);
  g_assert_cmpfloat (activity->lanes[3].total, ==, 20e6);
  g_assert_cmpfloat_with_epsilon (sum_layer (activity->lanes, FD_LAYER_SELECTED), 40e6, 1);
  g_assert_cmpfloat_with_epsilon (sum_layer (activity->lanes, FD_LAYER_COUNTED), 55e6, 1);
  g_assert_cmpfloat_with_epsilon (sum_layer (activity->lanes, FD_LAYER_LEFT_OUT), 35e6, 1);
  g_assert_false (fd_activity_has_weight (activity, 40000000, 60000000));
  g_assert_true (fd_activity_has_weight (activity, 40000000, FD_TO_THE_END));
  g_assert_true (fd_activity_is_current (activity, part, selection));
  g_assert_false (fd_activity_is_current (activity, part, FD_NONE));
}

static void
test_query_survives_a_copy (void)
{
  g_autoptr (FdQuery) query =
      fd_test_query ("--before-from=1.5s --after-to=200ms --after-run=3 --thread=a --bottom-up --chart");
  g_autoptr (FdQuery) copy = fd_query_copy (query);

  g_assert_cmpint (copy->sides[FD_BEFORE].from, ==, 1500000000);
  g_assert_cmpint (copy->sides[FD_AFTER].to, ==, 200000000);
  g_assert_cmpuint (copy->sides[FD_AFTER].run, ==, 2);
  g_assert_true (copy->chart);
  g_assert_false (copy->bottom_up);
  g_assert_true (fd_query_equal (query, copy));
  fd_query_swap_sides (copy);
  g_assert_cmpuint (copy->sides[FD_BEFORE].run, ==, 2);
  g_assert_false (fd_query_equal (query, copy));
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/ranges/range-is-a-plain-sum", test_range_is_a_plain_sum);
  g_test_add_func ("/ranges/adjacent-ranges-add-up", test_adjacent_ranges_add_up);
  g_test_add_func ("/ranges/reshaping-keeps-the-total", test_reshaping_keeps_the_total);
  g_test_add_func ("/ranges/group-is-its-thread-alone", test_group_is_its_thread_alone);
  g_test_add_func ("/ranges/pools-match-across-sides", test_pools_match_across_sides);
  g_test_add_func ("/ranges/choosing-threads", test_choosing_threads);
  g_test_add_func ("/ranges/activity", test_activity);
  g_test_add_func ("/ranges/query-survives-a-copy", test_query_survives_a_copy);
  return g_test_run ();
}
