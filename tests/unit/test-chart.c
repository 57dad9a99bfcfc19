#include "render/fd-layout.h"
#include "render/time/fd-chart-view.h"
#include "render/time/fd-time-marks.h"
#include "support/fd-test-times.h"

#define N_SEEDS 30

static FdGraph *
make_chart (FdTrace *before, FdTrace *after, const char *flags, FdView view)
{
  g_autofree char *all = g_strjoin (" ", "--chart", flags, NULL);
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (before, after, all);
  g_autoptr (FdViewState) state = fd_view_state_new ();

  state->view = view;
  return fd_graph_new (analysis, state);
}

static const char *
name_of (const FdGraph *graph, FdId node)
{
  return fd_tree_shape_function (graph->analysis->tree->shape, node)->name;
}

/* Each track's title, then each box as "name row:left-right", at 100 pixels a pane. */
static void
assert_lays_out (const FdGraph *graph, const char *expected)
{
  g_autoptr (FdLayout) layout = fd_layout_new (graph, graph->view == FD_VIEW_SIDE_BY_SIDE ? 216 : 100, 1);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < layout->bands->len; i++) {
    const FdChartBand *band = &g_array_index (layout->bands, FdChartBand, i);
    const FdProfile *profile = graph->analysis->chart->sides[band->side]->profile;

    g_string_append_printf (text, "[%s %u] ", profile->threads[band->track->thread].name, band->title_row);
  }
  for (guint i = 0; i < layout->boxes->len; i++) {
    const FdBox *box = fd_layout_get_box (layout, i);

    g_string_append_printf (text, "%s %u:%.0f-%.0f ", name_of (graph, box->node), box->row,
                            (double) box->left, (double) box->right);
  }
  g_assert_cmpstr (g_strchomp (text->str), ==, expected);
}

static void
assert_charts_to (FdTrace *trace, const char *flags, const char *expected)
{
  g_autoptr (FdGraph) graph = make_chart (trace, NULL, flags, FD_VIEW_DIFF);

  assert_lays_out (graph, expected);
}

static void
test_stays_are_the_calls (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++) {
    g_autoptr (GRand) random = g_rand_new_with_seed (seed);
    g_autoptr (GArray) calls = g_array_new (FALSE, FALSE, sizeof (FdTestCall));
    g_autoptr (FdTrace) trace = fd_test_random_calls (random, calls);
    g_autoptr (FdGraph) graph = make_chart (trace, NULL, seed % 2 ? "--group=process" : NULL, FD_VIEW_DIFF);
    g_autoptr (FdLayout) layout = fd_layout_new (graph, 1000, 1);
    guint seen[4][8] = { 0 };
    guint n_laid_out = 0;

    for (guint i = 0; i < calls->len; i++) {
      const FdTestCall *call = &g_array_index (calls, FdTestCall, i);
      const FdTrack *track = &graph->analysis->chart->sides[FD_BEFORE]->threads[call->thread];
      FdStays row = fd_chart_get_row (graph->analysis->chart, FD_BEFORE, track, call->depth);
      const FdStay *stay = row.first + seen[call->thread][call->depth]++;

      g_assert_true (fd_stays_contain (row, stay));
      g_assert_cmpstr (name_of (graph, stay->node), ==, call->function);
      g_assert_cmpint (stay->start, ==, call->start);
      g_assert_cmpint (stay->end, ==, call->end);
      g_assert_nonnull (fd_layout_find_stay (layout, stay));
    }
    for (guint i = 0; i < layout->boxes->len; i++)
      n_laid_out += fd_layout_get_box (layout, i)->n_stays;
    g_assert_cmpuint (n_laid_out, ==, calls->len);
  }
}

static void
test_skipping_agrees_with_a_scan (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  FdStay stays[300] = { 0 };

  for (guint i = 1; i < G_N_ELEMENTS (stays); i++)
    stays[i].end = stays[i - 1].end + g_rand_int_range (random, 0, 3);
  for (guint i = 0; i < 5000; i++) {
    FdStays some = { stays, stays + g_rand_int_range (random, 0, G_N_ELEMENTS (stays)) };
    gint64 time = g_rand_int_range (random, -2, 330);
    const FdStay *expected = some.first;

    while (expected < some.end && expected->end <= time)
      expected++;
    g_assert_true (fd_stays_skip (some, time, (gsize) g_rand_int_range (random, 0, 400)) == expected);
  }
}

