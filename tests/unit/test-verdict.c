/* The three answers and the gate, on comparisons that are awkward but have a plain right answer. */

#include "render/fd-frame-style.h"
#include "support/fd-test-findings.h"

#define STEADY FD_STEADY_STACKS
#define N_RUNS 5

/* Each run has the text's stacks, times its speed, and differs a little from the others. */
static FdTrace *
record (const char *text, const double speeds[N_RUNS])
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  FdTrace *trace = fd_trace_new ("runs");

  for (guint r = 0; r < N_RUNS; r++) {
    g_autoptr (GString) run = g_string_new (NULL);

    for (guint i = 0; *lines[i]; i++) {
      const char *count = strrchr (lines[i], ' ');

      g_string_append_printf (run, "%.*s %.0f\n", (int) (count - lines[i]), lines[i],
                              g_ascii_strtod (count, NULL) * speeds[r] + (r + i) % N_RUNS);
    }
    fd_test_add_run (trace, run->str);
  }
  return trace;
}

#define AT(...) ((const double[N_RUNS]){ __VA_ARGS__ })
#define ALL_AT(speed) AT (speed, speed, speed, speed, speed)

static FdAnalysis *
compare_at (const char *before, const double *speeds, const char *after, const double *later_speeds,
            const char *flags)
{
  g_autoptr (FdTrace) first = record (before, speeds);
  g_autoptr (FdTrace) second = record (after, later_speeds);

  return fd_test_analyse (first, second, flags);
}

static FdAnalysis *
compare (const char *before, const char *after, const char *flags)
{
  return compare_at (before, ALL_AT (1), after, ALL_AT (1), flags);
}

static int
redness (FdAnalysis *analysis, const char *path)
{
  g_autoptr (FdViewState) view = fd_view_state_new ();
  g_autoptr (FdGraph) graph = fd_graph_new (analysis, view);
  g_autoptr (FdFrameStyle) style = fd_frame_style_new (fd_palette_get (FALSE, FALSE), "sans-serif", 12);
  FdColor color = fd_frame_style_color (style, graph, fd_test_node (analysis, path));
  FdColor gray = style->palette->unchanged;

  return ((int) (color >> 16) - (int) (color & 0xff)) - ((int) (gray >> 16) - (int) (gray & 0xff));
}

static void
test_no_change_has_a_bound_and_no_color (void)
{
  g_autoptr (FdAnalysis) analysis = compare (STEADY, STEADY "main;s1 20\n", NULL);

  fd_assert_headline (analysis, "Nothing changed by more than 6%");
  g_assert_cmpint (fd_test_gate (analysis, 5), ==, FD_GATE_PASSED);
  g_assert_cmpint (redness (analysis, "main;s1"), ==, 0);
}

static void
test_everything_slower (void)
{
  g_autoptr (FdAnalysis) analysis = compare_at (STEADY, ALL_AT (1), STEADY, ALL_AT (1.15), NULL);

  fd_assert_headline (analysis, "The run takes 15% longer: no one function stands out");
  g_assert_cmpint (fd_test_gate (analysis, 5), ==, FD_GATE_OVER_BUDGET);
  g_assert_cmpint (redness (analysis, "main;s1"), >, 0);
  g_assert_cmpfloat_with_epsilon (fd_analysis_change (analysis, FD_TOTAL, FD_ROOT),
                                  analysis->verdict->totals[FD_AFTER] - analysis->verdict->totals[FD_BEFORE],
                                  1e-6);
}

/* The JDK samples neither its compiler nor its collector, so the run as a whole grew by less. */
static void
test_java_samples_are_not_the_run (void)
{
  g_autoptr (FdTrace) before = record (STEADY, ALL_AT (1));
  g_autoptr (FdTrace) after = record (STEADY, ALL_AT (2));

  for (guint r = 0; r < N_RUNS; r++)
    ((FdProfile *) before->runs->pdata[r])->format = ((FdProfile *) after->runs->pdata[r])->format = "jfr";

  g_autoptr (FdAnalysis) analysis = fd_test_analyse (before, after, NULL);
  fd_assert_headline (analysis, "The Java code costs 2.0× as much: no one function stands out");
}

static void
test_growth_within_noise (void)
{
  g_autoptr (FdAnalysis) analysis =
      compare_at (STEADY, AT (1.2, 0.8, 1, 1.3, 0.9), STEADY, AT (1, 1.4, 1.2, 0.9, 1.3), NULL);

  g_assert_cmpint (analysis->verdict->whole.answer, !=, FD_CHANGED);
  g_assert_cmpint (fd_test_gate (analysis, 5), ==, FD_GATE_CANNOT_TELL);
}

