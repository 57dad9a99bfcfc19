/* Simulated recordings, whose truth is known, confirm what docs/findings.md says of every verdict. Their
 * noise has heavy tails, and some runs stall. */

#include "analysis/functions/fd-function-table.h"
#include "support/fd-test-findings.h"

#include <math.h>

#define N_TRIALS 400
#define N_QUICK_TRIALS 60
#define N_CALLERS 6
#define N_LEAVES 40
#define N_SAMPLES 2000
#define MOST_RUNS 5

/* Scales: of a run's speed, of how much a function follows that, and of its own noise. */
#define RUN_NOISE 0.08
#define UNEVENNESS 0.2
#define OWN_NOISE 0.025

/* One run in so many stalls in one function, for up to so many times its usual length. */
#define RUNS_A_STALL 30
#define LONGEST_STALL 3

/* With shares that fall as 1/rank, this leaf has 8% of the run. */
#define CULPRIT 2
#define GROWTH 1.75

typedef struct {
  GRand *random;
  gboolean has_stalls;
  double sensitivity[N_LEAVES];
} Machine;

/* Each run's count in each stack. */
typedef struct {
  guint n_runs;
  guint counts[MOST_RUNS][2 * N_LEAVES];
} Recording;

static guint
draw_poisson (GRand *random, double mean)
{
  guint count = 0;

  while ((mean += log (1 - g_rand_double (random))) > 0)
    count++;
  return count;
}

static void
record_run (const Machine *machine, double growth, double speed, guint *counts)
{
  double slowness = RUN_NOISE * fd_test_draw_heavy_tailed (machine->random) + log (speed);
  double all_shares = 0;

  for (guint leaf = 0; leaf < N_LEAVES; leaf++)
    all_shares += 1.0 / (leaf + 1);
  for (gsize leaf = 0; leaf < N_LEAVES; leaf++) {
    double noise =
        slowness * machine->sensitivity[leaf] + OWN_NOISE * fd_test_draw_heavy_tailed (machine->random);
    double mean = N_SAMPLES / all_shares / (double) (leaf + 1) * exp (noise) * (leaf == CULPRIT ? growth : 1);

    counts[2 * leaf] = draw_poisson (machine->random, mean / 2);
    counts[2 * leaf + 1] = draw_poisson (machine->random, mean / 2);
  }
  if (machine->has_stalls && g_rand_int_range (machine->random, 0, RUNS_A_STALL) == 0)
    counts[g_rand_int_range (machine->random, 0, 2 * N_LEAVES)] +=
        (guint) g_rand_int_range (machine->random, 0, LONGEST_STALL * N_SAMPLES);
}

static Recording
record (const Machine *machine, guint n_runs, double growth, double speed)
{
  Recording self = { .n_runs = n_runs };

  for (guint r = 0; r < n_runs; r++)
    record_run (machine, growth, speed, self.counts[r]);
  return self;
}

/* Nothing can tell a stall from a change in one or two runs. */
static Machine
make_machine (GRand *random, guint n_runs)
{
  Machine self = { .random = random, .has_stalls = n_runs >= 3 };

  for (guint leaf = 0; leaf < N_LEAVES; leaf++)
    self.sensitivity[leaf] = 1 + UNEVENNESS * fd_test_draw_normal (random);
  return self;
}

/* The runs begin at `first_run`, and each sample weighs `unit`. */
static FdTrace *
to_trace (const Recording *recording, guint first_run, guint64 unit)
{
  FdTrace *trace = fd_trace_new ("simulated");

  for (guint r = 0; r < recording->n_runs; r++) {
    g_autoptr (GString) text = g_string_new (NULL);

    for (guint i = 0; i < 2 * N_LEAVES; i++)
      g_string_append_printf (text, "main;caller%u;leaf%u %" G_GUINT64_FORMAT "\n", (i + 1) / 2 % N_CALLERS,
                              i / 2, unit * recording->counts[(first_run + r) % recording->n_runs][i]);
    fd_test_add_run (trace, text->str);
  }
  return trace;
}

static FdAnalysis *
compare (const Recording *before, const Recording *after, guint first_run, guint64 unit)
{
  g_autoptr (FdTrace) first = to_trace (before, first_run, unit);
  g_autoptr (FdTrace) second = to_trace (after, 2 * first_run, unit);

  return fd_test_analyse (first, second, NULL);
}