static void
test_tracks_ranges_and_transforms (void)
{
  g_autoptr (FdTrace) trace = fd_test_read_calls (FD_TEST_PHASES);

  assert_charts_to (
      trace, NULL,
      "[ui 0] [worker-1 3] [worker-2 6] load 1:0-40 draw 1:60-100 parse 2:10-30 paint 2:70-80 paint 2:80-95 "
      "job 4:0-30 job 5:5-10 job 7:70-90 hash 8:75-80");
  assert_charts_to (trace, "--from=80ms --to=90ms",
                    "[ui 0] [worker-2 3] draw 1:0-100 paint 2:0-100 job 4:0-100");
  assert_charts_to (trace, "--thread=ui --hide=paint|load",
                    "[ui 0] [no stack] 1:0-10 parse 1:10-30 [no stack] 1:30-40 draw 1:60-100");
  assert_charts_to (trace, "--thread=ui --focus=paint --to=90ms --from=40ms",
                    "[ui 0] paint 1:60-80 paint 1:80-100");
  assert_charts_to (trace, "--thread=-1 --collapse-recursion --metric=calls", "[worker-1 0] job 1:0-30");
}

/* A late sample still follows on, and a pause ends all frames. */
static void
test_samples_merge (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  static const char *const samples[][2] = {
    { "010", "a" }, { "000", "a" }, { "023", "b" }, { "080", "b" }, { "090", "a" }
  };

  for (gsize i = 0; i < G_N_ELEMENTS (samples); i++)
    g_string_append_printf (text, "app 7 5.%s000: 10000000 cpu-clock:\n\t2 %s (app)\n\t1 main (app)\n\n",
                            samples[i][0], samples[i][1]);

  g_autoptr (FdTrace) trace = fd_test_read (text->str);
  assert_charts_to (trace, NULL, "[app 0] main 1:0-33 main 1:80-100 a 2:0-23 b 2:23-33 b 2:80-90 a 2:90-100");
}

/* CPU time between samples is not how long they last, and a sleepy thread's gaps are not its period. */
static void
test_lengths_of_instants (void)
{
  const char *format =
      "app 7 5.00: %d cpu-clock:\n\t1 a (app)\n\napp 7 5.01: 2500000 cpu-clock:\n\t1 a (app)\n\n";
  g_autofree char *varying = g_strdup_printf (format, 1000);
  g_autofree char *sleepy = g_strdup_printf (format, 2500000);
  g_autoptr (FdTrace) first = fd_test_read (varying);
  g_autoptr (FdTrace) second = fd_test_read (sleepy);

  assert_charts_to (first, NULL, "[app 0] a 1:0-100");
  assert_charts_to (second, NULL, "[app 0] a 1:0-20 a 1:80-100");
}

static void
test_comparison (void)
{
  g_autoptr (FdTrace) before = fd_test_read_calls ("pool-1 1 a 0 50\nold 2 b 0 10");
  g_autoptr (FdTrace) after = fd_test_read_calls ("new 3 c 0 20\npool-22 4 a 0 100");
  g_autoptr (FdGraph) graph = make_chart (before, after, "--exact-names", FD_VIEW_DIFF);
  g_autoptr (FdGraph) duel =
      make_chart (before, after, "--exact-names --before-thread=old --after-thread=new --after-from=10ms",
                  FD_VIEW_SIDE_BY_SIDE);

  assert_lays_out (graph, "[pool-1 0] [pool-22 2] [new 4] [old 6] a 1:0-50 a 3:0-100 c 5:0-20 b 7:0-10");
  graph->view = FD_VIEW_SIDE_BY_SIDE;
  assert_lays_out (graph, "[pool-1 0] [pool-22 0] [new 2] [old 4] a 1:0-50 a 1:116-216 c 3:116-136 b 5:0-10");
  graph->view = FD_VIEW_DIFF_AFTER;
  assert_lays_out (graph, "[pool-22 0] [new 2] a 1:0-100 c 3:0-20");
  assert_lays_out (duel, "[old 0] [new 0] b 1:0-11 c 1:116-127");
}

static void
test_chosen_run (void)
{
  g_autoptr (FdTrace) trace = fd_test_read_calls ("one 1 a 0 50");
  g_autoptr (FdTrace) second = fd_test_read_calls ("two 2 b 0 10");

  fd_trace_add_run (trace, fd_trace_get_run (second, 0));
  assert_charts_to (trace, NULL, "[one 0] a 1:0-100");
  assert_charts_to (trace, "--run=2", "[two 0] b 1:0-100");
  assert_charts_to (trace, "--run=2 --from=20ms", "");
}

static void
test_zoom (void)
{
  g_autoptr (FdTrace) trace = fd_test_read_calls (FD_TEST_PHASES);
  g_autoptr (FdGraph) graph = make_chart (trace, NULL, "--thread=ui", FD_VIEW_DIFF);
  FdId paint = fd_test_node (graph->analysis, "draw;paint");

  graph->zoom = FD_ZOOM_TO (paint);
  g_assert_cmpfloat (fd_graph_get_pane_zoom (graph).left, ==, 0.8);
  fd_graph_select (graph, paint, fd_chart_pick (graph, paint, NULL) - 1);
  graph->zoom = fd_graph_settle_zoom (graph, graph->zoom);
  g_assert_cmpfloat (graph->zoom.left, ==, 0.7);
  graph->zoom = fd_graph_magnify (graph, 0.5, 0);
  graph->zoom = fd_graph_pan (graph, 5);
  assert_lays_out (graph, "[ui 0] draw 1:0-100 paint 2:0-75");
  graph->zoom = fd_graph_magnify (graph, 1e30, 0.5);
  assert_lays_out (graph, "[ui 0] draw 1:0-100 paint 2:0-100");
}