static void
test_one_odd_run_decides_nothing (void)
{
  g_autoptr (FdAnalysis) cold = compare_at (STEADY, AT (6, 1, 1, 1, 1), STEADY, ALL_AT (2), NULL);
  g_autoptr (FdAnalysis) stalled = compare_at (STEADY, ALL_AT (1), STEADY, AT (1, 1, 4, 1, 1), NULL);
  g_autoptr (FdAnalysis) often = compare_at (STEADY, ALL_AT (1), STEADY, AT (1, 4, 4, 1, 1), NULL);

  fd_assert_headline (cold, "The run takes 2.0× as long: no one function stands out");
  g_assert_cmpint (g_array_index (cold->verdict->runs, FdVerdictRun, 0).use, ==, FD_RUN_ODD);
  g_assert_cmpfloat (fd_analysis_raw (cold, FD_BEFORE, FD_TOTAL, FD_ROOT), <, 4600);
  g_assert_cmpint (fd_test_gate (stalled, 5), ==, FD_GATE_PASSED);
  g_assert_cmpint (fd_test_gate (often, 5), ==, FD_GATE_CANNOT_TELL);
}

/* One sample in all cannot fix a ratio closely. */
static void
test_few_samples_give_a_wide_interval (void)
{
  g_autoptr (FdTrace) before = fd_trace_new ("before");
  g_autoptr (FdTrace) after = fd_trace_new ("after");

  for (guint r = 0; r < 2 * N_RUNS; r++) {
    g_autofree char *old = g_strdup_printf (STEADY "main;rare %u\n", r == 0 ? 1U : 0U);
    g_autofree char *new = g_strdup_printf (STEADY "main;rare %u\n", 30 + r);

    fd_test_add_run (before, old);
    fd_test_add_run (after, new);
  }

  g_autoptr (FdAnalysis) analysis = fd_test_analyse (before, after, NULL);
  g_assert_cmpuint (analysis->verdict->findings->len, ==, 1);

  const FdFinding *finding = &g_array_index (analysis->verdict->findings, FdFinding, 0);
  g_assert_cmpfloat (finding->low, >, 1);
  g_assert_cmpfloat (finding->high / finding->low, >, 20);
}

static void
test_runs_can_be_left_out (void)
{
  g_autoptr (FdAnalysis) analysis =
      compare_at (STEADY, ALL_AT (1), STEADY, AT (1, 4, 4, 1, 1), "--after-skip-run=2 --after-skip-run=3");

  g_assert_cmpint (analysis->verdict->answer, ==, FD_UNCHANGED);
  g_assert_cmpuint (analysis->verdict->n_used[FD_AFTER], ==, 3);
}

static void
test_gains_offset_losses (void)
{
  g_autoptr (FdAnalysis) analysis =
      compare (STEADY "main;parse 3000\nmain;find 150\n", STEADY "main;parse 900\nmain;find 750\n", NULL);

  fd_assert_findings (analysis, "-parse +find");
  g_assert_cmpint (fd_test_gate (analysis, 5), ==, FD_GATE_PASSED);
}

#define EMITS "main;emit;pad 900\nmain;emit;quote "

/* What quote lost is too little to prove by itself. */
static void
test_moved_code_is_no_growth (void)
{
  g_autoptr (FdAnalysis) moved =
      compare (STEADY EMITS "2000\n", STEADY EMITS "1790\nmain;emit;scan 210\n", NULL);
  g_autoptr (FdAnalysis) added =
      compare (STEADY EMITS "2000\n", STEADY EMITS "2000\nmain;emit;scan 210\n", NULL);
  g_autoptr (FdAnalysis) afar =
      compare (STEADY EMITS "2000\n", STEADY EMITS "1790\nmain;s1;scan 210\n", NULL);

  fd_assert_headline (moved, "The changes roughly cancel out: scan is new, quote is faster");
  g_assert_cmpint (fd_test_gate (moved, 1), ==, FD_GATE_PASSED);
  fd_assert_headline (added, "scan is new");
  fd_assert_headline (afar, "scan is new");
}

static char *
write_siblings (guint n, guint n_slower, guint factor)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < n; i++)
    g_string_append_printf (text, "main;serve;f%u %u\n", i, (i < n_slower ? factor : 1) * (1100 - i));
  return g_string_free (g_string_append (text, "main;load 9000\n"), FALSE);
}

