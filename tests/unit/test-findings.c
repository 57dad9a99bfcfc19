#include "support/fd-test-findings.h"

#include "analysis/fd-metric-choice.h"

#define STEADY FD_STEADY_STACKS
#define TWICE_STEADY "main;s1 2001\nmain;s2 1800\nmain;s3 1600\nmain;s4 1400\nmain;s5 1200\nmain;s6 1000\n"

static void
test_slower_utility (void)
{
  g_autoptr (FdAnalysis) analysis =
      fd_test_compare (STEADY "main;s1;copy 300\nmain;s2;copy 300\nmain;s3;copy 300\n",
                       STEADY "main;s1;copy 600\nmain;s2;copy 600\nmain;s3;copy 600\n", NULL);
  const FdFinding *finding = fd_test_finding (analysis, 0);

  fd_assert_findings (analysis, "+copy");
  fd_assert_headline (analysis, "copy is slower");
  fd_assert_detail (
      analysis, "Total +17%, within noise · no other function stands out by 3% of the total · provisional");
  g_assert_cmpstr (finding->why, ==, "Its own code, under 3 callers");
  g_assert_cmpfloat_with_epsilon (finding->share, 900.0 / 5401, 1e-9);
  g_assert_cmpfloat (finding->samples[FD_AFTER], ==, 1800);
  g_assert_true (finding->low > 1.5 && finding->low < 2 && finding->high > 2 && finding->high < 2.5);
}

static void
test_caller_that_calls_more (void)
{
  g_autoptr (FdAnalysis) analysis = fd_test_compare (
      STEADY "main;s1;get 400\nmain;s1;put 400\nmain;check;get 400\nmain;check;put 300\n",
      STEADY "main;s1;get 400\nmain;s1;put 400\nmain;check;get 800\nmain;check;put 600\n", NULL);

  fd_assert_findings (analysis, "+check");
  g_assert_cmpstr (fd_test_finding (analysis, 0)->why, ==,
                   "Everything under it, while get is unchanged under other callers");
}

static void
test_own_code_before_library (void)
{
  g_autoptr (FdAnalysis) analysis =
      fd_test_compare (STEADY "main;rank;std::sort 600\n", STEADY "main;rank;std::sort 1500\n", NULL);

  fd_assert_findings (analysis, "+rank");
}

static void
test_factor_from_few_samples (void)
{
  g_autoptr (FdAnalysis) vague = fd_test_compare ("m;a 15\nm;b 13\nm;c 9\nm;d 8\nm;e 7\nm;f 6\n",
                                                  "m;a 20\nm;b 18\nm;c 12\nm;d 11\nm;e 9\nm;f 8\n", NULL);
  g_autoptr (FdAnalysis) clear = fd_test_compare ("m;a 15\nm;b 13\nm;c 9\nm;d 8\nm;e 7\nm;f 6\n",
                                                  "m;a 45\nm;b 39\nm;c 27\nm;d 24\nm;e 21\nm;f 18\n", NULL);

  g_assert_cmpfloat (vague->scale, ==, 1);
  g_assert_cmpfloat_with_epsilon (clear->scale, 3, 1e-9);
}

static void
test_large_suspect_is_in_the_headline (void)
{
  g_autoptr (FdAnalysis) analysis =
      fd_test_compare ("m;digest 37\nm;b 30\nm;c 29\n", "m;digest 66\nm;b 30\nm;c 29\n", NULL);

  fd_assert_findings (analysis, "");
  fd_assert_headline (analysis, "Cannot tell: digest may have changed");
}

static void
test_no_word_on_noise_without_a_judgement (void)
{
  g_autoptr (FdAnalysis) analysis = fd_test_compare ("m;a 3\nm;b 2\n", "m;a 3\nm;b 3\n", NULL);

  fd_assert_detail (analysis, "Total +20%");
}

static void
test_reason_leaves_out_other_findings (void)
{
  g_autoptr (FdAnalysis) analysis = fd_test_compare (
      STEADY "main;s1;a 400\nmain;s1;b 400\nmain;top;gone 3000\nmain;top;a 500\nmain;top;b 400\n",
      STEADY "main;s1;a 400\nmain;s1;b 400\nmain;top;a 200\nmain;top;b 160\n", NULL);

  fd_assert_findings (analysis, "-top -gone");
  g_assert_null (strstr (fd_test_finding (analysis, 0)->why, "gone"));
}

