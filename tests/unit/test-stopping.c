/* Simulated recordings, whose truth is known, are judged after every round as `record` judges them. They
 * confirm what docs/record.md says of stopping. Their noise has heavy tails, and their samples fall by pure
 * chance. */

#include "stats/fd-statistics.h"
#include "store/fd-comparison-file.h"
#include "support/fd-test-findings.h"
#include "verdict/fd-certainty.h"

#include <math.h>

#define N_TRIALS 200
#define N_FUNCTIONS 8
#define N_SAMPLES 12000.0
#define PERIOD 5e4
#define LEAST_ROUNDS 5
#define MOST_ROUNDS 20
#define CULPRIT 3

/* Scales: of the machine's speed from one moment to the next, of a run beside one that shares its processor,
 * of a function within its run, and of waiting as a share of the run. */
#define MACHINE_NOISE 0.1
#define RUN_NOISE 0.004
#define OWN_NOISE 0.007
#define WAITING_NOISE 0.005

typedef struct {
  const char *name;
  gboolean together;
  double culprit_growth, whole_growth, sleep;
  double limit;

  /* Out of N_TRIALS. A hit names the culprit, or tells of the sleep. */
  guint fewest_changed, most_changed, fewest_hits;
  guint fewest_failures, most_failures, fewest_passes;
  guint most_mean_rounds;
} Case;

typedef struct {
  double costs[FD_N_SIDES][MOST_ROUNDS][N_FUNCTIONS];
  FdUsage usage[FD_N_SIDES][MOST_ROUNDS];
} Rounds;

static void
simulate_run (const Case *truth, GRand *random, FdSide side, double slowness, double *costs, FdUsage *usage)
{
  double run_noise = RUN_NOISE * fd_test_draw_heavy_tailed (random);

  *usage = (FdUsage){ .is_queue_whole = TRUE };
  for (guint i = 0; i < N_FUNCTIONS; i++) {
    double growth =
        side == FD_BEFORE ? 1 : (1 + truth->whole_growth) * (1 + (i == CULPRIT) * truth->culprit_growth);
    double mean = N_SAMPLES / N_FUNCTIONS * growth *
                  exp (slowness + run_noise + OWN_NOISE * fd_test_draw_heavy_tailed (random));

    costs[i] = PERIOD * round (mean + sqrt (mean) * fd_test_draw_normal (random));
    usage->cpu += costs[i];
  }

  double waiting =
      WAITING_NOISE * fabs (fd_test_draw_heavy_tailed (random)) + (side == FD_AFTER) * truth->sleep;
  usage->elapsed = usage->cpu + waiting * N_SAMPLES * PERIOD;
}

static void
simulate (const Case *truth, GRand *random, Rounds *rounds)
{
  for (guint r = 0; r < MOST_ROUNDS; r++) {
    double shared = MACHINE_NOISE * fd_test_draw_normal (random);

    for (FdSide side = 0; side < FD_N_SIDES; side++)
      simulate_run (truth, random, side,
                    truth->together ? shared : MACHINE_NOISE * fd_test_draw_normal (random),
                    rounds->costs[side][r], &rounds->usage[side][r]);
  }
}

/* Every stack has one frame. The result lasts until the next call. */
static FdEvidence
gather (const Case *truth, const Rounds *rounds, guint n_rounds)
{
  static FdFunction functions[N_FUNCTIONS];
  static FdId function[N_FUNCTIONS + 1] = { FD_NONE };
  static FdId parent[N_FUNCTIONS + 1] = { FD_NONE };
  static FdId end[N_FUNCTIONS + 1] = { N_FUNCTIONS + 1 };
  static FdId stacks[N_FUNCTIONS];
  static FdRunSummary runs[FD_N_SIDES * MOST_ROUNDS];

  for (FdId i = 0; i < N_FUNCTIONS; i++) {
    functions[i] = (FdFunction){ i == CULPRIT ? "culprit" : "other", "", "", "", FD_FUNCTION_NATIVE };
    stacks[i] = i + 1;
    function[i + 1] = i;
    end[i + 1] = i + 2;
  }
  for (guint i = 0; i < FD_N_SIDES * n_rounds; i++) {
    FdSide side = i / n_rounds;
    const FdUsage *usage = &rounds->usage[side][i % n_rounds];

    runs[i] = (FdRunSummary){ .side = side,
                              .number = i % n_rounds + 1,
                              .total = usage->cpu,
                              .measure = FD_MEASURE_SUMMED,
                              .period = PERIOD,
                              .usage = usage,
                              .n_costs = N_FUNCTIONS,
                              .stacks = stacks,
                              .costs = rounds->costs[side][i % n_rounds] };
  }
  return (FdEvidence){ .n_functions = N_FUNCTIONS,
                       .functions = functions,
                       .stacks = { N_FUNCTIONS + 1, function, parent, end },
                       .n_runs = FD_N_SIDES * n_rounds,
                       .runs = runs,
                       .is_time = TRUE,
                       .recorded = truth->together ? FD_RECORDED_TOGETHER : FD_RECORDED_IN_ROUNDS };
}