static void
test_siblings_are_named_and_not_their_caller (void)
{
  g_autofree char *before = write_siblings (30, 0, 1);
  g_autofree char *after = write_siblings (30, 10, 3);
  g_autoptr (FdAnalysis) analysis = compare (before, after, NULL);

  fd_assert_findings (analysis, "+f0 +f1 +f2 +f3 +f4 +f5 +f6 +f7 +f8 +f9");
}

static void
test_code_that_kept_its_cost_is_unchanged (void)
{
  g_autofree char *before = write_siblings (30, 0, 1);
  g_autofree char *after = write_siblings (30, 22, 2);
  g_autoptr (FdAnalysis) analysis = compare (before, after, NULL);

  g_assert_cmpfloat (analysis->scale, ==, 1);
  for (guint i = 0; i < analysis->verdict->findings->len; i++)
    g_assert_true (fd_test_finding (analysis, i)->is_slower);
  g_assert_cmpint (redness (analysis, "main;load"), ==, 0);
}

static void
test_figures_are_of_all_samples (void)
{
  g_autoptr (FdAnalysis) analysis =
      compare (STEADY "main;draw;copy 600\nmain;draw;fill 600\nmain;copy 800\n",
               STEADY "main;draw;copy 3000\nmain;draw;fill 3000\nmain;copy 1600\n", NULL);

  fd_assert_findings (analysis, "+draw +copy");
  g_assert_cmpfloat_with_epsilon (fd_test_finding (analysis, 1)->values[FD_AFTER], 4604, 1e-6);
  g_assert_cmpfloat_with_epsilon (fd_verdict_net_findings (analysis->verdict),
                                  analysis->verdict->whole.growth, 1e-9);
}

static void
test_stacks_that_are_broken_differently (void)
{
  g_autoptr (FdAnalysis) analysis = compare (
      STEADY "main;unpack;inflate 2000\nmain;unpack 100\nmain;sum 500\n",
      STEADY "main;unpack;inflate 400\n[unknown];inflate 1000\ninflate 600\nmain;unpack 100\nmain;sum 1500\n",
      NULL);

  g_assert_true (analysis->verdict->own_costs_only);
  fd_assert_findings (analysis, "+sum");
  g_assert_false (fd_analysis_is_only_on (analysis, FD_AFTER, fd_test_node (analysis, "inflate")));
}

/* A leaf without a frame hides its caller, and so does a tail call. */
static void
test_hidden_caller_is_no_change (void)
{
  const char *hidden = STEADY "main;hot 2000\nmain;work;other 1000\n";
  const char *shown = STEADY "main;work;hot 2000\nmain;work;other 1000\n";
  g_autoptr (FdAnalysis) same = compare (hidden, shown, NULL);
  g_autoptr (FdAnalysis) slower = compare (shown, STEADY "main;hot 2800\nmain;work;other 1000\n", NULL);
  g_autoptr (FdAnalysis) nested =
      compare (STEADY "main;put;put;grow_by;grow 2000\nmain;put;put;grow_by 100\n",
               STEADY "main;put;grow 2000\nmain;put;grow_by 100\n", NULL);
  g_autoptr (GPtrArray) remarks = fd_verdict_list_remarks (same->verdict);

  g_assert_cmpint (same->verdict->answer, ==, FD_UNCHANGED);
  g_assert_cmpint (fd_test_gate (same, 1), ==, FD_GATE_PASSED);
  g_assert_true (g_str_has_prefix (remarks->pdata[0], "The total of work is not compared"));
  fd_assert_findings (slower, "+hot");
  fd_assert_findings (nested, "");
}

static void
test_caller_that_calls_more_is_not_hidden (void)
{
  g_autoptr (FdAnalysis) analysis =
      compare_at (STEADY "main;hot 5000\nmain;work;hot 100\nmain;work;other 100\n", ALL_AT (1),
                  STEADY "main;hot 5000\nmain;work;hot 600\nmain;work;other 600\n", ALL_AT (0.9), NULL);

  fd_assert_findings (analysis, "+work");
}

static void
test_new_needs_evidence (void)
{
  g_autoptr (FdAnalysis) analysis = fd_test_compare (STEADY, STEADY "main;rare 2\nmain;fresh 400\n", NULL);

  g_assert_false (fd_analysis_is_only_on (analysis, FD_AFTER, fd_test_node (analysis, "main;rare")));
  g_assert_true (fd_analysis_is_only_on (analysis, FD_AFTER, fd_test_node (analysis, "main;fresh")));
  fd_assert_headline (analysis, "fresh is new");
}

