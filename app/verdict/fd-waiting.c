/* Compares the time on the clock that CPU time does not explain, which no sample shows: sleeps, locks, disks
 * and networks. Time in line for a processor tells of the machine's other work, so it is taken out first. */

#include "verdict/fd-waiting.h"

#include "verdict/fd-change-test.h"

#include <math.h>

/* A smaller change is not reported: as a share of the run, and in nanoseconds, since timers are no finer. */
#define LEAST_GROWTH 0.01
#define LEAST_CHANGE (2.0 * FD_NS_PER_MS)

/* How much waiting varies between runs at the least, as a share of the run: within a round, and otherwise. */
#define STEADIEST_ROUND 0.002
#define STEADIEST_RUN 0.02

/* Up to so many processors' worth of time, a program counts as using one. */
#define ONE_CORE 1.1

/* Added work may stand in line so many times as long as the rest did, since load is never even. */
#define LOAD_MARGIN 2

static double
time_on_clock (const FdUsage *usage)
{
  return fmax (usage->elapsed - usage->queued, 1);
}

static gboolean
average_usage (FdVerdict *verdict, const FdEvidence *evidence)
{
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    verdict->usage[side].is_queue_whole = TRUE;
  for (const FdRunSummary *run = evidence->runs; run < evidence->runs + evidence->n_runs; run++) {
    FdUsage *mean = &verdict->usage[run->side];
    double share = run->use == FD_RUN_USED ? 1.0 / verdict->n_used[run->side] : 0;

    if (run->usage == NULL)
      return FALSE;
    mean->elapsed += share * run->usage->elapsed;
    mean->cpu += share * run->usage->cpu;
    mean->queued += share * run->usage->queued;
    mean->peak += share * run->usage->peak;
    mean->is_queue_whole &= run->usage->is_queue_whole;
  }
  return TRUE;
}

static double
count_cores (const FdUsage means[FD_N_SIDES])
{
  return fmax (1, fmax (means[FD_BEFORE].cpu / time_on_clock (&means[FD_BEFORE]),
                        means[FD_AFTER].cpu / time_on_clock (&means[FD_AFTER])));
}

static gboolean
knows_queue (const FdVerdict *verdict)
{
  return verdict->usage[FD_BEFORE].is_queue_whole && verdict->usage[FD_AFTER].is_queue_whole;
}

/* Where the queuing is not known, Before's waiting may all be for a processor, and that grows with the work.
 * Nor need added work be spread over the cores as the rest is. Returns the part of the change in waiting that
 * could be no more than this, in nanoseconds. */
static double
allow_for_load (const FdVerdict *verdict)
{
  const FdUsage *before = &verdict->usage[FD_BEFORE], *after = &verdict->usage[FD_AFTER];
  double change = time_on_clock (after) - time_on_clock (before) -
                  (after->cpu - before->cpu) / count_cores (verdict->usage);
  double share = fmin (LOAD_MARGIN * (1 - verdict->waiting.busy_share), 1);
  double most = share * time_on_clock (before) * (after->cpu / fmax (before->cpu, 1) - 1) +
                (after->cpu - before->cpu) * (1 - 1 / count_cores (verdict->usage));

  return knows_queue (verdict) ? 0 : CLAMP (change, fmin (most, 0), fmax (most, 0));
}

/* The variance of a gap that the runs' own scatter cannot show. Unless the queuing is known whole, what seems
 * to be waiting follows the machine's load. Starting a program also takes longer on some days than on others.
 */
static double
assume_variance (const FdVerdict *verdict, const FdCostTable *table)
{
  double of_waiting = FD_RUN_NOISE * (1 - verdict->waiting.busy_share);
  double of_load = knows_queue (verdict) ? 0 : FD_DRIFT * verdict->waiting.busy_share;
  double of_start = LEAST_CHANGE / time_on_clock (&verdict->usage[FD_BEFORE]);

  if (table->is_paired || (!fd_cost_table_lacks_runs (table) && !fd_cost_table_may_drift (table)))
    return 0;
  return fd_square (STEADIEST_RUN) + fd_square (of_waiting) + fd_square (of_load) + fd_square (of_start);
}

/* The effect is a share of Before's time on the clock. */
static FdMeasuredChange
test_waiting (const FdVerdict *verdict, const FdCostTable *table)
{
  const FdEvidence *evidence = table->evidence;
  g_autofree double *waits = g_new0 (double, table->n_runs);
  double cores = count_cores (verdict->usage);
  double of_load[FD_N_SIDES] = { [FD_AFTER] = allow_for_load (verdict) };
  guint n = 0;

  for (const FdRunSummary *run = evidence->runs; run < evidence->runs + evidence->n_runs; run++)
    if (run->use == FD_RUN_USED)
      waits[n++] = (time_on_clock (run->usage) - run->usage->cpu / cores - of_load[run->side]) /
                   time_on_clock (&verdict->usage[FD_BEFORE]);
  return fd_test_gap (table, waits, fd_square (STEADIEST_ROUND), assume_variance (verdict, table));
}

/* A thread in the background may add CPU time and no time on the clock, and that is no less waiting. */
static gboolean
shows_on_clock (const FdVerdict *verdict)
{
  double change = time_on_clock (&verdict->usage[FD_AFTER]) - time_on_clock (&verdict->usage[FD_BEFORE]);

  return count_cores (verdict->usage) <= ONE_CORE || change / verdict->waiting.change > 0.5;
}

/* A profiler that times calls has the waiting in its own figures. */
static gboolean
is_about_cpu_time (const FdVerdict *verdict, const FdCostTable *table)
{
  return table->evidence->is_time && table->measure < FD_MEASURE_TIMED &&
         verdict->subject == FD_COSTS_OF_RUN && !verdict->is_exact &&
         (verdict->doubt == FD_DOUBT_NONE || verdict->doubt == FD_DOUBT_TOO_FEW_SAMPLES) &&
         (verdict->scaling == FD_SCALE_AUTO || verdict->scaling == FD_SCALE_NONE);
}

void
fd_judge_waiting (FdVerdict *verdict, const FdCostTable *table)
{
  verdict->waiting.answer = FD_UNCHANGED;
  verdict->has_usage = average_usage (verdict, table->evidence);
  if (!verdict->has_usage || !is_about_cpu_time (verdict, table))
    return;

  double length = time_on_clock (&verdict->usage[FD_BEFORE]);
  double cores = count_cores (verdict->usage);

  verdict->could_run_together = table->evidence->recorded == FD_RECORDED_IN_ROUNDS && cores <= ONE_CORE;
  verdict->waiting.busy_share = verdict->usage[FD_BEFORE].cpu / cores / length;

  FdMeasuredChange change = test_waiting (verdict, table);
  double margin = fd_change_margin (&change);
  double lasting = fd_change_lasting_margin (&change, table, FD_EARLY_ALARM_RATE);

  verdict->waiting.change = change.effect * length;
  verdict->waiting.growth = change.effect;
  verdict->waiting.low = change.effect - margin;
  verdict->waiting.high = change.effect + margin;
  verdict->waiting.lasting = (FdLastingBounds){ change.effect - lasting, change.effect + lasting };
  if (fabs (change.effect) > fmax (margin, fmax (LEAST_GROWTH, LEAST_CHANGE / length)) &&
      shows_on_clock (verdict))
    verdict->waiting.answer = change.p <= FD_WHOLE_ALARM_RATE ? FD_CHANGED : FD_CANNOT_TELL;
}