static void
test_no_rename_from_two_samples (void)
{
  g_autoptr (FdAnalysis) analysis = fd_test_compare ("m;a 21\nm;lookup 2\n", "m;a 21\nm;init 2\n", NULL);

  fd_assert_matches (analysis, "");
}

static void
test_change_in_everything (void)
{
  g_autoptr (FdAnalysis) analysis = fd_test_compare (STEADY, TWICE_STEADY, NULL);

  fd_assert_findings (analysis, "");
  g_assert_cmpfloat_with_epsilon (analysis->scale, 2, 0.001);
  fd_assert_headline (analysis, "The run takes 2.0× as long: no one function stands out");
}

static void
test_change_in_most_of_the_run (void)
{
  g_autoptr (GString) before = g_string_new ("main;load 1001\n");
  g_autoptr (GString) after = g_string_new (before->str);

  for (guint i = 0; i < 12; i++) {
    g_string_append_printf (before, "main;step;op%u %u\n", i, 400 + 10 * i);
    g_string_append_printf (after, "main;step;op%u %u\n", i, 800 + 20 * i);
  }

  g_autoptr (FdAnalysis) analysis = fd_test_compare (before->str, after->str, NULL);
  g_assert_cmpfloat_with_epsilon (analysis->scale, 1, 0.001);
  fd_assert_headline (analysis, "The run takes 1.8× as long: step is slower");
}

static void
test_large_change_leaves_the_rest_alone (void)
{
  g_autoptr (FdAnalysis) analysis =
      fd_test_compare (STEADY "main;sum 500\n", STEADY "main;sum 12000\n", NULL);

  fd_assert_findings (analysis, "+sum");
  g_assert_cmpfloat_with_epsilon (analysis->scale, 1, 0.001);
}

#define CHAIN "a;b;c;d;e;f;g;h;"

static void
test_callers_are_not_noise (void)
{
  g_autoptr (FdAnalysis) analysis =
      fd_test_compare (CHAIN "x 401\n" CHAIN "y 400\n" CHAIN "z 400\n" CHAIN "sum 400\n",
                       CHAIN "x 401\n" CHAIN "y 400\n" CHAIN "z 400\n" CHAIN "sum 3300\n", NULL);

  fd_assert_findings (analysis, "+sum");
}

static void
test_interrupts_are_set_aside (void)
{
  g_autoptr (FdAnalysis) analysis =
      fd_test_compare (STEADY, STEADY "main;s6;asm_sysvec_apic_timer_interrupt;tick 600\n", NULL);

  fd_assert_findings (analysis, "");
  g_assert_cmpfloat (analysis->verdict->interrupts[FD_AFTER], ==, 600);
}

/* The same ratio is a finding in many samples and chance in few, whatever a sample weighs. */
static void
test_samples_and_not_weights_count (void)
{
  g_autoptr (FdAnalysis) few =
      fd_test_compare ("main;a 41000000\nmain;b 10000000\n", "main;a 41000000\nmain;b 16000000\n", NULL);
  g_autoptr (FdAnalysis) many =
      fd_test_compare ("main;a 4101\nmain;b 1000\n", "main;a 4101\nmain;b 1600\n", NULL);

  fd_assert_findings (few, "");
  fd_assert_findings (many, "+b");
}

static char *
write_callgrind (guint n_calls, guint price)
{
  return g_strdup_printf (
      "# callgrind format\nevents: Ir\nfn=main\n1 50000\ncfn=lex\ncalls=%u 1\n1 %u\nfn=lex\n1 %u\n", n_calls,
      n_calls * price, n_calls * price);
}