static void
test_different_programs (void)
{
  const char *other = "main;t1 900\nmain;t2 900\nmain;t3 900\nmain;t4 900\nmain;t1;std::sort 300\n";
  g_autoptr (FdAnalysis) strangers = compare (STEADY "main;s1;std::sort 300\n", other, NULL);
  g_autoptr (FdAnalysis) replaced = compare ("main;bubble_sort 4001\n", "main;quick_sort 900\n", NULL);

  fd_assert_headline (strangers, "Cannot tell: the sides seem to be different programs");
  g_assert_cmpint (fd_test_gate (strangers, 5), ==, FD_GATE_CANNOT_TELL);
  g_assert_cmpint (fd_test_gate (replaced, 5), ==, FD_GATE_PASSED);
}

static void
test_far_faster_is_not_too_few_samples (void)
{
  g_autoptr (FdAnalysis) analysis =
      fd_test_compare ("main;a 5001\nmain;b 10\n", "main;a 11\nmain;b 10\n", NULL);

  fd_assert_findings (analysis, "-a");
  g_assert_cmpint (fd_test_gate (analysis, 5), ==, FD_GATE_PASSED);
}

static void
test_cut_run_never_passes (void)
{
  g_autoptr (FdTrace) before = record (STEADY, ALL_AT (1));
  g_autoptr (FdTrace) after = record (STEADY, ALL_AT (0.5));

  fd_trace_get_run (after, 1)->is_cut_short = TRUE;

  g_autoptr (FdAnalysis) analysis = fd_test_analyse (before, after, NULL);
  g_autoptr (FdAnalysis) without = fd_test_analyse (before, after, "--after-skip-run=2");
  fd_assert_headline (analysis, "Cannot tell: After is cut short");
  g_assert_cmpint (fd_test_gate (analysis, 5), ==, FD_GATE_CANNOT_TELL);
  g_assert_cmpint (fd_test_gate (without, 5), ==, FD_GATE_PASSED);
}

/* `losses` are the samples that each side's runs lost for each one that they kept. */
static FdAnalysis *
compare_lossy (const char *text, const double *speeds, const double losses[FD_N_SIDES])
{
  g_autoptr (FdTrace) before = record (STEADY "main;sum 1500\n", ALL_AT (1));
  g_autoptr (FdTrace) after = record (text, speeds);

  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    for (guint r = 0; r < N_RUNS; r++) {
      FdProfile *run = fd_trace_get_run (side == FD_BEFORE ? before : after, r);

      run->n_lost_samples = losses[side] * run->metrics[0].n_samples;
    }
  }
  return fd_test_analyse (before, after, NULL);
}

static void
test_lost_samples_are_no_speedup (void)
{
  g_autoptr (FdAnalysis) hidden =
      compare_lossy (STEADY "main;sum 1500\n", ALL_AT (0.9), (double[]){ 0, 0.5 });
  g_autoptr (FdAnalysis) burst = compare_lossy (STEADY "main;sum 500\n", ALL_AT (1), (double[]){ 0, 0.2 });
  g_autoptr (FdAnalysis) made = compare_lossy (STEADY "main;sum 2500\n", ALL_AT (1), (double[]){ 0.2, 0 });
  g_autoptr (FdAnalysis) most =
      compare_lossy (STEADY "main;sum 1500\n", AT (0.4, 0.5, 0.6, 0.5, 0.45), (double[]){ 0, 1 });
  g_autofree char *detail = fd_verdict_dup_detail (hidden->verdict);

  fd_assert_headline (hidden, "Cannot tell: no function stands out, but After lost many samples");
  g_assert_true (g_str_has_prefix (detail, "Total −10% · +35% with the lost samples"));
  g_assert_cmpint (fd_test_gate (hidden, 5), ==, FD_GATE_CANNOT_TELL);
  fd_assert_headline (most, "Cannot tell: After lost many samples");
  g_assert_cmpint (redness (most, "main"), ==, 0);
  fd_assert_findings (burst, "");
  g_assert_cmpint (burst->verdict->doubt, ==, FD_DOUBT_LOST_SAMPLES);
  fd_assert_findings (made, "");
  g_assert_cmpint (fd_test_gate (made, 5), ==, FD_GATE_CANNOT_TELL);
}

static void
test_lost_samples_that_decide_nothing (void)
{
  g_autoptr (FdAnalysis) few = compare_lossy (STEADY "main;sum 1500\n", ALL_AT (1), (double[]){ 0, 0.001 });
  g_autoptr (FdAnalysis) alike = compare_lossy (STEADY "main;sum 500\n", ALL_AT (1), (double[]){ 0.3, 0.3 });
  g_autoptr (FdAnalysis) slower = compare_lossy (STEADY "main;sum 2500\n", ALL_AT (1), (double[]){ 0, 0.3 });

  g_assert_cmpint (few->verdict->answer, ==, FD_UNCHANGED);
  g_assert_cmpint (fd_test_gate (few, 5), ==, FD_GATE_PASSED);
  fd_assert_findings (alike, "-sum");
  g_assert_cmpint (fd_test_gate (alike, 5), ==, FD_GATE_PASSED);
  fd_assert_findings (slower, "+sum");
  g_assert_cmpint (fd_test_gate (slower, 5), ==, FD_GATE_OVER_BUDGET);
}

