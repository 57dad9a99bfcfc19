/* What a verdict is made from: what each run cost in each stack, and what is known of the recordings. */

#pragma once

#include "model/fd-function-traits.h"
#include "model/fd-trace.h"

/* Which value of a function or frame: with all that it calls, or without. */
typedef enum {
  FD_TOTAL,
  FD_SELF,
  FD_N_VALUE_KINDS,
} FdValueKind;

typedef enum {
  FD_RUN_USED,
  FD_RUN_ODD,     /* Far from the other runs of its side, and so left out. */
  FD_RUN_SKIPPED, /* Left out by the user. */
} FdRunUse;

/* An exact figure of a call graph, as an FdCost is, but between the evidence's functions. */
typedef struct {
  FdId function;
  FdId callee;
  double cost;
  double calls;
  gboolean nested;
} FdExactCost;

/* One execution of the program, with all of its threads and processes. */
typedef struct {
  FdSide side;
  guint number; /* Among its side's runs, from 1. */
  FdRunUse use;
  double total;
  FdMeasure measure;
  double period; /* What a sample typically weighs; 0 if the run was not sampled. */
  double lost;   /* How many samples were lost for each one that was kept. */
  gboolean is_cut_short;
  const FdUsage *usage; /* Or NULL. */

  /* A stack may come many times, and FD_NONE stands for none. If `measure` is FD_MEASURE_SAMPLED, each
   * cost is one sample. */
  guint n_costs;
  const FdId *stacks;
  const double *costs;

  GArray *exact_costs; /* FdExactCost, or NULL. With them, the stacks are only an estimate. */
} FdRunSummary;

/* What the costs are the costs of. */
typedef enum {
  FD_COSTS_OF_RUN,
  FD_COSTS_OF_PART,       /* Some of a run's time, threads or stacks. */
  FD_COSTS_OF_ITERATION,  /* One iteration of a benchmark that ran for a fixed time. */
  FD_COSTS_OF_FIXED_TIME, /* All the iterations that such a benchmark had time for. */
} FdCostSubject;

/* How the metrics of the two sides are related. */
typedef enum {
  FD_METRICS_SAME,
  FD_METRICS_SAME_UNIT, /* As CPU time and elapsed time are. */
  FD_METRICS_DIFFERENT, /* As cycles and CPU time are: only their shares can be compared. */
  FD_METRICS_UNRELATED, /* As time and memory are. */
} FdMetricMatch;

typedef enum {
  FD_RECORDED_SOMEHOW,
  FD_RECORDED_IN_ROUNDS, /* Run N of Before belongs with run N of After. */
  FD_RECORDED_TOGETHER,  /* And they ran at once on one processor, so on the same machine at every moment. */
  FD_RECORDED_APART,     /* At different times, so the machine's speed may have drifted. */
} FdRecordedHow;

typedef enum {
  FD_SCALE_AUTO,
  FD_SCALE_NONE,
  FD_SCALE_TOTAL,
  FD_SCALE_NUMBER,
} FdScaling;

/* A plain value, which borrows all that it points to. */
typedef struct {
  guint n_functions;
  const FdFunction *functions;
  const guint8 *is_jit_code; /* For each function; NULL if none is. */

  /* A prefix tree in depth-first order: the stacks that begin with stack S are those from S up to end[S].
   * FD_ROOT is the empty stack, and has no cost. Where only each function's own cost is known, every stack
   * has one frame. */
  struct {
    guint n;
    const FdId *function;
    const FdId *parent;
    const FdId *end;
  } stacks;

  guint n_runs;
  const FdRunSummary *runs; /* Before's first. Each side has one that is used. */

  FdUnit units[FD_N_SIDES];
  gboolean is_time;  /* So people say "slower" rather than "costs more", and the machine's speed matters. */
  gboolean is_loose; /* The machine's speed matters, but these are counts that must not pass for time. */
  FdMetricMatch metrics;
  FdCostSubject subject;
  FdRecordedHow recorded;
  const char *benchmarks[FD_N_SIDES]; /* Their names, where the sides are of different ones; else NULL. */
  double run_noise; /* The deviation of a run's log total, where a benchmark measured it; else 0. */

  /* What the user asked for. */
  FdScaling scaling;
  double factor;       /* For FD_SCALE_NUMBER. */
  double least_change; /* The least that is worth naming, as a share of the total; 0 for the default. */
} FdEvidence;

/* Whether the function is likely the user's. In a program that is compiled as it runs, the rest is its
 * runtime. */
static inline gboolean
fd_evidence_is_own_code (const FdEvidence *self, FdId function)
{
  const FdFunction *code = &self->functions[function];

  return !fd_function_is_system (code) && !fd_function_is_nameless (code) &&
         (self->is_jit_code == NULL || self->is_jit_code[function]);
}