static void
test_exact_counts (void)
{
  g_autofree char *before = write_callgrind (100, 1000);
  g_autofree char *dearer = write_callgrind (100, 1020);
  g_autofree char *oftener = write_callgrind (102, 1000);
  g_autoptr (FdAnalysis) callee = fd_test_compare (before, dearer, NULL);
  g_autoptr (FdAnalysis) caller = fd_test_compare (before, oftener, NULL);

  fd_assert_findings (callee, "+lex");
  g_assert_false (callee->verdict->is_provisional);
  g_assert_cmpfloat (callee->scale, ==, 1);
  fd_assert_findings (caller, "+main");
  g_assert_cmpstr (fd_test_finding (caller, 0)->why, ==, "Its calls to lex went from 100 to 102");
}

/* Each line of a tree has the path to a function, its calls by that path, and its own cost in them. */
static char *
write_call_graph (const char *tree)
{
  g_auto (GStrv) lines = g_strsplit (tree, "\n", -1);
  GString *text = g_string_new ("# callgrind format\nevents: Ir\nfn=main\n1 50000\nfn=steady\n1 50000\n");

  for (GStrv line = lines; **line; line++) {
    g_auto (GStrv) fields = g_strsplit (*line, " ", -1);
    g_auto (GStrv) path = g_strsplit (fields[0], ";", -1);
    guint i = 0;

    for (; path[i + 1]; i++)
      g_string_append_printf (text, "fn=%s\ncfn=%s\ncalls=%s 1\n1 %s\n", path[i], path[i + 1],
                              path[i + 2] ? "0" : fields[1], fields[2]);
    g_string_append_printf (text, "fn=%s\n1 %s\n", path[i], fields[2]);
  }
  return g_string_free (text, FALSE);
}

static void
assert_blames (const char *before, const char *after, const char *findings, const char *why)
{
  g_autofree char *first = write_call_graph (before);
  g_autofree char *second = write_call_graph (after);
  g_autofree char *opposite = g_strdelimit (g_strdup (findings), "+", '-');
  g_autoptr (FdAnalysis) analysis = fd_test_compare (first, second, NULL);
  g_autoptr (FdAnalysis) undone = fd_test_compare (second, first, NULL);
  const FdVerdict *verdict = analysis->verdict;

  fd_assert_findings (analysis, findings);
  fd_assert_findings (undone, opposite);
  g_assert_cmpstr (fd_test_finding (analysis, 0)->why, ==, why);
  g_assert_cmpfloat_with_epsilon (fd_verdict_net_findings (verdict), verdict->whole.growth, 0.001);
}

#define PRINTS "main;print 10 4000\nmain;print;std::format 10 1000\n"

static void
test_a_changed_caller_takes_in_what_follows_from_it (void)
{
  assert_blames (PRINTS "main;print;std::format;std::digit 100 10000\n",
                 PRINTS "main;print 0 2000\nmain;print;std::format;std::digit 300 30000\n", "+print",
                 "Everything under it, most of all std::format");
  assert_blames (PRINTS, PRINTS "main;print;std::format 20 2000\nmain;print;check 30 9000\n", "+print",
                 "Its calls to check went from 0 to 30");
}

static void
test_an_unchanged_caller_takes_in_nothing (void)
{
  assert_blames (PRINTS, PRINTS "main;print;std::format 0 9000\n", "+std::format",
                 "Its own code, in each call");
  assert_blames (PRINTS, PRINTS "main;print;check 30 9000\nmain;print;check;scan 30 5000\n", "+check",
                 "Only After has it");
}

static void
test_two_changes_in_own_code_stay_two (void)
{
  assert_blames (PRINTS "main;print;pad 10 9000\n", PRINTS "main;print 0 2000\nmain;print;pad 10 18000\n",
                 "+pad +print", "Its own code, in each call");
}

static void
test_a_masked_caller_takes_in_nothing (void)
{
  g_autofree char *before = write_call_graph (PRINTS "main;print;find 10 40000\n");
  g_autofree char *after =
      write_call_graph (PRINTS "main;print;find 10 5000\nmain;print 0 2000\nmain;print;index 1 20000\n");
  g_autoptr (FdAnalysis) analysis = fd_test_compare (before, after, NULL);

  fd_assert_findings (analysis, "-find +index +print");
}

#define SORTS "main;load 1 3000\nmain;draw 1 3000\nmain;draw;sort 10 1000\nmain;draw;sort;swap 100 1000\n"