static FdVerdict *
judge (const Case *truth, const Rounds *rounds, guint n_rounds)
{
  FdEvidence evidence = gather (truth, rounds, n_rounds);

  return fd_verdict_new (&evidence);
}

static FdVerdict *
record (const Case *truth, GRand *random)
{
  Rounds rounds;

  simulate (truth, random, &rounds);
  for (guint n = LEAST_ROUNDS;; n++) {
    g_autoptr (FdVerdict) verdict = judge (truth, &rounds, n);

    if (n == MOST_ROUNDS || fd_verdict_is_certain (verdict, truth->limit))
      return g_steal_pointer (&verdict);
  }
}

static gboolean
is_hit (const Case *truth, const FdVerdict *verdict)
{
  if (truth->sleep > 0)
    return verdict->waiting.answer == FD_CHANGED && verdict->waiting.change > 0;
  return verdict->findings->len > 0 && g_array_index (verdict->findings, FdFinding, 0).function == CULPRIT;
}

static void
test_case (gconstpointer data)
{
  const Case *truth = data;
  g_autoptr (GRand) random = g_rand_new_with_seed (g_str_hash (truth->name));
  guint n_changed = 0, n_hits = 0, n_failures = 0, n_passes = 0, n_rounds = 0;

  for (guint trial = 0; trial < N_TRIALS; trial++) {
    g_autoptr (FdVerdict) verdict = record (truth, random);
    g_autofree char *reason = NULL;
    FdGateResult gate = truth->limit >= 0 ? fd_gate_check (verdict, truth->limit, &reason) : FD_GATE_PASSED;

    n_changed += verdict->answer == FD_CHANGED;
    n_hits += is_hit (truth, verdict) ? 1 : 0;
    n_failures += gate == FD_GATE_OVER_BUDGET;
    n_passes += gate == FD_GATE_PASSED;
    n_rounds += verdict->n_used[FD_BEFORE];
  }
  g_test_message ("%u changed, %u hits, %u failures and %u passes in %u trials of %.1f rounds", n_changed,
                  n_hits, n_failures, n_passes, N_TRIALS, (double) n_rounds / N_TRIALS);
  g_assert_cmpuint (n_changed, >=, truth->fewest_changed);
  g_assert_cmpuint (n_changed, <=, truth->most_changed);
  g_assert_cmpuint (n_hits, >=, truth->fewest_hits);
  g_assert_cmpuint (n_failures, >=, truth->fewest_failures);
  g_assert_cmpuint (n_failures, <=, truth->most_failures);
  g_assert_cmpuint (n_passes, >=, truth->fewest_passes);
  g_assert_cmpfloat ((double) n_rounds / N_TRIALS, <=, truth->most_mean_rounds);
}

/* The program has several threads, so its time in line for a processor is not known. */
static void
test_load_is_no_waiting (void)
{
  const Case truth = { .together = TRUE, .whole_growth = 0.3 };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  Rounds rounds;

  simulate (&truth, random, &rounds);
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    for (FdUsage *usage = rounds.usage[side]; usage < rounds.usage[side] + MOST_ROUNDS; usage++)
      *usage = (FdUsage){ .cpu = usage->cpu, .elapsed = 4 * usage->cpu };

  g_autoptr (FdVerdict) loaded = judge (&truth, &rounds, MOST_ROUNDS);
  g_assert_cmpint (loaded->waiting.answer, ==, FD_UNCHANGED);

  for (guint r = 0; r < MOST_ROUNDS; r++)
    rounds.usage[FD_AFTER][r].elapsed += N_SAMPLES * PERIOD;

  g_autoptr (FdVerdict) asleep = judge (&truth, &rounds, MOST_ROUNDS);
  g_assert_cmpint (asleep->waiting.answer, ==, FD_CHANGED);
  g_assert_cmpint (fd_count_findings (asleep).outcome, ==, FD_OUTCOME_SLOWER);
}

/* Bisect looks after every round, and goes wrong only if the truth is ever ruled out. */
static void
test_movement (void)
{
  static const guint8 is_culprit[N_FUNCTIONS] = { [CULPRIT] = TRUE };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint n_wrong = 0, n_clear = 0;

  for (guint trial = 0; trial < N_TRIALS; trial++) {
    Case truth = { .together = trial % 2 == 0, .culprit_growth = 0.3 };
    gboolean is_wrong = FALSE;
    Rounds rounds;

    simulate (&truth, random, &rounds);
    for (guint n = 1; n <= MOST_ROUNDS / 2; n++) {
      FdEvidence evidence = gather (&truth, &rounds, n);
      FdMovement function = fd_verdict_measure (&evidence, is_culprit, FD_SELF);
      FdMovement total = fd_verdict_measure (&evidence, NULL, FD_TOTAL);

      is_wrong |= fd_movement_excludes (function, log1p (truth.culprit_growth)) ||
                  fd_movement_excludes (total, log1p (truth.culprit_growth / N_FUNCTIONS));
      n_clear += n == LEAST_ROUNDS && fd_movement_excludes (function, 0);
    }
    n_wrong += is_wrong ? 1 : 0;
  }
  g_test_message ("%u wrong, %u clear", n_wrong, n_clear);
  g_assert_cmpuint (n_wrong, <=, 2 * FD_EARLY_ALARM_RATE * N_TRIALS);
  g_assert_cmpuint (n_clear, >=, 0.95 * N_TRIALS);
}