static void
test_steps (void)
{
  static const struct {
    FdStep step;
    const char *name;
    gint64 start;
  } walk[] = {
    { FD_STEP_CALLEE, "load", 0 },   { FD_STEP_LEFT, "load", 0 },     { FD_STEP_RIGHT, "draw", 60 },
    { FD_STEP_CALLEE, "paint", 80 }, { FD_STEP_LEFT, "paint", 70 },   { FD_STEP_LEFT, "parse", 10 },
    { FD_STEP_CALLER, "load", 0 },   { FD_STEP_CALLEE, "parse", 10 }, { FD_STEP_CALLEE, "job", 0 },
    { FD_STEP_CALLER, "load", 0 },   { FD_STEP_CALLER, "load", 0 },
  };
  g_autoptr (FdTrace) trace = fd_test_read_calls (FD_TEST_PHASES);
  g_autoptr (FdGraph) graph = make_chart (trace, NULL, NULL, FD_VIEW_DIFF);
  const FdStay *stay = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (walk); i++) {
    stay = fd_chart_step (graph, stay, walk[i].step);
    g_assert_cmpstr (name_of (graph, stay->node), ==, walk[i].name);
    g_assert_cmpint (stay->start, ==, walk[i].start * 1000000);
  }
}

static void
test_boxes_are_bounded_by_pixels (void)
{
  g_autoptr (GString) lines = g_string_new ("ui 1 main 0 5000");

  for (int i = 0; i < 5000; i++)
    g_string_append_printf (lines, "\nui 1 tick %d %d.5", i, i);

  g_autoptr (FdTrace) trace = fd_test_read_calls (lines->str);
  g_autoptr (FdGraph) graph = make_chart (trace, NULL, NULL, FD_VIEW_DIFF);
  g_autoptr (FdLayout) layout = fd_layout_new (graph, 300, 1);
  g_autoptr (FdLayout) top = fd_layout_new_for_rows (graph, 200, 1, 0, 2);

  g_assert_cmpuint (layout->boxes->len, ==, 101);
  g_assert_false (layout->is_complete);
  g_assert_cmpuint (top->boxes->len, ==, 1);
  g_assert_cmpuint (top->n_rows, ==, 3);
}

static void
assert_ruler (double from, double span, const char *expected)
{
  g_autoptr (FdFrameStyle) style = fd_frame_style_new (fd_palette_get (FALSE, FALSE), "sans-serif", 10);
  g_autoptr (GArray) marks = fd_marks_new ();
  g_autoptr (GString) text = g_string_new (NULL);

  fd_ruler_add (marks, style, from, span, 0, 0, 400);
  for (guint i = 0; i < marks->len; i++)
    if (fd_marks_get (marks, i)->text)
      g_string_append_printf (text, "%s@%.0f|", fd_marks_get (marks, i)->text,
                              fd_marks_get (marks, i - 1)->x);
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_ruler (void)
{
  g_autofree char *range = fd_format_range (&(FdSideQuery){ .from = 250000000, .to = 1100000000 });
  g_autofree char *rest = fd_format_range (&(FdSideQuery){ .from = 1500, .to = FD_TO_THE_END });

  assert_ruler (0, 2e9, "0@0|0.5 s@100|1.0 s@200|1.5 s@300|");
  assert_ruler (1.2345e9, 4e6, "1.235 s@50|1.236 s@150|1.237 s@250|1.238 s@350|");
  g_assert_cmpstr (range, ==, "0.25 s – 1.10 s");
  g_assert_cmpstr (rest, ==, "from 1.5 µs");
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/chart/stays-are-the-calls", test_stays_are_the_calls);
  g_test_add_func ("/chart/skipping-agrees-with-a-scan", test_skipping_agrees_with_a_scan);
  g_test_add_func ("/chart/tracks-ranges-and-transforms", test_tracks_ranges_and_transforms);
  g_test_add_func ("/chart/samples-merge", test_samples_merge);
  g_test_add_func ("/chart/lengths-of-instants", test_lengths_of_instants);
  g_test_add_func ("/chart/comparison", test_comparison);
  g_test_add_func ("/chart/chosen-run", test_chosen_run);
  g_test_add_func ("/chart/zoom", test_zoom);
  g_test_add_func ("/chart/steps", test_steps);
  g_test_add_func ("/chart/boxes-are-bounded-by-pixels", test_boxes_are_bounded_by_pixels);
  g_test_add_func ("/chart/ruler", test_ruler);
  return g_test_run ();
}