static void
test_added_calls_with_other_work (void)
{
  assert_blames (SORTS, SORTS "main;load;sort 1 100\nmain;load;sort;swap 10 20000\n", "+load",
                 "Its calls to sort went from 0 to 1");
}

static void
test_a_new_wrapper_moves_no_blame (void)
{
  assert_blames ("main;a 1 900\nmain;b 1 900\nmain;a;parse 1 8000\nmain;b;parse 1 8000\n"
                 "main;a;parse;skip 50 4000\nmain;b;parse;skip 50 4000\n",
                 "main;a 1 900\nmain;b 1 900\nmain;a;wrap 1 5\nmain;b;wrap 1 5\n"
                 "main;a;wrap;parse 1 8000\nmain;b;wrap;parse 1 8000\n"
                 "main;a;wrap;parse;skip 50 6000\nmain;b;wrap;parse;skip 50 6000\n",
                 "+skip", "Its own code, in each call");
}

/* Five runs, in which `draw` takes `least` microseconds and `step` more in each. */
static FdTrace *
time_slices (guint least, guint step)
{
  FdTrace *trace = fd_trace_new ("slices");

  for (guint r = 0; r < 5; r++) {
    g_autofree char *text =
        g_strdup_printf ("[{\"ph\":\"X\",\"name\":\"layout\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":900},"
                         "{\"ph\":\"X\",\"name\":\"draw\",\"pid\":1,\"tid\":1,\"ts\":900,\"dur\":%u}]",
                         least + r * step);

    fd_test_add_run (trace, text);
  }
  return trace;
}

static void
test_timed_slices_go_by_their_runs (void)
{
  g_autoptr (FdTrace) steady = time_slices (1000, 5);
  g_autoptr (FdTrace) steady_after = time_slices (1200, 5);
  g_autoptr (FdTrace) erratic = time_slices (600, 200);
  g_autoptr (FdTrace) erratic_after = time_slices (800, 200);
  g_autoptr (FdAnalysis) clear = fd_test_analyse (steady, steady_after, NULL);
  g_autoptr (FdAnalysis) unclear = fd_test_analyse (erratic, erratic_after, NULL);

  fd_assert_findings (clear, "+draw");
  g_assert_false (clear->verdict->is_provisional);
  fd_assert_findings (unclear, "");
}

static FdRole
role_at (const FdAnalysis *analysis, const char *path)
{
  return fd_analysis_role (analysis, fd_test_node (analysis, path));
}

static void
test_fading (void)
{
  const char *before = STEADY "main;load;lex 600\nmain;load;peek 100\n";
  const char *after = STEADY "main;load;lex 1500\nmain;load;peek 104\n";
  g_autoptr (FdAnalysis) faded = fd_test_compare (before, after, NULL);
  g_autoptr (FdAnalysis) inverted = fd_test_compare (before, after, "--bottom-up");
  g_autoptr (FdAnalysis) plain = fd_test_compare (before, after, "--no-fade");

  g_assert_cmpint (role_at (faded, "main;load;lex"), ==, FD_ROLE_CULPRIT);
  g_assert_cmpint (role_at (faded, "main;load"), ==, FD_ROLE_CALLER);
  g_assert_cmpint (role_at (faded, "main;load;peek"), ==, FD_ROLE_NOISE);
  fd_assert_findings (inverted, "+lex");
  g_assert_cmpint (role_at (inverted, "lex;load"), ==, FD_ROLE_CALLEE);
  g_assert_cmpint (role_at (inverted, "peek;load"), ==, FD_ROLE_NOISE);
  g_assert_cmpint (role_at (plain, "main;load;peek"), ==, FD_ROLE_PLAIN);
}

static void
test_plain_sentences (void)
{
  g_autofree char *instructions = write_callgrind (100, 1000);
  g_autoptr (FdAnalysis) strangers = fd_test_compare (STEADY, "start;work 4001\nstart;rest 300\n", NULL);
  g_autoptr (FdAnalysis) sparse = fd_test_compare ("main;a 3\nmain;b 1\n", "main;a 1\nmain;b 9\n", NULL);
  g_autoptr (FdAnalysis) unlike = fd_test_compare (STEADY, instructions, NULL);

  fd_assert_headline (strangers, "Cannot tell: the sides seem to be different programs");
  fd_assert_findings (strangers, "");
  fd_assert_headline (sparse, "Cannot tell: there are too few samples");
  fd_assert_findings (sparse, "");

  g_autofree char *detail = fd_verdict_dup_detail (unlike->verdict);
  g_assert_true (g_str_has_prefix (detail, "No metric in common, so shares are compared · "));
}