static FdAnalysis *
compare_recordings (const char *text, const double *speeds, const double *later_speeds, gboolean in_rounds)
{
  g_autoptr (FdTrace) before = record (STEADY "main;sum 500\n", speeds);
  g_autoptr (FdTrace) after = record (text, later_speeds);

  before->provenance.recording = fd_provenance_new_recording ();
  after->provenance.recording =
      in_rounds ? g_strdup (before->provenance.recording) : fd_provenance_new_recording ();
  return fd_test_analyse (before, after, NULL);
}

static void
test_sides_recorded_apart (void)
{
  g_autoptr (FdAnalysis) drifted =
      compare_recordings (STEADY "main;sum 500\n", ALL_AT (1), ALL_AT (1.4), FALSE);
  g_autoptr (FdAnalysis) beyond = compare_recordings (STEADY "main;sum 500\n", ALL_AT (1), ALL_AT (4), FALSE);
  g_autoptr (FdAnalysis) one = compare_recordings (STEADY "main;sum 1500\n", ALL_AT (1), ALL_AT (0.8), FALSE);

  fd_assert_headline (drifted,
                      "Cannot tell: no function stands out, but the machine's speed may have drifted");
  fd_assert_contains (fd_verdict_get_advice (drifted->verdict), "Record both in turns.");
  g_assert_cmpint (fd_test_gate (drifted, 5), ==, FD_GATE_CANNOT_TELL);
  g_assert_cmpint (fd_test_gate (beyond, 5), ==, FD_GATE_OVER_BUDGET);
  fd_assert_findings (one, "+sum");
  g_assert_cmpint (fd_test_gate (one, 5), ==, FD_GATE_OVER_BUDGET);
}

static void
test_rounds_are_compared_in_pairs (void)
{
  const char *text = STEADY "main;sum 500\n";
  g_autoptr (FdAnalysis) paired =
      compare_recordings (text, AT (1, 1.2, 1.4, 1.1, 1.3), AT (1.1, 1.32, 1.54, 1.21, 1.43), TRUE);
  g_autoptr (FdAnalysis) loose =
      compare_at (text, AT (1, 1.2, 1.4, 1.1, 1.3), text, AT (1.1, 1.32, 1.54, 1.21, 1.43), NULL);

  g_assert_cmpint (fd_test_gate (paired, 5), ==, FD_GATE_OVER_BUDGET);
  g_assert_cmpint (fd_test_gate (loose, 5), ==, FD_GATE_CANNOT_TELL);
}

static FdTrace *
benchmark (const char *text, double nanoseconds)
{
  FdTrace *trace = fd_test_read (text);

  fd_trace_add_result (
      trace, &(FdBenchmarkResult){ (char *) "timeNs", 0.99 * nanoseconds, nanoseconds, 1.2 * nanoseconds });
  return trace;
}

/* Both ran for the same time, in which the slower one made half as many iterations. */
static void
test_iterations_are_the_total (void)
{
  g_autoptr (FdTrace) before = benchmark ("main;a 2000\nmain;b 1001\nmain;c 1000\n", 1e6);
  g_autoptr (FdTrace) after = benchmark ("main;a 1000\nmain;b 501\nmain;c 2500\n", 2e6);
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (before, after, NULL);

  fd_assert_headline (analysis, "An iteration takes 2.0× as long: c is slower");
  g_assert_cmpfloat_with_epsilon (fd_analysis_raw (analysis, FD_AFTER, FD_TOTAL, FD_ROOT), 2e6, 1e-3);
  g_assert_cmpint (analysis->metrics[FD_AFTER]->unit, ==, FD_UNIT_NS);
}

static void
test_a_part_is_not_the_run (void)
{
  g_autoptr (FdAnalysis) analysis =
      compare (STEADY "main;sum 500\n", STEADY "main;sum 1500\n", "--focus=sum");

  fd_assert_headline (analysis, "The chosen part takes 3.0× as long: sum is slower");
}