/* Out of N_TRIALS, as docs/findings.md gives them. */
typedef struct {
  guint n_runs;
  guint most_alarms; /* Unchanged pairs that are said to have changed. */
  guint most_failures;
  guint most_doubts;
  guint fewest_hits;
} StatedRates;

static void
test_rates (gconstpointer data)
{
  const StatedRates *stated = data;
  g_autoptr (GRand) random = g_rand_new_with_seed (stated->n_runs);
  guint n_alarms = 0, n_failures = 0, n_doubts = 0, n_hits = 0;

  for (guint trial = 0; trial < N_TRIALS; trial++) {
    Machine machine = make_machine (random, stated->n_runs);
    Recording base = record (&machine, stated->n_runs, 1, 1);
    Recording again = record (&machine, stated->n_runs, 1, 1);
    Recording slower = record (&machine, stated->n_runs, GROWTH, 1);
    g_autoptr (FdAnalysis) unchanged = compare (&base, &again, 0, 1);
    g_autoptr (FdAnalysis) changed = compare (&base, &slower, 0, 1);

    n_alarms += unchanged->verdict->answer == FD_CHANGED;
    n_doubts += unchanged->verdict->answer == FD_CANNOT_TELL;
    n_failures += fd_test_gate (unchanged, 5) == FD_GATE_OVER_BUDGET;
    n_hits += changed->verdict->findings->len > 0 &&
              g_str_equal (fd_test_finding (changed, 0)->name, "leaf" G_STRINGIFY (CULPRIT));
  }
  g_test_message ("%u false alarms, %u failed gates, %u doubts and %u hits in %u trials", n_alarms,
                  n_failures, n_doubts, n_hits, N_TRIALS);
  g_assert_cmpuint (n_alarms, <=, stated->most_alarms);
  g_assert_cmpuint (n_failures, <=, stated->most_failures);
  g_assert_cmpuint (n_doubts, <=, stated->most_doubts);
  g_assert_cmpuint (n_hits, >=, stated->fewest_hits);
}

/* `power` is 1 for the same sides, and -1 for swapped ones. */
static void
assert_same_answer (const FdAnalysis *one, const FdAnalysis *other, int power)
{
  const FdVerdict *first = one->verdict;
  const FdVerdict *second = other->verdict;

  g_assert_cmpint (first->whole.answer, ==, second->whole.answer);
  g_assert_cmpint (first->answer, ==, second->answer);
  g_assert_cmpfloat_with_epsilon (first->factor, pow (second->factor, power), 1e-6);
  g_assert_cmpfloat_with_epsilon (1 + first->whole.growth, pow (1 + second->whole.growth, power), 1e-6);
  g_assert_cmpuint (first->findings->len, ==, second->findings->len);
  for (guint i = 0; i < first->findings->len; i++) {
    g_assert_cmpstr (fd_test_finding (one, i)->name, ==, fd_test_finding (other, i)->name);
    g_assert_cmpint (fd_test_finding (one, i)->is_slower == fd_test_finding (other, i)->is_slower, ==,
                     power > 0);
  }
}

static void
assert_agrees_with_table (const FdAnalysis *analysis)
{
  g_autoptr (FdFunctionTable) table = fd_function_table_new (analysis);

  for (FdSide side = 0; side < FD_N_SIDES; side++)
    g_assert_cmpfloat_with_epsilon (analysis->verdict->totals[side],
                                    fd_analysis_raw (analysis, side, FD_TOTAL, FD_ROOT), 1e-6);
  for (guint i = 0; i < analysis->verdict->findings->len; i++) {
    const FdFinding *finding = fd_test_finding (analysis, i);
    const FdFunctionRow *row = fd_function_table_get (table, 0);

    while (row->function != finding->function)
      row++;

    const double *values = finding->kind == FD_SELF ? row->self : row->total;
    g_assert_cmpfloat_with_epsilon (finding->values[FD_BEFORE], values[FD_BEFORE], 1e-6);
    g_assert_cmpfloat_with_epsilon (finding->values[FD_AFTER], values[FD_AFTER] / analysis->scale, 1e-6);
    g_assert_cmpint (finding->is_slower, ==, values[FD_AFTER] > values[FD_BEFORE]);
    g_assert_cmpint (finding->is_slower, ==, fd_finding_change (finding) > 0);
  }
}