static void
test_words_fit_the_metric (void)
{
  g_autofree char *cheap = write_callgrind (100, 1000);
  g_autofree char *dear = write_callgrind (100, 2500);
  g_autoptr (FdAnalysis) more = fd_test_compare (cheap, dear, NULL);
  g_autoptr (FdAnalysis) less = fd_test_compare (dear, cheap, NULL);

  fd_assert_headline (more, "The run costs 2.0× as much: lex costs more");
  fd_assert_headline (less, "The run costs 50% less: lex costs less");
  g_assert_true (fd_metric_stands_for_time (&(FdMetric){ .name = "cycles:u", .unit = FD_UNIT_COUNT }));
  g_assert_false (fd_metric_stands_for_time (&(FdMetric){ .name = "page-faults", .unit = FD_UNIT_COUNT }));
  g_assert_false (fd_metric_stands_for_time (&(FdMetric){ .name = "weight", .unit = FD_UNIT_BYTES }));
}

static void
test_no_run_is_all_shorter (void)
{
  g_autoptr (FdAnalysis) analysis = fd_test_compare (STEADY "main;sum 100000000\n", STEADY, NULL);

  fd_assert_headline (analysis, "The run is 99.9% shorter: sum is gone");
}

static void
test_bound_when_findings_leave_nothing (void)
{
  g_autoptr (FdTrace) before = fd_trace_new ("before");
  g_autoptr (FdTrace) after = fd_trace_new ("after");

  for (guint r = 0; r < 3; r++) {
    fd_test_add_run (before, "work 1001\n");
    fd_test_add_run (after, "work 3001\n");
  }

  g_autoptr (FdAnalysis) analysis = fd_test_analyse (before, after, NULL);

  fd_assert_findings (analysis, "+work");

  /* The least change is a share of both sides' mean, and the bound is one of Before, as a finding's is. */
  g_assert_cmpfloat_with_epsilon (analysis->verdict->functions.bound, FD_LEAST_CHANGE * 2001 / 1001, 1e-9);
}

#define LONG_NAME                                                                                            \
  "geo::Index<std::pair<int, double>, std::allocator<int> >::nearest(geo::Point const&, int) const"

static void
test_long_names_keep_their_meaning (void)
{
  g_autoptr (FdAnalysis) analysis =
      fd_test_compare (STEADY "main;" LONG_NAME " 600\n", STEADY "main;" LONG_NAME " 1200\n", NULL);

  fd_assert_headline (analysis, "geo::Index::nearest is slower");
  g_assert_cmpstr (fd_test_finding (analysis, 0)->name, ==, LONG_NAME);
}