static void
test_system_code_names_its_caller (void)
{
  const char *before = STEADY "main;s1;std::find 100\nmain;s2;std::find 60\nmain;s3;std::find 60\n";
  const char *after = STEADY "main;s1;std::find 170\nmain;s2;std::find 100\nmain;s3;std::find 100\n";
  g_autoptr (FdAnalysis) shown = compare (before, after, NULL);
  g_autoptr (FdAnalysis) hidden = compare (before, after, "--hide-system");

  fd_assert_headline (shown, "std::find, under s1, is slower");
  fd_assert_headline (hidden, "std::find, under s1, is slower");
  g_assert_cmpuint (fd_locate_finding (hidden->tree, hidden->verdict, fd_test_finding (hidden, 0)), ==,
                    fd_test_node (hidden, "main;s1"));
  g_assert_cmpint (redness (hidden, "main;s1"), >, 40);
}

static void
test_least_change (void)
{
  const char *before = STEADY "main;big 500\nmain;small 100\n";
  const char *after = STEADY "main;big 1500\nmain;small 300\n";
  g_autoptr (FdAnalysis) usual = compare (before, after, NULL);
  g_autoptr (FdAnalysis) coarse = compare (before, after, "--min-change=10");

  fd_assert_findings (usual, "+big +small");
  fd_assert_findings (coarse, "+big");
}

static void
test_metrics_that_differ (void)
{
  g_autoptr (FdTrace) time = record (STEADY, ALL_AT (1));
  g_autoptr (FdTrace) other = fd_test_read (STEADY);
  FdMetric *metric = fd_trace_get_run (other, 0)->metrics;

  metric->name = "cycles";

  g_autoptr (FdAnalysis) events = fd_test_analyse (time, other, NULL);
  fd_assert_headline (events, "Cannot tell: the sides measure different things");
  g_assert_cmpint (fd_test_gate (events, 5), ==, FD_GATE_CANNOT_TELL);

  metric->unit = FD_UNIT_BYTES;

  g_autoptr (FdAnalysis) memory = fd_test_analyse (time, other, NULL);
  g_assert_cmpint (fd_test_gate (memory, 5), ==, FD_GATE_INCOMPARABLE);
}

/* It is 2.9 times slower, and no two of its few functions moved alike. */
static void
test_node_pair (void)
{
  g_autofree char *first = fd_test_shared ("corpus/cpuprofile/node-before.cpuprofile");
  g_autofree char *second = first ? fd_test_shared ("corpus/cpuprofile/node-after.cpuprofile") : NULL;

  if (first == NULL)
    return;

  g_autoptr (FdTrace) before = fd_test_load (first);
  g_autoptr (FdTrace) after = fd_test_load (second);
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (before, after, NULL);

  g_assert_cmpfloat (analysis->scale, ==, 1);
  g_assert_true (fd_test_finding (analysis, 0)->is_slower);
  g_assert_cmpint (fd_test_gate (analysis, 5), ==, FD_GATE_OVER_BUDGET);
}

static FdTrace *
new_rounds (const guint *totals, gboolean together)
{
  FdTrace *trace = fd_trace_new ("rounds");

  for (; *totals; totals++) {
    g_autofree char *text = g_strdup_printf ("main;a %u\nmain;b 1\n", *totals);

    fd_test_add_run (trace, text);
  }
  trace->provenance = (FdProvenance){ .recording = g_strdup ("1"), .together = together };
  return trace;
}

static void
test_odd_round_leaves_pairs (void)
{
  for (gboolean together = FALSE; together <= TRUE; together++) {
    g_autoptr (FdTrace) before = new_rounds ((guint[]){ 90000, 91000, 92000, 90500, 91500, 0 }, together);
    g_autoptr (FdTrace) after = new_rounds ((guint[]){ 90100, 190000, 91900, 90400, 91600, 0 }, together);
    g_autoptr (FdAnalysis) analysis = fd_test_analyse (before, after, NULL);

    g_assert_true (analysis->verdict->is_paired);
    g_assert_cmpuint (analysis->verdict->n_used[FD_BEFORE], ==, 4);
    g_assert_cmpint (analysis->verdict->answer, ==, FD_UNCHANGED);
  }
}

static void
test_slow_spell_in_three_rounds (void)
{
  g_autoptr (FdTrace) before = new_rounds ((guint[]){ 90000, 180000, 90500, 0 }, TRUE);
  g_autoptr (FdTrace) after = new_rounds ((guint[]){ 90100, 180300, 90400, 0 }, TRUE);
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (before, after, NULL);

  g_assert_true (analysis->verdict->is_paired);
  g_assert_cmpint (analysis->verdict->answer, ==, FD_UNCHANGED);
}

/* Five runs in which `short` takes so many microseconds, and other programs have the processor for `queued`.
 */
