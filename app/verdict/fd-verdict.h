/* The verdict on two sides: did the whole change, and where? One verdict serves the window, the report and
 * the gate. docs/findings.md explains the method. */

#pragma once

#include "verdict/fd-finding.h"

/* Smaller changes are not named by default, as a share of the total. */
#define FD_LEAST_CHANGE 0.005

/* Nor is a smaller change of an exact count, relative to the function itself. */
#define FD_SMALLEST_EXACT_EFFECT 0.01

#define FD_MOST_FINDINGS 25

/* The chance of saying that the whole changed when it did not; and of any one false answer's ever ending a
 * recording early. */
#define FD_WHOLE_ALARM_RATE 0.01
#define FD_EARLY_ALARM_RATE 0.01

typedef enum {
  FD_CHANGED,
  FD_UNCHANGED, /* By no more than a bound. */
  FD_CANNOT_TELL,
} FdAnswer;

/* Why an answer is FD_CANNOT_TELL. The order matters: from FD_DOUBT_EVENTS_DIFFER on, the total is not
 * judged, and from FD_DOUBT_TOO_FEW_SAMPLES on, neither are the functions. */
typedef enum {
  FD_DOUBT_NONE,
  FD_DOUBT_NOISE,
  FD_DOUBT_TOO_FEW_RUNS,
  FD_DOUBT_DRIFT,
  FD_DOUBT_LOST_SAMPLES,
  FD_DOUBT_SUSPECT,
  FD_DOUBT_EVENTS_DIFFER,
  FD_DOUBT_FIXED_TIME,
  FD_DOUBT_TOO_FEW_SAMPLES,
  FD_DOUBT_CUT_SHORT,
  FD_DOUBT_PROGRAMS_DIFFER,
  FD_DOUBT_BENCHMARKS_DIFFER,
} FdDoubt;

typedef struct {
  FdSide side;
  guint number;
  FdRunUse use;
  double total;
  gboolean is_cut_short;
} FdVerdictRun;

/* A function whose total is not compared, since one side's stacks show some of its callees beside it. */
typedef struct {
  FdId function;
  double moved; /* The raw cost that came to be under it; negative if that went the other way. */
} FdBypassedCaller;

/* How far a growth may be from its estimate, however often that is worked out while rounds are added. */
typedef struct {
  double low, high;
} FdLastingBounds;

/* It is immutable. It borrows the evidence's functions and names, and nothing else of it. */
typedef struct {
  FdAnswer
      answer;    /* FD_CHANGED if any of the answers below is, and FD_UNCHANGED only if there is no doubt. */
  FdDoubt doubt; /* Why one of them is FD_CANNOT_TELL. */

  struct {
    FdAnswer answer;
    double growth;    /* Of the raw total: 0.1 is 10% more. */
    double with_lost; /* What that would be with the samples that were lost. */
    double low, high; /* The 95% interval, which covers both. */
    FdLastingBounds lasting;
    gboolean may_be_drift; /* The sides were recorded apart, and the machine alone could differ so much. */
  } whole;

  struct {
    FdAnswer answer;
    double bound; /* No function but the findings moved further beside the rest, as a share of the total. */
  } functions;

  /* Time on the clock that CPU time does not explain, as in a sleep. Where that is not judged, it is
   * unchanged by 0. */
  struct {
    FdAnswer answer;
    double change;    /* In nanoseconds. */
    double growth;    /* The same as a share of Before's time on the clock, */
    double low, high; /* and its 95% interval. */
    FdLastingBounds lasting;
    double busy_share; /* The part of Before's time on the clock that its CPU time explains. */
  } waiting;

  gboolean has_usage;
  FdUsage usage[FD_N_SIDES]; /* Of the mean run. */

  GArray *findings; /* FdFinding, largest first. */
  GArray *suspects; /* FdFinding: at most one likely change, which is unproven. */
  GArray *runs;     /* FdVerdictRun, Before's first. */
  GArray *bypassed; /* FdBypassedCaller */
  guint n_used[FD_N_SIDES];

  double totals[FD_N_SIDES];     /* Raw, of the mean run. */
  double samples[FD_N_SIDES];    /* In all runs that are used; 0 for a side that was not sampled. */
  double interrupts[FD_N_SIDES]; /* The part of each total that was set aside. */
  double factor;                 /* What After is divided by. */
  gboolean is_estimated;         /* Most of the run agrees on the factor. */
  gboolean is_provisional;       /* There are too few runs to see their noise. */
  gboolean is_exact;             /* The costs are counted exactly, or the sides are one recording. */
  gboolean is_paired;
  gboolean is_together;
  gboolean could_run_together; /* The sides took turns, and each keeps to one core. */
  gboolean own_costs_only;     /* The stacks are broken differently on the two sides. */
  double least_change;

  /* As in the evidence. */
  const FdFunction *code;
  const char *benchmarks[FD_N_SIDES];
  FdUnit units[FD_N_SIDES];
  gboolean is_time;
  gboolean is_loose;
  FdMetricMatch metrics;
  FdCostSubject subject;
  FdScaling scaling;
} FdVerdict;

FdVerdict *fd_verdict_new (const FdEvidence *evidence);
void fd_verdict_free (FdVerdict *self);

/* How far something moved, as the log of After over Before. The margin holds however often that is worked out
 * while rounds are added, and is infinite while they are too few. */
typedef struct {
  double effect, margin;
} FdMovement;

/* Measures the marked functions together as a finding is measured, whether or not they changed. For NULL, it
 * measures the total. */
FdMovement fd_verdict_measure (const FdEvidence *evidence, const guint8 *is_marked, FdValueKind kind);

static inline gboolean
fd_movement_excludes (FdMovement self, double effect)
{
  return self.effect - self.margin > effect || self.effect + self.margin < effect;
}

static inline gboolean
fd_verdict_is_judged (const FdVerdict *self)
{
  return self->doubt < FD_DOUBT_TOO_FEW_SAMPLES;
}

/* Whether the function's cost with all that it calls means the same on both sides. */
static inline gboolean
fd_verdict_compares_total_of (const FdVerdict *self, FdId function)
{
  for (guint i = 0; i < self->bypassed->len; i++)
    if (g_array_index (self->bypassed, FdBypassedCaller, i).function == function)
      return FALSE;
  return !self->own_costs_only;
}

/* A double for each run that is used, Before's first. */
GArray *fd_verdict_list_used_totals (const FdVerdict *self);

/* The slower findings less the faster ones, as a share of Before's total. */
static inline double
fd_verdict_net_findings (const FdVerdict *self)
{
  double net = 0;

  for (guint i = 0; i < self->findings->len; i++)
    net += g_array_index (self->findings, FdFinding, i).accounted / self->totals[FD_BEFORE];
  return net;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdVerdict, fd_verdict_free)