static void
test_nameless_code_is_called_so (void)
{
  static const char *const cases[][2] = {
    { "[unknown]", "code with no name is slower" },
    { "[libz.so]", "code with no name in libz.so is slower" },
    { "0x4005d0", "code with no name at 0x4005d0 is slower" },
    { "-[View draw]", "-[View draw] is slower" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *before = g_strconcat (STEADY "main;", cases[i][0], " 600\n", NULL);
    g_autofree char *after = g_strconcat (STEADY "main;", cases[i][0], " 1200\n", NULL);
    g_autoptr (FdAnalysis) analysis = fd_test_compare (before, after, NULL);

    fd_assert_headline (analysis, cases[i][1]);
    g_assert_cmpstr (fd_test_finding (analysis, 0)->name, ==, cases[i][0]);
  }
}

static void
test_caller_stands_in_for_nameless_code (void)
{
  g_autoptr (FdAnalysis) close = fd_test_compare (STEADY "main;pack 200\nmain;pack;[unknown] 600\n",
                                                  STEADY "main;pack 200\nmain;pack;[unknown] 1200\n", NULL);
  g_autoptr (FdAnalysis) only_main =
      fd_test_compare (STEADY "main;[unknown] 20000\n", STEADY "main;[unknown] 40000\n", NULL);

  fd_assert_headline (close, "pack is slower");
  g_assert_cmpstr (fd_test_finding (close, 0)->why, ==, "Everything under it, most of all code with no name");
  fd_assert_findings (only_main, "+[unknown]");
}

/* Each callee adds less than the budget of 15%, and the two together more. */
static void
test_callees_stand_in_and_the_budget_holds (void)
{
  g_autoptr (FdAnalysis) analysis =
      fd_test_compare (STEADY "[unknown];lex 600\n[unknown];hash 500\n",
                       STEADY "[unknown];lex 1200\n[unknown];hash 1000\n", "--scale=1");

  fd_assert_headline (analysis, "lex is slower, hash is slower");
  g_assert_cmpint (fd_test_gate (analysis, 15), ==, FD_GATE_OVER_BUDGET);
  g_assert_cmpint (fd_test_gate (analysis, 20), ==, FD_GATE_PASSED);
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/findings/slower-utility", test_slower_utility);
  g_test_add_func ("/findings/caller-that-calls-more", test_caller_that_calls_more);
  g_test_add_func ("/findings/own-code-before-library", test_own_code_before_library);
  g_test_add_func ("/findings/change-in-everything", test_change_in_everything);
  g_test_add_func ("/findings/change-in-most-of-the-run", test_change_in_most_of_the_run);
  g_test_add_func ("/findings/large-change-leaves-the-rest-alone", test_large_change_leaves_the_rest_alone);
  g_test_add_func ("/findings/callers-are-not-noise", test_callers_are_not_noise);
  g_test_add_func ("/findings/interrupts-are-set-aside", test_interrupts_are_set_aside);
  g_test_add_func ("/findings/samples-and-not-weights-count", test_samples_and_not_weights_count);
  g_test_add_func ("/findings/exact-counts", test_exact_counts);
  g_test_add_func ("/findings/changed-caller", test_a_changed_caller_takes_in_what_follows_from_it);
  g_test_add_func ("/findings/unchanged-caller", test_an_unchanged_caller_takes_in_nothing);
  g_test_add_func ("/findings/two-changes-in-own-code", test_two_changes_in_own_code_stay_two);
  g_test_add_func ("/findings/masked-caller", test_a_masked_caller_takes_in_nothing);
  g_test_add_func ("/findings/added-calls-with-other-work", test_added_calls_with_other_work);
  g_test_add_func ("/findings/new-wrapper-in-call-graph", test_a_new_wrapper_moves_no_blame);
  g_test_add_func ("/findings/timed-slices-go-by-their-runs", test_timed_slices_go_by_their_runs);
  g_test_add_func ("/findings/fading", test_fading);
  g_test_add_func ("/findings/plain-sentences", test_plain_sentences);
  g_test_add_func ("/findings/factor-from-few-samples", test_factor_from_few_samples);
  g_test_add_func ("/findings/large-suspect-is-in-the-headline", test_large_suspect_is_in_the_headline);
  g_test_add_func ("/findings/no-word-on-noise-without-a-judgement",
                   test_no_word_on_noise_without_a_judgement);
  g_test_add_func ("/findings/reason-leaves-out-other-findings", test_reason_leaves_out_other_findings);
  g_test_add_func ("/findings/no-rename-from-two-samples", test_no_rename_from_two_samples);
  g_test_add_func ("/findings/words-fit-the-metric", test_words_fit_the_metric);
  g_test_add_func ("/findings/no-run-is-all-shorter", test_no_run_is_all_shorter);
  g_test_add_func ("/findings/bound-when-findings-leave-nothing", test_bound_when_findings_leave_nothing);
  g_test_add_func ("/findings/long-names-keep-their-meaning", test_long_names_keep_their_meaning);
  g_test_add_func ("/findings/nameless-code-is-called-so", test_nameless_code_is_called_so);
  g_test_add_func ("/findings/caller-stands-in-for-nameless-code", test_caller_stands_in_for_nameless_code);
  g_test_add_func ("/findings/callees-stand-in-and-the-budget-holds",
                   test_callees_stand_in_and_the_budget_holds);
  return g_test_run ();
}