static FdTrace *
new_timed_runs (guint microseconds, double queued)
{
  FdTrace *trace = fd_trace_new ("timed");

  for (guint r = 0; r < 5; r++) {
    g_autofree char *text = g_strdup_printf ("[{\"ph\":\"X\",\"name\":\"short\",\"ts\":0,\"dur\":%u},"
                                             "{\"ph\":\"X\",\"name\":\"long\",\"ts\":50000,\"dur\":%u}]",
                                             microseconds + 100 * r, 300000 + 5000 * r);

    fd_test_add_run (trace, text);
    g_array_append_vals (trace->usage, &(FdUsage){ 3.2e8, 3.2e8 - queued, queued, TRUE, 0 }, 1);
  }
  return trace;
}

static void
test_busy_machine_stalls_timed_calls (void)
{
  for (guint is_busy = FALSE; is_busy <= TRUE; is_busy++) {
    g_autoptr (FdTrace) before = new_timed_runs (8000, is_busy * 2e8);
    g_autoptr (FdTrace) after = new_timed_runs (14000, is_busy * 2e8);
    g_autoptr (FdAnalysis) analysis = fd_test_analyse (before, after, NULL);

    fd_assert_findings (analysis, is_busy ? "" : "+short");
  }
}

static void
test_warnings_of_many_runs (void)
{
  g_autoptr (FdTrace) trace = new_rounds ((guint[]){ 5, 6, 7, 8, 0 }, FALSE);

  for (guint r = 1; r < trace->runs->len; r++)
    g_ptr_array_add (fd_trace_get_run (trace, r)->warnings, g_strdup_printf ("%u samples were lost.", 8 + r));

  g_autoptr (FdAnalysis) analysis = fd_test_analyse (trace, NULL, NULL);
  g_assert_cmpuint (analysis->notes->len, ==, 1);
  g_assert_cmpstr (analysis->notes->pdata[0], ==,
                   "rounds, run 2: 9 samples were lost. Likewise in 2 more runs.");
}

/* Each of its many callees is too small to be named. */
static FdAnalysis *
compare_moved_and_slower (guint moved)
{
  g_autoptr (GString) before = g_string_new (STEADY);
  g_autoptr (GString) after = g_string_new (STEADY);

  g_string_append_printf (before, "main;validate %u\n", moved);
  g_string_append_printf (after, "main;render;validate %u\n", moved);
  for (guint i = 0; i < 60; i++) {
    g_string_append_printf (before, "main;render;part%c%c 20\n", (char) ('a' + i / 10),
                            (char) ('a' + i % 10));
    g_string_append_printf (after, "main;render;part%c%c 40\n", (char) ('a' + i / 10), (char) ('a' + i % 10));
  }
  return compare (before->str, after->str, "--scale=none");
}

static void
test_slowdown_beside_a_move (void)
{
  g_autoptr (FdAnalysis) small = compare_moved_and_slower (500);
  g_autoptr (FdAnalysis) large = compare_moved_and_slower (4000);

  fd_assert_findings (small, "+render");
  g_assert_cmpfloat (large->verdict->functions.bound, >=, 1200 / large->verdict->totals[FD_BEFORE]);
}

/* Those that kept their cost are the unchanged ones, however near to half the others come. */
static void
test_many_slower_alike_are_no_factor (void)
{
  const guint n_slower = 20;

  for (guint seed = 1; seed <= 40; seed++) {
    g_autoptr (GRand) random = g_rand_new_with_seed (seed);
    g_autoptr (FdTrace) before = fd_trace_new ("before");
    g_autoptr (FdTrace) after = fd_trace_new ("after");

    for (guint r = 0; r < 2 * N_RUNS; r++) {
      g_autoptr (GString) run = g_string_new (NULL);

      for (guint i = 0; i < 40; i++) {
        double mean = r >= N_RUNS && i < n_slower ? 270 : 150;

        g_string_append_printf (run, "main;f%u %.0f\n", i, mean + sqrt (mean) * fd_test_draw_normal (random));
      }
      fd_test_add_run (r < N_RUNS ? before : after, run->str);
    }

    g_autoptr (FdAnalysis) analysis = fd_test_analyse (before, after, NULL);
    g_assert_cmpfloat_with_epsilon (analysis->scale, 1, 0.04);
  }
}

static void
test_own_code_is_told_from_the_whole (void)
{
  g_autoptr (FdAnalysis) analysis =
      fd_test_compare (FD_STEADY_STACKS "main;equal 100\nmain;equal;compare 900\n",
                       FD_STEADY_STACKS "main;equal 400\nmain;equal;compare 300\n", NULL);

  fd_assert_headline (analysis, "compare is faster, equal’s own code is slower");
}