static void
test_invariants (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (7);
  guint n_findings = 0;

  for (guint trial = 0; trial < N_QUICK_TRIALS; trial++) {
    Machine machine = make_machine (random, MOST_RUNS);
    Recording base = record (&machine, 1 + trial % MOST_RUNS, 1, 1);
    Recording other = record (&machine, 1 + trial / 2 % MOST_RUNS, g_rand_double_range (random, 0.3, 4),
                              trial % 3 ? 1 : 1.6);
    g_autoptr (FdAnalysis) plain = compare (&base, &other, 0, 1);
    g_autoptr (FdAnalysis) swapped = compare (&other, &base, 0, 1);
    g_autoptr (FdAnalysis) reordered = compare (&base, &other, 1, 1);
    g_autoptr (FdAnalysis) in_nanoseconds = compare (&base, &other, 0, 250000);

    assert_same_answer (plain, swapped, -1);
    assert_same_answer (plain, reordered, 1);
    assert_same_answer (plain, in_nanoseconds, 1);
    assert_agrees_with_table (plain);
    n_findings += plain->verdict->findings->len;
  }
  g_assert_cmpuint (n_findings, >, N_QUICK_TRIALS / 2);
}

/* The machine may be twice as slow or as fast when the second side is recorded. */
static void
test_drift_never_fails_the_gate (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (11);

  for (guint trial = 0; trial < N_QUICK_TRIALS; trial++) {
    Machine machine = make_machine (random, MOST_RUNS);
    Recording base = record (&machine, MOST_RUNS, 1, 1);
    Recording later = record (&machine, MOST_RUNS, 1, exp (g_rand_double_range (random, -G_LN2, G_LN2)));
    g_autoptr (FdTrace) before = to_trace (&base, 0, 1);
    g_autoptr (FdTrace) after = to_trace (&later, 0, 1);

    before->provenance.recording = fd_provenance_new_recording ();
    after->provenance.recording = fd_provenance_new_recording ();

    g_autoptr (FdAnalysis) analysis = fd_test_analyse (before, after, NULL);
    g_assert_cmpint (analysis->verdict->answer, !=, FD_CHANGED);
    g_assert_cmpint (fd_test_gate (analysis, 5), !=, FD_GATE_OVER_BUDGET);
  }
}

/* The estimate of the scale then falls between the halves, and beside it the unchanged one seems faster. */
static void
test_half_slower_makes_nothing_faster (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint trial = 0; trial < N_TRIALS; trial++) {
    g_autoptr (GString) before = g_string_new (NULL);
    g_autoptr (GString) after = g_string_new (NULL);

    for (guint leaf = 0; leaf < N_LEAVES; leaf++) {
      g_string_append_printf (before, "main;leaf%u %u\n", leaf, draw_poisson (random, 150));
      g_string_append_printf (after, "main;leaf%u %u\n", leaf,
                              draw_poisson (random, leaf % 2 ? 150 * GROWTH : 150));
    }

    g_autoptr (FdAnalysis) analysis = fd_test_compare (before->str, after->str, NULL);
    const GArray *suspects = analysis->verdict->suspects;
    g_assert_true (suspects->len == 0 || g_array_index (suspects, FdFinding, 0).is_slower);
  }
}

int
main (int argc, char **argv)
{
  static const StatedRates rates[] = {
    { 1, 32, 12, N_TRIALS, 352 },
    { 2, 16, 4, N_TRIALS, 380 },
    { 3, 8, 2, 140, 372 },
    { 5, 4, 2, 32, 392 },
  };

  fd_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (rates); i++) {
    g_autofree char *path = g_strdup_printf ("/verdict-properties/rates/%u-a-side", rates[i].n_runs);

    g_test_add_data_func (path, &rates[i], test_rates);
  }
  g_test_add_func ("/verdict-properties/invariants", test_invariants);
  g_test_add_func ("/verdict-properties/drift-never-fails-the-gate", test_drift_never_fails_the_gate);
  g_test_add_func ("/verdict-properties/half-slower", test_half_slower_makes_nothing_faster);
  return g_test_run ();
}