static void
test_anytime_bound (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint n_alarms = 0;

  for (guint trial = 0; trial < 1000; trial++) {
    double sum = 0, squares = 0;
    gboolean has_crossed = FALSE;

    for (guint n = 1; n <= 200 && !has_crossed; n++) {
      double value = fd_test_draw_normal (random);

      sum += value;
      squares += value * value;
      has_crossed = n > 1 && fabs (sum) / sqrt (n * (squares - sum * sum / n) / (n - 1)) >
                                 fd_anytime_bound (0.01, n - 1, n);
    }
    n_alarms += has_crossed ? 1 : 0;
  }
  g_assert_cmpuint (n_alarms, >, 0);
  g_assert_cmpuint (n_alarms, <=, 10);
}

/* A runtime's other threads do a fixed amount of work beside the one that gets more. */
static void
test_work_on_one_thread_is_no_waiting (void)
{
  const Case truth = { .together = TRUE, .whole_growth = 0.6 };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  Rounds rounds;

  simulate (&truth, random, &rounds);
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    for (FdUsage *usage = rounds.usage[side]; usage < rounds.usage[side] + MOST_ROUNDS; usage++)
      *usage = (FdUsage){ .cpu = usage->cpu, .elapsed = usage->cpu - 0.3 * N_SAMPLES * PERIOD };

  g_autoptr (FdVerdict) verdict = judge (&truth, &rounds, MOST_ROUNDS);
  g_assert_cmpint (verdict->waiting.answer, ==, FD_UNCHANGED);
}

static void
test_slow_start_on_another_day (void)
{
  const Case truth = { 0 };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  Rounds rounds;

  simulate (&truth, random, &rounds);
  for (guint r = 0; r < MOST_ROUNDS; r++) {
    rounds.usage[FD_BEFORE][r].cpu = rounds.usage[FD_AFTER][r].cpu = 30 * FD_NS_PER_MS;
    rounds.usage[FD_BEFORE][r].elapsed = 30.5 * FD_NS_PER_MS;
    rounds.usage[FD_AFTER][r].elapsed = 33 * FD_NS_PER_MS;
  }

  FdEvidence evidence = gather (&truth, &rounds, MOST_ROUNDS);
  evidence.recorded = FD_RECORDED_APART;

  g_autoptr (FdVerdict) verdict = fd_verdict_new (&evidence);
  g_assert_cmpint (verdict->waiting.answer, ==, FD_UNCHANGED);
}

int
main (int argc, char **argv)
{
  static const Case cases[] = {
    { "together/unchanged", TRUE, .limit = FD_NO_LIMIT, .most_changed = 10, .most_mean_rounds = MOST_ROUNDS },
    { "turns/unchanged", FALSE, .limit = FD_NO_LIMIT, .most_changed = 10, .most_mean_rounds = MOST_ROUNDS },
    { "together/function", TRUE, .culprit_growth = 0.1, .limit = FD_NO_LIMIT, .most_changed = N_TRIALS,
      .fewest_hits = 190, .most_mean_rounds = 12 },
    { "turns/large-change", FALSE, .culprit_growth = 1, .limit = FD_NO_LIMIT, .most_changed = N_TRIALS,
      .fewest_hits = 198, .most_mean_rounds = 6 },
    { "turns/sleep", FALSE, .sleep = 0.05, .limit = 0.02, .most_changed = N_TRIALS, .fewest_hits = 198,
      .fewest_failures = 190, .most_failures = N_TRIALS, .most_mean_rounds = 12 },
    { "gate/slower", TRUE, .whole_growth = 0.03, .limit = 0.01, .fewest_changed = 190,
      .most_changed = N_TRIALS, .fewest_failures = 190, .most_failures = N_TRIALS,
      .most_mean_rounds = MOST_ROUNDS },
    { "gate/unchanged", TRUE, .limit = 0.01, .most_changed = 10, .most_failures = 1, .fewest_passes = 190,
      .most_mean_rounds = MOST_ROUNDS },
    { "gate/wide", TRUE, .limit = 0.1, .most_changed = 10, .fewest_passes = N_TRIALS, .most_mean_rounds = 6 },
  };

  fd_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *path = g_strconcat ("/stopping/", cases[i].name, NULL);

    g_test_add_data_func (path, &cases[i], test_case);
  }
  g_test_add_func ("/stopping/load-is-no-waiting", test_load_is_no_waiting);
  g_test_add_func ("/stopping/movement", test_movement);
  g_test_add_func ("/stopping/anytime-bound", test_anytime_bound);
  g_test_add_func ("/stopping/work-on-one-thread-is-no-waiting", test_work_on_one_thread_is_no_waiting);
  g_test_add_func ("/stopping/slow-start-on-another-day", test_slow_start_on_another_day);
  return g_test_run ();
}