static void
test_module_is_named_by_its_file (void)
{
  FdFunction function = { "<module>", "", "", "/src/shop/cart.py", FD_FUNCTION_SCRIPT };
  g_autofree char *file = fd_name_in_sentence (&function);

  function.file = "/src/shop/__init__.py";

  g_autofree char *package = fd_name_in_sentence (&function);
  g_assert_cmpstr (file, ==, "<module> in cart.py");
  g_assert_cmpstr (package, ==, "<module> in shop");
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/verdict/no-change-has-a-bound-and-no-color", test_no_change_has_a_bound_and_no_color);
  g_test_add_func ("/verdict/everything-slower", test_everything_slower);
  g_test_add_func ("/verdict/growth-within-noise", test_growth_within_noise);
  g_test_add_func ("/verdict/few-samples-give-a-wide-interval", test_few_samples_give_a_wide_interval);
  g_test_add_func ("/verdict/java-samples-are-not-the-run", test_java_samples_are_not_the_run);
  g_test_add_func ("/verdict/one-odd-run-decides-nothing", test_one_odd_run_decides_nothing);
  g_test_add_func ("/verdict/runs-can-be-left-out", test_runs_can_be_left_out);
  g_test_add_func ("/verdict/gains-offset-losses", test_gains_offset_losses);
  g_test_add_func ("/verdict/moved-code-is-no-growth", test_moved_code_is_no_growth);
  g_test_add_func ("/verdict/siblings-are-named-and-not-their-caller",
                   test_siblings_are_named_and_not_their_caller);
  g_test_add_func ("/verdict/code-that-kept-its-cost-is-unchanged",
                   test_code_that_kept_its_cost_is_unchanged);
  g_test_add_func ("/verdict/figures-are-of-all-samples", test_figures_are_of_all_samples);
  g_test_add_func ("/verdict/stacks-that-are-broken-differently", test_stacks_that_are_broken_differently);
  g_test_add_func ("/verdict/hidden-caller-is-no-change", test_hidden_caller_is_no_change);
  g_test_add_func ("/verdict/caller-that-calls-more-is-not-hidden",
                   test_caller_that_calls_more_is_not_hidden);
  g_test_add_func ("/verdict/new-needs-evidence", test_new_needs_evidence);
  g_test_add_func ("/verdict/different-programs", test_different_programs);
  g_test_add_func ("/verdict/far-faster-is-not-too-few-samples", test_far_faster_is_not_too_few_samples);
  g_test_add_func ("/verdict/cut-run-never-passes", test_cut_run_never_passes);
  g_test_add_func ("/verdict/lost-samples-are-no-speedup", test_lost_samples_are_no_speedup);
  g_test_add_func ("/verdict/lost-samples-that-decide-nothing", test_lost_samples_that_decide_nothing);
  g_test_add_func ("/verdict/sides-recorded-apart", test_sides_recorded_apart);
  g_test_add_func ("/verdict/rounds-are-compared-in-pairs", test_rounds_are_compared_in_pairs);
  g_test_add_func ("/verdict/iterations-are-the-total", test_iterations_are_the_total);
  g_test_add_func ("/verdict/a-part-is-not-the-run", test_a_part_is_not_the_run);
  g_test_add_func ("/verdict/system-code-names-its-caller", test_system_code_names_its_caller);
  g_test_add_func ("/verdict/least-change", test_least_change);
  g_test_add_func ("/verdict/metrics-that-differ", test_metrics_that_differ);
  g_test_add_func ("/verdict/node-pair", test_node_pair);
  g_test_add_func ("/verdict/odd-round-leaves-pairs", test_odd_round_leaves_pairs);
  g_test_add_func ("/verdict/warnings-of-many-runs", test_warnings_of_many_runs);
  g_test_add_func ("/verdict/busy-machine-stalls-timed-calls", test_busy_machine_stalls_timed_calls);
  g_test_add_func ("/verdict/slow-spell-in-three-rounds", test_slow_spell_in_three_rounds);
  g_test_add_func ("/verdict/slowdown-beside-a-move", test_slowdown_beside_a_move);
  g_test_add_func ("/verdict/many-slower-alike-are-no-factor", test_many_slower_alike_are_no_factor);
  g_test_add_func ("/verdict/own-code-is-told-from-the-whole", test_own_code_is_told_from_the_whole);
  g_test_add_func ("/verdict/module-is-named-by-its-file", test_module_is_named_by_its_file);
  return g_test_run ();
}
