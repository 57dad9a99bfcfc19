/* One metric for all spellings and parts of an event, and two for a difference. */

#include "analysis/fd-metric-choice.h"
#include "model/fd-metric-name.h"
#include "support/fd-test-reader.h"

/* The first event has one sample of weight 1, the second one of 10, and so on. */
static FdTrace *
record (const char *events)
{
  g_auto (GStrv) names = g_strsplit (events, " ", -1);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0, period = 1; names[i]; i++, period *= 10)
    g_string_append_printf (text, "a 1 1.%u: %u %s:\n\t10 f (/a)\n\n", i, period, names[i]);
  return fd_test_read (text->str);
}

/* -1 if there is no such metric. */
static double
total_of (const FdTrace *trace, const char *name)
{
  const FdProfile *profile = fd_trace_get_run (trace, 0);
  FdId id = name ? fd_profile_find_metric (profile, name) : profile->default_metric;

  return id == FD_NONE ? -1 : profile->metrics[id].total;
}

static void
test_spellings (void)
{
  const char *const spellings[] = {
    "cycles",
    "cycles:P",
    "cycles:uppX",
    "cpu/cycles/P",
    "cpu-cycles:u",
    "cpu/cpu-cycles/",
    "cycles/freq=99/k",
    "cpu/cycles,period=9/",
    "cpu_atom/cycles/P",
    "cpu_core/cycles:Pu/",
    "armv8_pmuv3_0/cpu_cycles/",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (spellings); i++) {
    for (gsize j = 0; j < G_N_ELEMENTS (spellings); j++) {
      g_autoptr (FdTrace) before = record (spellings[i]);
      g_autoptr (FdTrace) after = record (spellings[j]);
      const FdMetric *chosen[FD_N_SIDES];

      g_assert_true (fd_choose_metrics ((FdTrace *[]){ before, after }, NULL, chosen, NULL));
      g_assert_true (fd_metrics_are_comparable (chosen[FD_BEFORE], chosen[FD_AFTER]));
      g_assert_cmpfloat (total_of (before, spellings[i]), ==, 1);
    }
  }
}

static void
test_other_events_stay_apart (void)
{
  g_assert_false (fd_metric_names_agree ("cycles", "ref-cycles"));
  g_assert_false (fd_metric_names_agree ("cycles", "arm_dsu_0/cycles/"));
  g_assert_false (fd_metric_names_agree ("cycles", "cpu_core/cycles/"));
  g_assert_false (fd_metric_names_agree ("cpu/event=0x3c/", "cpu/event=0xc0/"));
  g_assert_false (fd_metric_names_agree ("sched:sched_switch", "sched:sched_wakeup"));
}

