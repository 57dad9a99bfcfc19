/* Simulated recordings, whose truth is known, confirm the rates that docs/findings.md states. */

#include "support/fd-test-findings.h"

#include <math.h>

#define N_TRIALS 400
#define N_CALLERS 6
#define N_LEAVES 40
#define N_SAMPLES 2000

/* Standard deviations: of a run's speed, of how much a function follows that, and of its own noise. */
#define RUN_NOISE 0.1
#define UNEVENNESS 0.2
#define OWN_NOISE 0.03

/* With shares that fall as 1/rank, this leaf has 8% of the run. */
#define CULPRIT 2
#define GROWTH 1.75

#define STATED_ALARM_RATE 0.05
#define STATED_HIT_RATE 0.9

typedef struct {
  GRand *random;
  double sensitivity[N_LEAVES];
} Machine;

static double
draw_normal (GRand *random)
{
  double radius = sqrt (-2 * log (1 - g_rand_double (random)));

  return radius * cos (2 * G_PI * g_rand_double (random));
}

static guint
draw_poisson (GRand *random, double mean)
{
  guint count = 0;

  while ((mean += log (1 - g_rand_double (random))) > 0)
    count++;
  return count;
}

static char *
record_run (const Machine *machine, double growth)
{
  GString *text = g_string_new (NULL);
  double slowness = RUN_NOISE * draw_normal (machine->random);
  double all_shares = 0;

  for (guint leaf = 0; leaf < N_LEAVES; leaf++)
    all_shares += 1.0 / (leaf + 1);
  for (guint leaf = 0; leaf < N_LEAVES; leaf++) {
    double noise = slowness * machine->sensitivity[leaf] + OWN_NOISE * draw_normal (machine->random);
    double mean = N_SAMPLES / all_shares / (leaf + 1) * exp (noise) * (leaf == CULPRIT ? growth : 1);

    for (guint caller = leaf; caller < leaf + 2; caller++)
      g_string_append_printf (text, "main;caller%u;leaf%u %u\n", caller % N_CALLERS, leaf,
                              draw_poisson (machine->random, mean / 2));
  }
  return g_string_free (text, FALSE);
}

static FdTrace *
record (const Machine *machine, guint n_runs, double growth)
{
  FdTrace *trace = fd_trace_new ("simulated");

  for (guint r = 0; r < n_runs; r++) {
    g_autofree char *text = record_run (machine, growth);

    fd_test_add_run (trace, text);
  }
  return trace;
}

static void
test_rates (gconstpointer data)
{
  guint n_runs = GPOINTER_TO_UINT (data);
  g_autoptr (GRand) random = g_rand_new_with_seed (n_runs);
  Machine machine = { .random = random };
  guint n_alarms = 0;
  guint n_hits = 0;

  for (guint trial = 0; trial < N_TRIALS; trial++) {
    for (guint leaf = 0; leaf < N_LEAVES; leaf++)
      machine.sensitivity[leaf] = 1 + UNEVENNESS * draw_normal (random);

    g_autoptr (FdTrace) base = record (&machine, n_runs, 1);
    g_autoptr (FdTrace) again = record (&machine, n_runs, 1);
    g_autoptr (FdTrace) slower = record (&machine, n_runs, GROWTH);
    g_autoptr (FdAnalysis) unchanged = fd_test_analyse (base, again, NULL);
    g_autoptr (FdAnalysis) changed = fd_test_analyse (base, slower, NULL);

    n_alarms += unchanged->verdict->findings->len > 0;
    n_hits += changed->verdict->findings->len > 0 &&
              g_str_equal (fd_test_finding (changed, 0)->name, "leaf" G_STRINGIFY (CULPRIT));
  }
  g_test_message ("%u false alarms and %u hits in %u trials", n_alarms, n_hits, N_TRIALS);
  g_assert_cmpfloat (n_alarms, <=, STATED_ALARM_RATE * N_TRIALS);
  g_assert_cmpfloat (n_hits, >=, (n_runs > 1 ? STATED_HIT_RATE : 0.6) * N_TRIALS);
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_data_func ("/false-alarms/one-run", GUINT_TO_POINTER (1), test_rates);
  g_test_add_data_func ("/false-alarms/two-runs", GUINT_TO_POINTER (2), test_rates);
  g_test_add_data_func ("/false-alarms/three-runs", GUINT_TO_POINTER (3), test_rates);
  g_test_add_data_func ("/false-alarms/five-runs", GUINT_TO_POINTER (5), test_rates);
  return g_test_run ();
}