static void
test_parts_add_up_once (void)
{
  static const struct {
    const char *events, *wanted;
    double total;
  } cases[] = {
    { "cpu_atom/cycles/P cpu_core/cycles/P", NULL, 11 },
    { "cpu_atom/cycles/P cpu_core/cycles/P", "cpu_core/cycles", 10 },
    { "cpu_atom/cycles:Pu/ cpu_core/cycles:Pu/", "cpu_atom/cycles:Pu", 1 },
    { "cpu_core/cycles/P", "cpu_atom/cycles", -1 },
    { "cpu_atom/instructions/ armv8_a55/cycles/ armv8_a76/cycles/", NULL, 110 },
    { "cycles:u cycles:k", NULL, 11 },
    { "cycles:u cycles:k", "cycles:u", 1 },
    { "cycles:u cycles:k", "cpu-cycles:kP", 10 },
    { "cycles:u cycles:P cycles:k", NULL, 10 },
    { "cycles:u cycles", "cycles:k", -1 },
    { "cycles cpu-cycles", NULL, 1 },
    { "cycles cpu-cycles", "cpu-cycles", 10 },
    { "cycles cpu_core/cycles/", NULL, 1 },
    { "cpu_atom/cycles/u cpu_atom/cycles/k cpu_core/cycles/u cpu_core/cycles/k", NULL, 1111 },
    { "cpu_atom/cycles/u cpu_atom/cycles/k cpu_core/cycles/u cpu_core/cycles/k", "cpu_core/cycles", 1100 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (FdTrace) trace = record (cases[i].events);
    g_autoptr (FdBuilder) builder = fd_builder_new_from_profile (fd_trace_get_run (trace, 0));
    g_autoptr (FdTrace) copy = fd_test_finish (builder);

    g_test_message ("%s", cases[i].events);
    g_assert_cmpfloat (total_of (trace, cases[i].wanted), ==, cases[i].total);
    g_assert_cmpfloat (total_of (copy, cases[i].wanted), ==, cases[i].total);
    g_assert_cmpuint (fd_trace_get_run (copy, 0)->n_metrics, ==, fd_trace_get_run (trace, 0)->n_metrics);
  }
}

static void
test_runs_on_different_cores (void)
{
  g_autofree char *first = fd_test_write ("1.txt", "a 1 1.0: 2 cpu_core/cycles/:\n\t10 f (/a)\n\n", -1);
  g_autofree char *folder = g_path_get_dirname (first);

  g_free (fd_test_write ("2.txt", "a 1 1.0: 4 cpu_atom/cycles/:\n\t10 f (/a)\n\n", -1));

  g_autoptr (FdTrace) trace = fd_test_load (folder);
  fd_assert_folds_to (trace, NULL, "f 3\n");
}

static void
add_weight (FdBuilder *builder, const char *callee, double weight)
{
  FdId metric = fd_builder_metric (builder, fd_span ("heap"), FD_UNIT_BYTES, FD_MEASURE_SUMMED);
  FdId frames[] = { fd_builder_frame (builder, &(FdFunctionInfo){ .name = fd_span (callee) }, 0),
                    fd_builder_frame (builder, &(FdFunctionInfo){ .name = fd_span ("main") }, 0) };
  FdId stack = fd_builder_stack_from_leaf (builder, frames, G_N_ELEMENTS (frames));

  fd_builder_add_weight (builder, fd_builder_add_sample (builder, stack, FD_NONE, FD_NO_TIME), metric,
                         weight);
}

static void
test_difference_has_two_parts (void)
{
  g_autoptr (FdBuilder) builder = fd_builder_new ("test", NULL);

  add_weight (builder, "load", 500);
  add_weight (builder, "load", -100);
  add_weight (builder, "cache", -300);

  g_autoptr (FdTrace) trace = fd_test_finish (builder);
  fd_assert_metrics (trace, "*heap:grown heap:shrunk");
  fd_assert_folds_to (trace, "--metric=heap", "main;load 400\n");
  fd_assert_folds_to (trace, "--metric=heap:shrunk", "main;cache 300\n");
  fd_assert_only_warning (trace, "+100");
}

static void
test_parts_keep_the_total (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int round = 0; round < 200; round++) {
    g_autoptr (FdBuilder) builder = fd_builder_new ("test", NULL);
    double net = 1;

    add_weight (builder, "steady", net);
    for (int n = g_rand_int_range (random, 1, 12); n > 0; n--) {
      double weight = g_rand_int_range (random, -50, 70);

      add_weight (builder, &"abc"[g_rand_int_range (random, 0, 3)], weight);
      net += weight;
    }

    g_autoptr (FdTrace) trace = fd_test_finish (builder);
    const FdProfile *profile = fd_trace_get_run (trace, 0);
    g_assert_cmpfloat (total_of (trace, "heap") - MAX (total_of (trace, "heap:shrunk"), 0), ==, net);
    for (guint i = 0; i < profile->n_metrics * profile->samples.n; i++)
      g_assert_cmpfloat (profile->metrics[i / profile->samples.n].weights[i % profile->samples.n], >=, 0);
  }
}

static void
test_difference_of_call_graphs (void)
{
  g_autoptr (FdTrace) trace =
      fd_test_read ("# callgrind format\nevents: Ir\nfn=load\n1 500\n2 -100\nfn=cache\n3 -300\n");
  g_autoptr (FdAnalysis) grown = fd_test_analyse (trace, NULL, NULL);
  g_autoptr (FdAnalysis) shrunk = fd_test_analyse (trace, NULL, "--metric=Ir:shrunk");

  fd_assert_folds_to (trace, NULL, "load 400\n");
  g_assert_cmpfloat (fd_test_row (grown, "load").self[FD_BEFORE], ==, 400);
  g_assert_cmpfloat (fd_test_row (shrunk, "cache").self[FD_BEFORE], ==, 300);
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/metrics/spellings", test_spellings);
  g_test_add_func ("/metrics/other-events-stay-apart", test_other_events_stay_apart);
  g_test_add_func ("/metrics/parts-add-up-once", test_parts_add_up_once);
  g_test_add_func ("/metrics/runs-on-different-cores", test_runs_on_different_cores);
  g_test_add_func ("/metrics/difference-has-two-parts", test_difference_has_two_parts);
  g_test_add_func ("/metrics/parts-keep-the-total", test_parts_keep_the_total);
  g_test_add_func ("/metrics/difference-of-call-graphs", test_difference_of_call_graphs);
  return g_test_run ();
}
